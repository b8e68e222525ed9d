import { addressOf, currentView, go } from "./address.js";
import { answerView } from "./answer.js";
import { ask, Failure, stopAll, wasStopped } from "./api.js";
import { documentView } from "./document.js";
import { byId, errorBox, h, numeral } from "./dom.js";
import { Editor } from "./editor.js";
import { revealHighlights } from "./figure.js";

/**
 * @import {Catalogue, Enquiry, Predicate} from "./api.js"
 * @import {View} from "./address.js"
 */

const form = byId("ask", HTMLFormElement);
const corpora = byId("corpora", HTMLFieldSetElement);
const shipped = byId("shipped", HTMLSelectElement);
const cookbook = byId("cookbook", HTMLDetailsElement);
const results = byId("results", HTMLDivElement);
const status = byId("status", HTMLSpanElement);
const stop = byId("stop", HTMLButtonElement);
const goal = new Editor(byId("goal", HTMLTextAreaElement), completions, true);
const rules = new Editor(byId("rules", HTMLTextAreaElement), completions, false);
const narrow = matchMedia("(max-width: 56rem)");

const ellipsisReport = {
  shipped: "ellipsis_report",
  rules: ".use ellipsis.\n\n% Each site, with its antecedent\n?- vpe(Site, Antecedent).\n",
};

/** @type {Catalogue} */
let catalogue = { store: "", corpora: [], questions: [], formats: [], shipped: [] };

/** What the rules that last compiled let a goal use, and the rules that were last tried. */
const known = { predicates: Promise.resolve(/** @type {Predicate[]} */ ([])), key: "" };

/** @param {string} before the text before the word to complete */
async function completions(before) {
  const line = before.slice(before.lastIndexOf("\n") + 1).replace(/"(\\.|[^"\\])*"/g, "");
  if (/\.use\s+$/.test(line)) return catalogue.shipped.map((name) => ({ insertion: `${name}.`, label: name, doc: "" }));
  if (/["%.]$|["%]/.test(line)) return [];
  // The rule that is being typed is not finished, so it is left out.
  const finished = { rules: rules.text.slice(0, rules.text.search(/\.(?!.*\.(\s|$))(\s|$)/s) + 1), shipped: shipped.value };
  if (known.key !== JSON.stringify(finished)) {
    const earlier = known.predicates;
    known.key = JSON.stringify(finished);
    known.predicates = ask("predicates", finished).catch((error) => {
      if (wasStopped(error)) known.key = "";
      return earlier.then((all) => (all.length > 0 ? all : ask("predicates").catch(() => [])));
    });
  }
  const rank = (/** @type {Predicate} */ p) => Number(p.Origin === "built-in");
  return (await known.predicates)
    .toSorted((a, b) => rank(a) - rank(b))
    .map((p) => ({ insertion: `${p.Name}(`, label: `${p.Name}(${p.Params?.join(", ") ?? ""})`, doc: p.Doc }));
}

/** @returns {Enquiry} */
function enquiryInForm() {
  const chosen = [...corpora.querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);
  return { goal: goal.text, rules: rules.text, shipped: shipped.value, in: chosen.length === catalogue.corpora?.length ? [] : chosen };
}

/** @param {View} view */
function fillForm(view) {
  goal.text = view.goal;
  rules.text = view.rules;
  shipped.value = view.shipped;
  byId("rules-box", HTMLDetailsElement).open = Boolean(view.rules && !view.shipped);
  byId("rules-name", HTMLElement).textContent = view.shipped;
  for (const box of corpora.querySelectorAll("input")) box.checked = view.in.length === 0 || view.in.includes(box.value);
}

/**
 * Lists the cookbook's questions as links, which keep the choice of corpora.
 * @param {View} view
 */
function listQuestions(view) {
  const links = byId("questions", HTMLDivElement).querySelectorAll("a");
  catalogue.questions.forEach((question, i) => {
    links[i].href = addressOf({ goal: question.goal, rules: question.rules, in: view.in });
    links[i].ariaCurrent = String(question.goal === view.goal);
  });
  byId("report", HTMLAnchorElement).href = addressOf({ ...ellipsisReport, in: view.in });
}

