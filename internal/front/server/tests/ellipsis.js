// The report on ellipsis, and its sites.

import assert from "node:assert/strict";
import { test } from "node:test";
import { change, chosenCorpora, count, follow, load, open, serve, servers } from "./harness.js";

test("the ellipsis report has bars and pictures, and fits a phone", async (t) => {
  const page = await open(t, {}, { width: 375 });
  await follow(page, "link", "Ellipsis report");
  assert.ok(await page.locator("article svg").count());
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  await page.locator("section", { hasText: "Sites by auxiliary" }).locator(".bar").first().click();
  await page.locator(".derivation", { hasText: "auxiliary_share(" }).waitFor();
  await change(page, () => page.getByRole("button", { name: "Next" }).last().click());
  assert.match(await count(page), /^11–20 of /);
});

test("an ambiguous site opens with its candidates, their features and the reason, and its derivation is folded", async (t) => {
  const page = await open(t, {}, { address: servers.mixed });
  await follow(page, "link", "Ellipsis report");
  assert.deepEqual(await chosenCorpora(page), ["pmb"]);
  const sites = page.locator("section", { hasText: "Ambiguous sites:" });
  const [, candidates, , sentence] = await sites.locator("tbody tr").first().locator("td").allTextContents();
  await sites.getByRole("button", { name: "Candidates" }).first().click();
  const site = sites.locator(".site");
  assert.match(await site.locator("> p").textContent(), /makes that the antecedent/);
  assert.equal(await site.locator("figcaption mark [data-number]").count(), Number(candidates));
  assert.equal(await site.locator('svg [style*="mix-blend-mode"]').count(), Number(candidates));
  assert.ok(sentence.includes(`[[${await site.locator("mark.chosen").textContent()}`));
  assert.ok(sentence.includes(`<${await site.locator(".trigger").textContent()}>`));
  assert.ok((await site.locator("tbody th").allTextContents()).includes("recency"));

  await sites.getByRole("button", { name: "Why?" }).first().click();
  const top = sites.locator(".derivation > details").first();
  const premise = top.locator("> details").first();
  await premise.waitFor({ state: "hidden" });
  await top.locator("> summary").click();
  await premise.waitFor();
});

test("an unresolved site says which candidate is likeliest, and why", async (t) => {
  const meaning = 'female.n.02 Name "Ann" promise.v.01 Agent -1 Theme +1 call.v.03 Agent -2 CONTRAST <1 female.n.02 ANA -3';
  load("unresolved.db", "en", [{ text: "Ann promised to call, but she didn't.", meaning }]);
  const page = await open(t, { goal: "unresolved(Doc, I)", rules: ".use ellipsis." }, { address: await serve("unresolved.db") });
  await page.getByRole("button", { name: "Candidates" }).click();
  assert.match(await page.locator(".site > p").textContent(), /“call” is likeliest, at about \d+%: it has \d+ points against .* gains by /);
  assert.deepEqual(await page.locator(".site [data-number]").allTextContents(), ["promised", "call"]);
});
