// Drives the page in headless Chromium, against a graft built from this checkout.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "graft-page-"));
const graft = join(folder, "graft");
const hostile = `<img src=x onerror="window.ran = true"> </svg><script>window.ran = true</script>`;
const servers = [];
let browser, samples, store;

const run = (...args) => execFileSync(graft, args, { cwd: folder, encoding: "utf8", stdio: "pipe" });

async function serve(db) {
  const server = spawn(graft, ["serve", "--port", "0", "--db", db], { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
  servers.push(server);
  return String(await once(server.stdout, "data")).trim();
}

before(async () => {
  execFileSync("go", ["build", "-o", graft, "../../../cmd/graft"]);
  for (const [name, functor] of Object.entries({ gold: "largest", predicted: "smallest" })) {
    const records = [
      { id: "a", text: "the largest state", meaning: `answer(${functor}(state(all)))` },
      { id: hostile, text: hostile, meaning: "answer(cityid('<b>bold</b>', _))" },
    ];
    writeFileSync(join(folder, `${name}.jsonl`), records.map((record) => JSON.stringify(record)).join("\n"));
    run("load", name, `${name}.jsonl`, "--db", "own.db");
  }
  [samples, store] = await Promise.all([serve("none.db"), serve("own.db")]);
  browser = await chromium.launch({ executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim() });
});

after(async () => {
  await browser?.close();
  for (const server of servers) server.kill();
  rmSync(folder, { recursive: true });
});

/** Opens a view. The test fails if the page throws, breaks its policy, or asks anything of another server. */
async function open(t, view = {}, { address = samples, width = 1280 } = {}) {
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  page.on("request", (request) => request.url().includes(new URL(address).origin) || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(`${address}#${new URLSearchParams(view)}`);
  await page.locator('#results[aria-busy="false"]').waitFor({ state: "attached" });
  return page;
}

/** Does something that changes the view, and waits until the new one is shown. */
async function change(page, act) {
  await page.locator("#results").evaluate((results) => results.removeAttribute("aria-busy"));
  await act();
  await page.locator('#results[aria-busy="false"]').waitFor({ state: "attached" });
}

/** Returns a server's address without its secret. */
const plain = (address) => `${new URL(address).origin}/`;

const count = (page) => page.locator(".count").first().textContent();

test("the secret leaves the address, and serves every tab, with two servers at once", async (t) => {
  const context = await browser.newContext();
  t.after(() => context.close());
  const visit = async (address) => {
    const page = await context.newPage();
    await page.goto(address);
    return page;
  };
  const search = `#${new URLSearchParams({ goal: "doc(D, _, _)" })}`;
  assert.match(await (await visit(plain(store) + search)).getByRole("alert").textContent(), /lacks the server's token/);

  const first = await visit(store + search);
  assert.match(await count(first), /\b4 rows/);
  assert.equal(first.url(), plain(store) + search);
  assert.match(await count(await visit(samples + search)), /^1–10 of /);
  await first.reload();
  assert.match(await count(first), /\b4 rows/);
  assert.match(await count(await visit(first.url())), /\b4 rows/);
  await change(first, () => first.getByRole("link", { name: "graft", exact: true }).click());
  assert.equal(await first.locator("#goal").inputValue(), "");
  assert.deepEqual(await context.cookies(), []);
});

test("a question gives bars, a bar gives its matches, and Back returns", async (t) => {
  const page = await open(t);
  assert.equal(await page.locator("#store").textContent(), "the samples");
  await change(page, () => page.getByRole("link", { name: "Which verbs are commonest?" }).click());
  const [verb, n] = await page.locator("tbody tr").first().locator("td").allTextContents();
  await change(page, () => page.locator(".bars a").first().click());
  assert.match(await count(page), new RegExp(`\\b${n} rows`));
  assert.match(await page.locator("article svg").first().textContent(), new RegExp(`${verb}\\.v`));
  await change(page, () => page.goBack());
  assert.equal(await page.locator("tbody td").first().textContent(), verb);
});

test("the keyboard completes, searches, turns pages and reaches a node", async (t) => {
  const page = await open(t);
  await page.locator("#goal").pressSequentially("conc");
  await page.getByRole("option", { name: /^concept\(/ }).waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.type("V, _, _, v, _)");
  await change(page, () => page.keyboard.press("Enter"));
  assert.match(await count(page), /^1–10 of /);
  assert.ok(await page.locator("figcaption mark").count());
  await change(page, () => page.getByRole("button", { name: "Next" }).first().press("Enter"));
  await change(page, () => page.keyboard.press("Enter"));
  assert.match(await count(page), /^21–30 of /);
  await change(page, () => page.reload());
  assert.match(await count(page), /^21–30 of /);

  await page.locator("[data-node]").first().press("ArrowRight");
  const label = await page.locator(":focus").getAttribute("aria-label");
  await page.keyboard.press("Enter");
  await change(page, () => page.keyboard.press("Enter"));
  assert.ok((await page.locator("dd").first().textContent()).endsWith(label));
});

test("clicking a node offers others like it", async (t) => {
  const page = await open(t, { goal: "node(N, _, largest)" });
  const all = await count(page);
  await page.getByRole("button", { name: "largest", exact: true }).first().click();
  await change(page, () => page.getByRole("dialog").getByRole("link").first().click());
  assert.equal(await page.locator("#goal").inputValue(), "node(X, _, largest)");
  assert.equal(await count(page), all);
});

test("a mistake is underlined where it is", async (t) => {
  const page = await open(t, { goal: 'X = "😀", concpt(V, _, _, _, _)' });
  assert.equal(await page.locator(".copy mark").textContent(), "concpt");
  assert.match(await page.getByRole("alert").textContent(), /unknown predicate.*concept/s);
  await change(page, () => page.goto(`${plain(samples)}#${new URLSearchParams({ goal: "p(X)", rules: "p(X) :-\n  tokn(X, _, _)." })}`));
  assert.equal(await page.locator("#rules-box mark").textContent(), "tokn");
});

test("a row says why it holds", async (t) => {
  const page = await open(t, { goal: "verb(V)", rules: "verb(V) :- concept(V, _, _, v, _)." });
  const match = page.locator("article").nth(3);
  await match.getByRole("button", { name: "Why?" }).click();
  await match.locator("pre", { hasText: `verb(${await match.locator("dd").textContent()})` }).waitFor();
});

test("Stop ends a search", async (t) => {
  const page = await open(t);
  await page.locator("#goal").fill("between(1, 1000000, A), between(1, 1000000, B), A * B mod 7 = 9");
  await page.getByRole("button", { name: "Search" }).click();
  await Promise.all([page.waitForEvent("requestfailed"), page.getByRole("button", { name: "Stop" }).click()]);
  assert.equal(await page.getByRole("status").textContent(), "Stopped.");
});

test("the choice of corpora narrows the answer", async (t) => {
  const page = await open(t, { goal: "doc(_, Corpus, _)" });
  assert.equal(await count(page), "2 rows");
  await change(page, () => page.getByRole("checkbox", { name: "geo" }).uncheck());
  assert.equal(await count(page), "1 row");
});

test("a download is the whole answer, as the command line writes it", async (t) => {
  const goal = "token(D, I, Word)";
  const page = await open(t, { goal });
  await page.getByText("Download").click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "csv" }).click()]);
  assert.equal(download.suggestedFilename(), "graft.csv");
  assert.equal(readFileSync(await download.path(), "utf8"), run("query", "--samples", "-f", "csv", goal));
});

test("the ellipsis report has bars and pictures, and fits a phone", async (t) => {
  const page = await open(t, {}, { width: 375 });
  await change(page, () => page.getByRole("link", { name: "Ellipsis report" }).click());
  assert.ok(await page.locator("section", { hasText: "Sites by auxiliary" }).locator(".bar").count());
  assert.ok(await page.locator("article svg").count());
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  await page.locator("section", { hasText: "Sites by auxiliary" }).locator(".bar").first().click();
  await page.locator("pre", { hasText: "auxiliary_share(" }).waitFor();
  await change(page, () => page.getByRole("button", { name: "Next" }).last().click());
  assert.match(await count(page), /^11–20 of /);
});

test("a document is compared with another corpus's version", async (t) => {
  const page = await open(t, { goal: "doc(D, gold, a)" }, { address: store });
  await change(page, () => page.getByRole("link", { name: "gold:a" }).click());
  await change(page, () => page.getByLabel("Compare with").selectOption("predicted"));
  assert.deepEqual(await page.locator(".lacking").allTextContents(), ["largest", "smallest"]);
});

test("a corpus's text stays text", async (t) => {
  for (const view of [{ goal: "text(D, Text)" }, { goal: "text(_, Text)" }, { corpus: "gold", id: hostile, beside: "predicted" }]) {
    const page = await open(t, view, { address: store });
    assert.ok((await page.locator("#results").textContent()).includes(hostile));
    assert.equal(await page.locator("#results :is(img, script, b)").count(), 0);
    assert.equal(await page.evaluate(() => window.ran), undefined);
  }
});
