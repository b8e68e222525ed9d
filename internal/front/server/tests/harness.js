// Builds graft from this checkout, serves some stores, and opens views of them.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, parse, resolve } from "node:path";
import { after, before } from "node:test";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "graft-page-"));
const graft = join(folder, "graft");
const processes = [];
let browser;

/** How many milliseconds any step may take. It is ample, so that a busy machine fails no test. */
const patience = 120_000;

export const hostile = `<img src=x onerror="window.ran = true"> </svg><script>window.ran = true</script>`;

/** The addresses of the servers: of the samples, of the small corpora below, and of a store with every sample file. */
export const servers = { samples: "", own: "", mixed: "" };

export const run = (...args) => execFileSync(graft, args, { cwd: folder, encoding: "utf8", stdio: "pipe" });

/** Starts a server, and returns the address that it prints. */
export async function serve(db, ...flags) {
  const args = ["serve", "--port", "0", "--timeout", `${patience}ms`, "--db", db, ...flags];
  const server = spawn(graft, args, { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
  processes.push(server);
  return String(await once(server.stdout, "data")).trim();
}

/** Loads a file as a corpus, and returns the name of that, which is the file's without its extension. */
export function loadText(db, file, contents) {
  const { name } = parse(file);
  writeFileSync(join(folder, file), contents);
  run("load", name, file, "--db", db);
  return name;
}

export const load = (db, name, records) => loadText(db, `${name}.jsonl`, records.map((record) => JSON.stringify(record)).join("\n"));

/** Returns some sentences as CoNLL-U. Each is a list of words, as "FORM LEMMA UPOS HEAD DEPREL". */
export function treebank(...sentences) {
  const row = (word, i) => {
    const [form, lemma, upos, head, relation] = word.split(" ");
    return `${[i + 1, form, lemma, upos, "_", "_", head, relation, "_", "_"].join("\t")}\n`;
  };
  return sentences.map((words) => `${words.map(row).join("")}\n`).join("");
}

before(async () => {
  execFileSync("go", ["build", "-o", graft, "../../../cmd/graft"]);
  for (const [name, functor] of Object.entries({ gold: "largest", predicted: "smallest" })) {
    load("own.db", name, [
      { id: "a", text: "the largest state", meaning: `answer(${functor}(state(all)))` },
      { id: hostile, text: hostile, meaning: "answer(cityid('<b>bold</b>', _))" },
    ]);
  }
  const files = {
    amr: "amr.amr",
    cogs: "cogs.tsv",
    geo: "geo.jsonl",
    lambda: "lambda.tsv",
    pmb: "pmb.sbn",
    pmb2: "pmb.sbn",
    top: "top.tsv",
  };
  for (const [name, file] of Object.entries(files)) run("load", name, resolve("../../../corpora/samples", file), "--db", "mixed.db");
  [servers.samples, servers.own, servers.mixed] = await Promise.all([serve("none.db"), serve("own.db"), serve("mixed.db")]);
  browser = await chromium.launch({ executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim() });
});

after(async () => {
  await browser?.close();
  for (const server of processes) server.kill();
  rmSync(folder, { recursive: true });
});

export async function newContext() {
  const context = await browser.newContext();
  context.setDefaultTimeout(patience);
  return context;
}

export const shown = (page) => page.locator('#results[aria-busy="false"]').waitFor({ state: "attached" });

/** Opens a view. The test fails if the page throws, breaks its policy, or asks anything of another server. */
export async function open(t, view = {}, { address = servers.samples, width = 1280, colorScheme = "light" } = {}) {
  const page = await browser.newPage({ viewport: { width, height: 800 }, colorScheme });
  page.setDefaultTimeout(patience);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  page.on("request", (request) => request.url().includes(new URL(address).origin) || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(`${address}#${new URLSearchParams(view)}`);
  await shown(page);
  return page;
}

/** Does something that changes the view, and waits until the new one is shown. */
export async function change(page, act) {
  await page.locator("#results").evaluate((results) => results.removeAttribute("aria-busy"));
  await act();
  await shown(page);
}

/** Clicks the first link or button that has a name, and waits for the view that it leads to. */
export const follow = (page, role, name) => change(page, () => page.getByRole(role, { name, exact: true }).first().click());

export async function search(page, text) {
  await page.locator("#goal").fill(text);
  await follow(page, "button", "Search");
}

/** Does something that saves a file, and returns that. */
export const saved = async (page, act) => (await Promise.all([page.waitForEvent("download"), act()]))[0];

/** Returns a server's address without its secret. */
export const plain = (address) => `${new URL(address).origin}/`;

export const count = (page) => page.locator(".count").first().textContent();

export const chosenCorpora = (page) => page.locator("#corpora :checked").evaluateAll((boxes) => boxes.map((box) => box.value));
