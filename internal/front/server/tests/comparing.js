// Seeing a parser's errors.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { change, count, follow, load, loadText, open, run, serve, servers, treebank } from "./harness.js";

const pairing = { gold: "gold", predicted: "parser" };

/** Each text with its gold meaning, a prediction, and the labels that should be red in that. */
const cases = [
  ["Tom runs.", 'male.n.02 Name "Tom" run.v.01 Agent -1', 'male.n.02 Name "Tom" run.v.01 Agent -1', []],
  ["Tom sleeps.", 'male.n.02 Name "Tom" sleep.v.01 Agent -1', 'male.n.02 Name "Tom" sleep.v.01 Theme -1', ["Theme"]],
  ["Two dogs.", "dog.n.01 Quantity 2", "dog.n.01 Quantity 3", ["Quantity 3"]],
  ["It may rain.", "POSSIBILITY <1 rain.v.01", "NEGATION <1 rain.v.01", ["b1 NEGATION"]],
  [
    "A cat saw a dog by it.",
    "cat.n.01 see.v.01 Experiencer -1 Stimulus +1 Location +2 dog.n.01 entity.n.01 ANA -3",
    "cat.n.01 see.v.01 Experiencer -1 Stimulus +1 Location +2 dog.n.01 entity.n.01 ANA -1",
    ["ANA"],
  ],
];

let address;

/** Serves the cases. The predictions have neither ids nor texts, and another corpus has as many documents with other texts. */
function served() {
  if (address) return address;
  load(
    "cases.db",
    "gold",
    cases.map(([text, meaning], i) => ({ id: `d${i}`, text, meaning })),
  );
  load(
    "cases.db",
    "parser",
    cases.map(([, , meaning]) => ({ meaning })),
  );
  load(
    "cases.db",
    "other",
    cases.map(([, meaning], i) => ({ id: `d${i}`, text: `Something else ${i}.`, meaning })),
  );
  load(
    "cases.db",
    "geo",
    cases.map(() => ({ meaning: "answer(state(all))" })),
  );
  address = serve("cases.db");
  return address;
}

/** Returns the cells of the rows that score --diff prints. */
function diffOf(db, gold, predicted, id) {
  const lines = run("score", gold, predicted, "--diff", id, "--db", db, "-f", "jsonl").trim().split("\n");
  return lines.map((line) => JSON.parse(line)).map((row) => [row.gold, row.predicted, row.difference].map((cell) => cell ?? ""));
}

test("a wrong role, number, negation or antecedent is marked, with the score", async (t) => {
  const page = await open(t, { corpus: "gold", id: "d0" }, { address: await served() });
  await page.getByLabel("Compare with").waitFor();
  assert.deepEqual(await page.getByLabel("Compare with").locator("option").allTextContents(), ["no other corpus", "parser"]);
  await change(page, () => page.getByLabel("Compare with").selectOption("parser"));
  for (const [i, [, , , red]] of cases.entries()) {
    if (i > 0) await follow(page, "button", "Next");
    assert.deepEqual(await page.locator('.versions article:last-child text[font-weight="bold"]').allTextContents(), red);
    const printed = run("score", "gold", "parser", "--diff", `d${i}`, "--db", "cases.db", "-f", "table");
    assert.ok(printed.includes(`Smatch ${await page.locator(".score").textContent()}`), printed);
  }
});

test("a prediction finds its gold, and a tree's differences are marked too", async (t) => {
  const page = await open(t, { corpus: "parser", id: "3", ...pairing }, { address: await served() });
  assert.match(await page.locator("figcaption").first().textContent(), /^Two dogs\./);
  const trees = await open(t, { corpus: "gold", id: "a", gold: "gold", predicted: "predicted" }, { address: servers.own });
  assert.deepEqual(await trees.locator("svg .differs").allTextContents(), ["largest", "smallest"]);
});

test("a treebank's wrong relation or tag is marked, and so is one wrong token in a run", async (t) => {
  loadText("flat.db", "gold.conllu", treebank(["Ann Ann PROPN 2 nsubj", "sings sing VERB 0 root", "songs song NOUN 2 obj"]));
  loadText("flat.db", "parser.conllu", treebank(["Ann Ann NOUN 2 nsubj", "sings sing VERB 0 root", "songs song NOUN 2 obl"]));
  loadText("flat.db", "actions.txt", "IN: jump twice OUT: I_JUMP I_JUMP");
  loadText("flat.db", "guesses.txt", "IN: jump twice OUT: I_JUMP I_WALK");
  const address = await serve("flat.db");
  for (const [gold, predicted, red] of [
    ["gold", "parser", ["NOUN", "obl"]],
    ["actions", "guesses", ["I_WALK"]],
  ]) {
    const page = await open(t, { corpus: gold, id: "1", gold, predicted }, { address });
    assert.deepEqual(await page.locator('.versions article:last-child text[font-weight="bold"]').allTextContents(), red);
  }
});

