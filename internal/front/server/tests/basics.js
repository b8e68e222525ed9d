// Queries, their answers and the token.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { change, count, hostile, newContext, open, plain, run, servers } from "./harness.js";

test("the secret leaves the address, and serves every tab, with two servers at once", async (t) => {
  const context = await newContext();
  t.after(() => context.close());
  const visit = async (address) => {
    const page = await context.newPage();
    await page.goto(address);
    return page;
  };
  const search = `#${new URLSearchParams({ goal: "doc(D, gold, _)" })}`;
  assert.match(await (await visit(plain(servers.own) + search)).getByRole("alert").textContent(), /lacks the server's token/);

  const first = await visit(servers.own + search);
  assert.match(await count(first), /\b2 rows/);
  assert.equal(first.url(), plain(servers.own) + search);
  assert.match(await count(await visit(servers.samples + search)), /^0 rows/);
  await first.reload();
  assert.match(await count(first), /\b2 rows/);
  assert.match(await count(await visit(first.url())), /\b2 rows/);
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
  await page.locator("dialog a:focus").waitFor();
  await change(page, () => page.keyboard.press("Enter"));
  assert.ok((await page.locator("dd").first().textContent()).endsWith(label));
});

test("clicking a node offers others like it", async (t) => {
  const page = await open(t, { goal: "node(N, _, largest)" });
  const all = await count(page);
  await page.locator('[data-node][aria-label="largest"]').first().click();
  await change(page, () => page.getByRole("dialog").getByRole("link").first().click());
  assert.equal(await page.locator("#goal").inputValue(), "node(X, _, largest)");
  assert.equal(await count(page), all);
});

test("a mistake is underlined where it is", async (t) => {
  const page = await open(t, { goal: 'X = "😀", concpt(V, _, _, _, _)' });
  assert.equal(await page.locator(".copy mark").textContent(), "concpt");
  assert.match(await page.getByRole("alert").textContent(), /unknown predicate.*concept/s);
  await change(page, () =>
    page.goto(`${plain(servers.samples)}#${new URLSearchParams({ goal: "p(X)", rules: "p(X) :-\n  tokn(X, _, _)." })}`),
  );
  assert.equal(await page.locator("#rules-box mark").textContent(), "tokn");
});

test("a row says why it holds", async (t) => {
  const page = await open(t, { goal: "verb(V)", rules: "verb(V) :- concept(V, _, _, v, _)." });
  const match = page.locator("article").nth(3);
  await match.getByRole("button", { name: "Why?" }).click();
  await match.locator(".derivation", { hasText: `verb(${await match.locator("dd").textContent()})` }).waitFor();
});

test("Stop ends a search", async (t) => {
  const page = await open(t);
  await page.locator("#goal").fill("between(1, 1000000, A), between(1, 1000000, B), A * B mod 7 = 9");
  await page.getByRole("button", { name: "Search", exact: true }).click();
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
  const goal = "token(_D, I, Word)";
  const page = await open(t, { goal });
  await page.getByText("Download").click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "csv" }).click()]);
  assert.equal(download.suggestedFilename(), "graft.csv");
  assert.equal(readFileSync(await download.path(), "utf8"), run("query", "--samples", "-f", "csv", goal));
});

test("a corpus's text stays text", async (t) => {
  for (const view of [
    { goal: "text(D, Text)" },
    { goal: "text(_, Text)" },
    { corpus: "gold", id: hostile, gold: "gold", predicted: "predicted" },
    { compare: true, gold: "gold", predicted: "predicted" },
    { goal: `"${hostile}"` },
  ]) {
    const page = await open(t, view, { address: servers.own });
    assert.ok((await page.locator("#results").textContent()).includes(hostile));
    assert.equal(await page.locator('#results :is(img, script, b:text-is("bold"))').count(), 0);
    assert.equal(await page.evaluate(() => window.ran), undefined);
  }
});
