// Not losing work.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { change, count, follow, load, open, saved, serve } from "./harness.js";

const verbs = { goal: "concept(V, _, _, v, _)" };

test("rules that were typed outlast Next, a reload and a question", async (t) => {
  const page = await open(t, verbs);
  const typed = "mine(V) :- concept(V, _, _, ";
  await page.locator("#rules-box summary").click();
  await page.locator("#rules").fill(typed);
  await follow(page, "button", "Next");
  assert.equal(await page.locator("#rules").inputValue(), typed);
  await change(page, () => page.reload());
  assert.equal(await page.locator("#rules").inputValue(), typed);
  await change(page, () => page.getByRole("link", { name: "Which verbs are most often negated?" }).click());
  assert.ok(await page.locator(".bar").count());
  const both = await page.locator("#rules").inputValue();
  assert.ok(both.includes("negated(C) :-") && both.endsWith(typed), both);
  assert.ok(await page.locator("#rules").isVisible());
});

test("Back and a reload return to the place in a list", async (t) => {
  const page = await open(t, verbs);
  const link = page.locator("figcaption a").nth(6);
  await link.scrollIntoViewIfNeeded();
  const place = await page.evaluate(() => scrollY);
  assert.ok(place > 500);
  await change(page, () => link.click());
  assert.equal(await page.evaluate(() => scrollY), 0);
  await change(page, () => page.goBack());
  assert.equal(await page.evaluate(() => scrollY), place);
  await change(page, () => page.reload());
  assert.equal(await page.evaluate(() => scrollY), place);
});

test("a download goes on after Next, and has the sentences on screen", async (t) => {
  const page = await open(t, verbs);
  const sentence = await page
    .locator("figcaption")
    .first()
    .evaluate((caption) => {
      const parts = [...caption.childNodes].slice(0, -1);
      return parts.map((part) => (part.nodeName === "MARK" ? `[${part.textContent}]` : part.textContent)).join("");
    });
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/api/download", (route) => held.then(() => route.continue()));
  await page.getByText("Download").click();
  await page.getByRole("button", { name: "tsv" }).click();
  await follow(page, "button", "Next");
  assert.match(await page.locator("#downloads").textContent(), /Preparing graft\.tsv/);
  const [head, first] = readFileSync(await (await saved(page, release)).path(), "utf8").split("\n");
  assert.equal(head, "V\tsentence");
  assert.equal(first.split("\t")[1], sentence);
});

const hasOpenpyxl = spawnSync("python3", ["-c", "import openpyxl"]).status === 0;

test("openpyxl reads a sheet, in which a text is no formula", { skip: !hasOpenpyxl && "openpyxl is not installed" }, async (t) => {
  const texts = ["=SUM(A1) is größer", "<i> is <b>&amp;"];
  load(
    "sheet.db",
    "odd",
    texts.map((text) => ({ text, meaning: "answer(all)" })),
  );
  const page = await open(t, { goal: "is" }, { address: await serve("sheet.db") });
  await page.getByText("Download").click();
  const file = await saved(page, () => page.getByRole("button", { name: "xlsx" }).click());
  const reader = `import json, openpyxl, sys
rows = openpyxl.load_workbook(open(sys.argv[1], "rb")).active.rows
print(json.dumps([[[cell.data_type, cell.value] for cell in row] for row in rows]))`;
  const [head, ...rows] = JSON.parse(execFileSync("python3", ["-c", reader, await file.path()]));
  assert.deepEqual(
    head.map(([, name]) => name),
    ["Doc", "I", "Word", "sentence"],
  );
  assert.deepEqual(rows[0].slice(1), [
    ["n", 1],
    ["s", "is"],
    ["s", "=SUM(A1) [is] größer"],
  ]);
  assert.deepEqual(rows[1][3], ["s", "<i> [is] <b>&amp;"]);
});

test("completion leaves Search in reach, and doubles no bracket", async (t) => {
  const page = await open(t, {}, { width: 375 });
  const goal = page.locator("#goal");
  await goal.pressSequentially("a");
  await page.getByRole("option", { name: /^abs\(/ }).waitFor();
  const { x, y, width, height } = await page.getByRole("button", { name: "Search", exact: true }).boundingBox();
  await change(page, () => page.mouse.click(x + width / 2, y + height / 2));
  assert.equal(await goal.inputValue(), "a");
  assert.match(await count(page), /rows/);

  for (const [start, typedAfter, expected] of [
    ["", "(D", "token_at(D"],
    ["(D)", "", "token_at(D)"],
  ]) {
    await goal.fill(start);
    await goal.press("Home");
    await page.keyboard.type("token_");
    await page.getByRole("option", { name: /^token_at\(/ }).click();
    await page.keyboard.type(typedAfter);
    assert.equal(await goal.inputValue(), expected);
  }
});

test("a picture is saved as SVG or PNG", async (t) => {
  const page = await open(t, { goal: "concept(V, _, like, v, _) limit 1" }, { colorScheme: "dark" });
  const svg = await saved(page, () => page.getByRole("button", { name: "Save as SVG" }).click());
  assert.match(svg.suggestedFilename(), /^pmb-.*\.svg$/);
  const parse = (text) => {
    const root = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    return { name: root.localName, width: Number(root.getAttribute("width")), text: root.textContent };
  };
  const image = await page.evaluate(parse, readFileSync(await svg.path(), "utf8"));
  assert.ok(image.name === "svg" && image.text.includes("like.v"));
  const png = readFileSync(await (await saved(page, () => page.getByRole("button", { name: "Save as PNG" }).click())).path());
  assert.equal(png.toString("latin1", 1, 4), "PNG");
  assert.equal(png.readUInt32BE(16), 2 * image.width);
});

test("a document has next and previous, even where ids repeat", async (t) => {
  load(
    "twins.db",
    "twins",
    ["one", "two", "three"].map((text) => ({ id: "same", text, meaning: `answer(${text})` })),
  );
  const page = await open(t, { goal: "two" }, { address: await serve("twins.db") });
  const text = () => page.locator("figcaption span").textContent();
  await follow(page, "link", "twins:same");
  assert.equal(await page.locator("figcaption mark").textContent(), "two");
  await follow(page, "button", "Next");
  assert.equal(await text(), "three");
  assert.ok(await page.getByRole("button", { name: "Next" }).isDisabled());
  await follow(page, "button", "Previous");
  await follow(page, "button", "Previous");
  assert.equal(await text(), "one");
});
