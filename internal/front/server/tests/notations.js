// What a reader does first, on a small corpus in each notation.

import assert from "node:assert/strict";
import { test } from "node:test";
import { change, count, follow, load, loadText, open, search, serve, treebank } from "./harness.js";

const text = "Ann sings songs.";

/** Each notation, with a meaning of the text, and whether that says which node stands for "sings". */
const meanings = {
  sbn: ['female.n.02 Name "Ann" sing.v.01 Agent -1 Theme +1 song.n.01', true],
  amr: ["(s / sing-01 :ARG0 (p / person) :ARG1 (s2 / song))", true],
  funql: ["answer(song(sung_by(personid(ann))))", false],
  prolog: ["answer(A, (song(A), sing(B, A), const(B, personid(ann))))", false],
  lambda: ["(lambda $0 e (and (song $0) (sing ann:p $0)))", false],
  lispress: ['(Yield (Sing :who (Person "Ann") :what (Songs)))', false],
  top: ["[IN:PLAY [SL:ARTIST Ann ] sings [SL:TYPE songs. ] ]", true],
  cogs: ["sing . agent ( x _ 1 , Ann ) AND sing . theme ( x _ 1 , x _ 2 ) AND song ( x _ 2 )", false],
  calls: ['[sing(who="Ann", what=["songs"])]', false],
  sql: ["SELECT title FROM song WHERE singer = 'Ann'", false],
};

const mrp = {
  id: "1",
  framework: "eds",
  flavor: 1,
  input: text,
  tops: [1],
  nodes: [
    { id: 0, label: "Ann", anchors: [{ from: 0, to: 3 }] },
    { id: 1, label: "sing", anchors: [{ from: 4, to: 9 }] },
    { id: 2, label: "clause", anchors: [{ from: 0, to: 16 }] },
  ],
  edges: [
    { source: 1, target: 0, label: "ARG1" },
    { source: 2, target: 1, label: "ARG" },
  ],
};

const umr = `# :: snt1
Index: 1 2 3
Words: Ann sings songs.

# sentence level graph:
(s1s / sing-01 :ARG0 (s1p / person) :aspect habitual)

# alignment:
s1s: 2-2
s1p: 1-1

# document level annotation:
(s1s0 / sentence :modal ((author :full-affirmative s1s)))
`;

/** The files of the notations that a record in JSON would not show as their users have them. */
const files = {
  "conllu.conllu": [treebank(["Ann Ann PROPN 2 nsubj", "sings sing VERB 0 root", "songs song NOUN 2 obj"]), true],
  "mrp.mrp": [JSON.stringify(mrp), true],
  "umr.umr": [umr, true],
  "tokens.txt": [`IN: ${text} OUT: I_ANN I_SING I_SING`, false],
};

test("in every notation a word is found and lit, and a node offers itself", async (t) => {
  const aligned = new Map();
  for (const [name, [meaning, isAligned]] of Object.entries(meanings)) {
    load("notations.db", name, [{ text, meaning }]);
    aligned.set(name, isAligned);
  }
  for (const [file, [contents, isAligned]] of Object.entries(files)) aligned.set(loadText("notations.db", file, contents), isAligned);
  const page = await open(t, {}, { address: await serve("notations.db"), width: 375 });
  await search(page, "Songs");
  assert.equal(await count(page), `1–10 of ${aligned.size} rows`);
  for (const [name, isAligned] of aligned) {
    await page.locator("#goal").fill("sings");
    await follow(page, "button", `Only ${name}`);
    assert.deepEqual(await page.locator("figcaption mark").allTextContents(), ["sings"], name);
    assert.equal(await page.locator('svg [style*="mix-blend-mode"]').count(), Number(isAligned), name);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375, name);

    const node = page.locator("[data-node]").last();
    const [number, label] = [await node.getAttribute("data-node"), await node.getAttribute("aria-label")];
    await node.click();
    await change(page, () => page.locator("dialog a").first().click());
    const found = await page
      .locator("figcaption a")
      .evaluateAll((links) => links.map((link) => new URLSearchParams(link.hash).get("nodes")));
    assert.ok(found.includes(number), `${name}: ${label}`);
  }
});
