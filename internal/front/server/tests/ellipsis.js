// The report on ellipsis, and its sites.

import assert from "node:assert/strict";
import { test } from "node:test";
import { chosenCorpora, follow, load, loadText, open, serve, servers, treebank } from "./harness.js";

test("the ellipsis report has bars and sites, and fits a phone", async (t) => {
  const page = await open(t, {}, { width: 375 });
  await follow(page, "link", "Ellipsis report");
  assert.match(await page.locator("article .lead").first().textContent(), /\[\[.*<\w+>/);
  await page.locator("section", { hasText: "Sites by auxiliary" }).locator(".bar").first().click();
  const derivation = page.locator(".derivation", { hasText: "nearest_wins(" });
  const { x, width } = await derivation.boundingBox();
  assert.ok(x >= 0 && x + width <= 375);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
});

test("an ambiguous site opens with its candidates, their features and the reason, and its derivation is folded", async (t) => {
  const page = await open(t, { in: "amr" }, { address: servers.mixed });
  await follow(page, "link", "Ellipsis report");
  assert.deepEqual(await chosenCorpora(page), ["pmb"]);
  const row = page.locator("article", { hasText: /graph\s*Candidates\s*2/ }).first();
  const sentence = await row.locator(".lead").textContent();
  await row.getByRole("button", { name: "Candidates" }).click();
  const site = row.locator(".site");
  assert.match(await site.locator("> p").textContent(), /makes that the antecedent/);
  assert.equal(await site.locator("figcaption mark [data-number]").count(), 2);
  assert.deepEqual(await site.locator('svg text[font-weight="bold"]').allTextContents(), ["1", "2"]);
  assert.ok(sentence.includes(`[[${await site.locator("mark.chosen").textContent()}`));
  assert.ok(sentence.includes(`<${await site.locator(".trigger").textContent()}>`));
  assert.ok((await site.locator("tbody th").allTextContents()).includes("recency"));

  await row.getByRole("button", { name: "Why?" }).click();
  const top = row.locator(".derivation > details").first();
  const premise = top.locator("> details").first();
  await premise.waitFor({ state: "hidden" });
  await top.locator("> summary").click();
  await premise.waitFor();
});

test("an unresolved site says which candidate is likeliest, and why", async (t) => {
  const meaning = 'female.n.02 Name "Ann" promise.v.01 Agent -1 Theme +1 call.v.03 Agent -2 CONTRAST <1 female.n.02 ANA -3';
  load("unresolved.db", "en", [{ text: "Ann promised to call, but she didn't.", meaning }]);
  const page = await open(t, { goal: "unresolved(Doc, I)", rules: ".use ellipsis." }, { address: await serve("unresolved.db") });
  assert.deepEqual(await page.locator("figcaption mark").allTextContents(), ["didn't"]);
  await page.getByRole("button", { name: "Candidates" }).click();
  assert.match(await page.locator(".site > p").textContent(), /“call” is likeliest, at about \d+%: it has \d+ points against .* gains by /);
  assert.deepEqual(await page.locator(".site [data-number]").allTextContents(), ["promised", "call"]);
});

test("a treebank has a report too, in which a candidate may lie in an earlier sentence", async (t) => {
  const first = ["I I PRON 3 nsubj", "will will AUX 3 aux", "sing sing VERB 0 root", "the the DET 5 det", "song song NOUN 3 obj"];
  const second = ["And and CCONJ 3 cc", "you you PRON 3 nsubj", "will will AUX 0 root", "too too ADV 3 advmod", ". . PUNCT 3 punct"];
  loadText("treebank.db", "ud.conllu", treebank(first, second));
  const page = await open(t, {}, { address: await serve("treebank.db") });
  await follow(page, "link", "Ellipsis report");
  await page.getByRole("button", { name: "Candidates" }).click();
  assert.match(await page.locator(".site > p").textContent(), /“sing the song” is likeliest/);
  const [earlier, later] = await page.locator(".site figure").all();
  assert.equal(await earlier.locator("mark.chosen").textContent(), "sing");
  assert.equal(await earlier.locator("[data-node]:has(.chosen)").getAttribute("aria-label"), "sing");
  assert.equal(await later.locator(".trigger").textContent(), "will");
});