/** @param {View} view */
async function contentOf(view) {
  if (view.corpus) return [documentView(await ask("document", { corpus: view.corpus, id: view.id }), view)];
  const enquiry = { goal: view.goal, rules: view.rules, shipped: view.shipped, in: view.in };
  if (!(view.goal + view.rules + view.shipped).trim()) return [await welcome(view)];
  const tables = await ask("answer", { ...enquiry, page: view.page });
  return tables.map((table) => answerView(table, enquiry, catalogue.formats));
}

/**
 * Shows the documents, so that there is a node to click before anything has been asked.
 * @param {View} view
 */
async function welcome(view) {
  const enquiry = { goal: "doc(Document, _, _)", rules: "", shipped: "", in: view.in };
  const [table] = await ask("answer", enquiry);
  const heading = "Click a node to find others like it, pick a question, or write a query.";
  return answerView({ ...table, heading }, enquiry, catalogue.formats);
}

/** Shows what the address asks for. */
async function show() {
  stopAll();
  const view = currentView();
  const origin = document.activeElement;
  fillForm(view);
  listQuestions(view);
  if (narrow.matches) cookbook.open = false;
  document.title = `${view.corpus ? `${view.corpus}:${view.id}` : view.goal.slice(0, 60) || "Search"} · graft`;
  setBusy(true, "Searching…");
  const start = performance.now();
  try {
    results.replaceChildren(...(await contentOf(view)));
    revealHighlights(results);
    setBusy(false, `${numeral(Math.round(performance.now() - start))} ms`);
    if (!form.contains(origin)) scrollTo(0, 0);
    restoreFocus(origin);
  } catch (error) {
    if (wasStopped(error)) return;
    setBusy(false, "");
    results.replaceChildren();
    if (error instanceof Failure && error.field) (error.field === "goal" ? goal : rules).showMistake(error);
    else results.append(errorBox(error));
  }
}

/**
 * Keeps the keyboard's place, if the control that had it went with the old results.
 * @param {Element | null} origin
 */
function restoreFocus(origin) {
  if (!origin || (origin.isConnected && origin.checkVisibility())) return;
  const [successor = results] = document.getElementsByName(origin.getAttribute("name") ?? "");
  successor.focus({ preventScroll: true });
}

/**
 * @param {boolean} busy
 * @param {string} text
 */
function setBusy(busy, text) {
  results.ariaBusy = String(busy);
  stop.hidden = !busy;
  status.textContent = text;
}

function showCatalogue() {
  byId("store", HTMLSpanElement).textContent = catalogue.store || "the samples";
  for (const { Name: name, Notation: notation, Documents: documents } of catalogue.corpora ?? []) {
    const box = h("input", { type: "checkbox", value: name, onchange: () => form.requestSubmit() });
    corpora.append(h("label", {}, box, ` ${name} `, h("small", {}, `${numeral(documents)} ${notation}`)));
  }
  shipped.append(...catalogue.shipped.map((name) => new Option(name)));
  const questions = byId("questions", HTMLDivElement);
  catalogue.questions.forEach(({ topic = "", title }, i) => {
    if (topic !== catalogue.questions[i - 1]?.topic) questions.append(h("h2", {}, topic));
    // Titles are in Markdown, and have only emphasis and code.
    questions.append(h("a", {}, ...title.split(/[*`]/).map((part, k) => (k % 2 ? h("i", {}, part) : part))));
  });
  cookbook.open = !narrow.matches;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (corpora.querySelector("input") && !corpora.querySelector(":checked")) {
    stopAll();
    setBusy(false, "Choose at least one corpus.");
    results.replaceChildren();
  } else {
    go(enquiryInForm());
  }
});
stop.onclick = () => {
  stopAll();
  setBusy(false, "Stopped.");
  results.replaceChildren();
};
// A page that is kept for Back is not closed, so its requests would go on.
addEventListener("pagehide", stopAll);
addEventListener("pageshow", (event) => event.persisted && results.ariaBusy === "true" && show());

try {
  catalogue = await ask("catalogue");
  showCatalogue();
  addEventListener("hashchange", show);
  show();
} catch (error) {
  results.append(errorBox(error));
}