test("two corpora have a score, bars for the classes of error, and documents from worst to best", async (t) => {
  const page = await open(t, {}, { address: await served() });
  await follow(page, "link", "Compare corpora");
  await change(page, () => page.locator("select[name=gold]").selectOption("gold"));
  const [summary] = run("score", "gold", "parser", "--db", "cases.db", "-f", "jsonl").split("\n");
  assert.equal(await page.locator(".score").textContent(), JSON.parse(summary).smatch.toFixed(4));
  const scores = await page.locator(".scored b").allTextContents();
  assert.deepEqual(scores, scores.toSorted());
  assert.equal(scores.at(-1), "1.0000");

  await follow(page, "link", "Show the documents: wrong role");
  assert.equal(await count(page), "1 document");
  await page.locator(".scored summary", { hasText: "Tom sleeps." }).click();
  await page.locator(".scored .diff .differs", { hasText: "Agent, Theme" }).waitFor();
  assert.equal(await page.locator(".scored svg").count(), 2);

  await change(page, () => page.locator("select[name=predicted]").selectOption("other"));
  assert.match(await page.getByRole("alert").textContent(), /the text is "Something else 0\."/);
});

/** Runs in the page. It shows a pair, and returns the rows of its table and what is marked on each side. */
async function marksOf(id) {
  const [{ ask }, { pairView }] = await Promise.all([import("./api.js"), import("./pair.js")]);
  const view = pairView(await ask("pair", { corpus: "test", id, gold: "test", predicted: "byt5" }));
  const rows = [...view.querySelectorAll(".diff tbody tr")].map((row) => [...row.cells].map((cell) => cell.textContent));
  const [gold, predicted] = [...view.querySelectorAll("article")].map((side) => {
    const titles = [...side.querySelectorAll("svg .differs")].map((shape) => shape.querySelector("text").textContent);
    return { titles, nodes: [...side.querySelectorAll(".differs[data-node]")].map((card) => Number(card.dataset.node)) };
  });
  return { rows, gold, predicted };
}

const data = process.env.GRAFT_DATA;

// All 1,195 pairs take minutes, so only every 40th is checked unless GRAFT_EVERY_PAIR is set.
test("the marks are those of score --diff on ByT5's predictions", { skip: !data && "GRAFT_DATA is not set" }, async (t) => {
  run("load", "test", join(data, "pmb/5.1.0/en/test.sbn"), "--db", "byt5.db");
  run("load", "byt5", join(data, "pmb/predictions/en-standard.byt5.sbn"), "--db", "byt5.db");
  const page = await open(t, { goal: "X = 1" }, { address: await serve("byt5.db") });
  const ids = run("query", "doc(_D, test, Id) order by _D", "--db", "byt5.db").trim().split("\n").slice(1);
  const checked = ids.filter((_, i) => process.env.GRAFT_EVERY_PAIR || i % 40 === 0);
  const isConcept = (cell) => /^\S+\.\w\.\d+/.test(cell);
  const name = (text) =>
    text
      .replace(/^(b0|\(first box\))$/, "first")
      .replace(/^b\d+ /, "")
      .split(" ")[0];
  let differing = 0;
  for (const id of checked) {
    const asked = page.evaluate(marksOf, id);
    const printed = diffOf("byt5.db", "test", "byt5", id);
    const { rows, gold, predicted } = await asked;
    assert.deepEqual(rows, printed, id);
    const wrong = printed.filter(([, , difference]) => difference);
    for (const [column, side] of [gold, predicted].entries()) {
      assert.deepEqual(
        side.titles.map(name).sort(),
        wrong
          .map((row) => name(row[column]))
          .filter(Boolean)
          .sort(),
        id,
      );
    }
    const goldNodes = printed.filter(([cell]) => isConcept(cell)).flatMap(([, , difference], number) => (difference ? [number] : []));
    assert.deepEqual(gold.nodes, goldNodes, id);
    differing += Number(wrong.length > 0);
  }
  assert.ok(differing > 0);
  t.diagnostic(`${checked.length} pairs, of which ${differing} differ`);
});
