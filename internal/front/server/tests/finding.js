// Finding things with no Datalog.

import assert from "node:assert/strict";
import { test } from "node:test";
import { change, chosenCorpora, count, follow, load, open, search, serve, servers } from "./harness.js";

const marks = (page) => page.locator("figcaption mark").allTextContents();

test("the box takes a word, a phrase, a lemma or a concept, and shows the query", async (t) => {
  const page = await open(t);
  await search(page, "Capital");
  assert.deepEqual(new Set(await marks(page)), new Set(["capital"]));
  const found = await count(page);
  await follow(page, "link", 'token(Doc, I, Word), re_match("(?i)^[[:punct:]]*Capital[[:punct:]]*$", Word)');
  assert.match(await page.locator("#goal").inputValue(), /^token\(/);
  assert.equal(await count(page), found);

  await search(page, "the capital of");
  assert.deepEqual(new Set(await marks(page)), new Set(["the capital of"]));
  await search(page, "what is the");
  assert.equal(await page.locator(".reading h2").textContent(), "The phrase “what is the”");
  await search(page, "ordered");
  await follow(page, "link", "The lemma “order”, in any form");
  assert.match(await page.locator("dd").first().textContent(), /order\.v/);
  await search(page, "like.v.02");
  assert.equal(await page.locator(".reading h2").textContent(), "The concept like.v.02");
  await search(page, "xyzzy");
  assert.match(await page.getByRole("alert").textContent(), /no word, phrase, lemma or concept “xyzzy”/);
});

test("a word in a sentence can be clicked", async (t) => {
  const page = await open(t, { goal: "node(N, _, largest)" });
  await page.locator('figcaption [aria-label="the"]').first().click();
  await change(page, () => page.getByRole("dialog").getByRole("link", { name: "The word “the”" }).click());
  assert.deepEqual(new Set(await marks(page)), new Set(["the"]));
  assert.deepEqual(await chosenCorpora(page), ["geo"]);
});

test("a word is found with punctuation attached to it, and offered without", async (t) => {
  const texts = ["What is her age?", "Sort by age", "Sort by page"];
  load(
    "glued.db",
    "sql",
    texts.map((text) => ({ text, meaning: "SELECT age FROM singer" })),
  );
  const page = await open(t, { goal: "age" }, { address: await serve("glued.db") });
  assert.deepEqual(await marks(page), ["age?", "age"]);
  await page.getByRole("button", { name: "age?" }).click();
  await page.getByRole("dialog").getByRole("link", { name: "2 rows The word “age”" }).waitFor();
});

test("the manual is linked, and its pages link to each other", async (t) => {
  const page = await open(t);
  const [manual] = await Promise.all([page.waitForEvent("popup"), page.getByRole("link", { name: "Manual" }).click()]);
  await manual.getByRole("link", { name: "commands", exact: true }).first().click();
  await manual.locator("h2#the-page").waitFor();
  await manual.waitForFunction(() => document.querySelector("img").naturalWidth > 0);
});

test("a question goes to one corpus that suits it, and has a blank for its word", async (t) => {
  const page = await open(t, {}, { address: servers.mixed });
  await change(page, () => page.getByRole("link", { name: "What stands at the top of a graph?" }).click());
  assert.deepEqual(await chosenCorpora(page), ["amr"]);
  await change(page, () => page.getByRole("link", { name: "Where does a verb occur" }).click());
  assert.deepEqual(await chosenCorpora(page), ["pmb"]);
  await page.getByRole("textbox", { name: "Word" }).fill("like");
  await follow(page, "button", "Ask");
  assert.match(await page.locator("dd").first().textContent(), /like\.v/);

  await follow(page, "button", "Only pmb2");
  assert.deepEqual(await chosenCorpora(page), ["pmb2"]);
  assert.equal(await page.getByRole("textbox", { name: "Word" }).inputValue(), "like");
  await page.getByRole("textbox", { name: "Word" }).fill('a", _), X = ("\\');
  await follow(page, "button", "Ask");
  assert.equal(await count(page), "0 rows");
  await change(page, () => page.getByRole("link", { name: "Which verbs are commonest?" }).click());
  assert.deepEqual(await chosenCorpora(page), ["pmb2"]);
  await follow(page, "button", "All");
  assert.equal((await chosenCorpora(page)).length, 7);
});

test("every question that is offered gives rows", async (t) => {
  const page = await open(t);
  await page.locator('#questions[aria-busy="false"]').waitFor();
  const links = await page.locator("#questions a").all();
  assert.ok(links.length >= 20);
  for (const link of links) {
    await change(page, () => link.evaluate((a) => a.click()));
    assert.ok(await page.locator("#results :is(article, tbody tr)").count(), await link.textContent());
  }
});

test("the offers on a node look in its own corpus, and give rows", async (t) => {
  const page = await open(t, { goal: "doc(D, pmb2, _), concept(V, D, like, v, _), not role(_, _, V)" }, { address: servers.mixed });
  const node = page.locator('[data-node][aria-label^="like.v"]').first();
  await node.click();
  await page.locator("dialog a").first().waitFor();
  const offers = await page.locator("dialog a").evaluateAll((links) => links.map((link) => [link.textContent, link.href]));
  assert.ok(offers.length >= 3 && !offers.some(([text]) => text.includes("Whose roles")));
  await page.keyboard.press("Escape");
  for (const [text, href] of offers) {
    await change(page, () => page.goto(href));
    assert.deepEqual(await chosenCorpora(page), ["pmb2"]);
    assert.ok((await count(page)).endsWith(text.match(/^[\d,]+ rows?/)[0]), text);
    assert.equal(await page.locator(".hint, .error").count(), 0);
  }
});

test("the bar of a query with ; gives its matches, and a sense has no bar", async (t) => {
  const page = await open(t, { goal: 'concept(V, _, Verb, v, _), (role(V, "Agent", A) ; role(V, "Theme", T)) select Verb, count(V) as N' });
  const [, n] = await page.locator("tbody tr").first().locator("td").allTextContents();
  await change(page, () => page.locator(".bars a").first().click());
  assert.match(await count(page), new RegExp(`\\b${n} row`));
  await search(page, "concept(_, _, Lemma, v, Sense)");
  assert.ok(await page.locator("tbody tr").count());
  assert.equal(await page.locator(".bar").count(), 0);
});
