import { currentView, go } from "./address.js";
import { answerView } from "./answer.js";
import { ask, Failure, stopAll, wasStopped } from "./api.js";
import { comparisonView } from "./comparison.js";
import { documentView } from "./document.js";
import { byId, errorBox, numeral } from "./dom.js";
import { buildForm, fillForm, form, showMistake, takeEnquiry } from "./form.js";
import { revealMatches } from "./picture.js";
import { listQuestions, pointQuestionsAt, questionView, withQuestion } from "./questions.js";
import { arrive, leave } from "./trail.js";

/**
 * @import {Catalogue} from "./api.js"
 * @import {View} from "./address.js"
 */

const cookbook = byId("cookbook", HTMLDetailsElement);
const results = byId("results", HTMLDivElement);
const status = byId("status", HTMLSpanElement);
const stop = byId("stop", HTMLButtonElement);
const narrow = matchMedia("(max-width: 56rem)");

/** @type {Catalogue} */
let catalogue = { store: "", corpora: [], topics: [], formats: [], shipped: [] };

const isWelcome = (/** @type {View} */ view) => !(view.goal + view.rules + view.shipped + view.corpus).trim() && !view.compare;

/** @param {View} view */
async function contentOf(view) {
  if (view.corpus) return [await documentView(view)];
  if (view.compare) return [await comparisonView(view, catalogue.corpora ?? [])];
  const enquiry = { goal: view.goal, rules: view.rules, shipped: view.shipped, parameters: view.parameters, in: view.in };
  if (isWelcome(view)) {
    // The documents are shown, so that there is something to click before anything has been asked.
    enquiry.goal = "doc(Document, _, _)";
    const [table] = await ask("answer", enquiry);
    const heading = "Type a word, click a word or a node, or pick a question.";
    return [answerView({ ...table, heading }, enquiry, catalogue.formats)];
  }
  const tables = await ask("answer", { ...enquiry, page: view.page });
  return [...questionView(view), ...tables.map((table) => answerView(table, enquiry, catalogue.formats))];
}

/** Shows what the address asks for. */
async function show() {
  stopAll();
  const origin = document.activeElement;
  const visit = leave(results);
  if (narrow.matches) cookbook.open = false;
  setBusy(true, "Searching…");
  const start = performance.now();
  try {
    const view = await withQuestion(currentView());
    showSurroundings(view);
    results.replaceChildren(...(visit.content ?? (await contentOf(view))));
    arrive();
    revealMatches(results);
    if (visit.scroll !== undefined) scrollTo(0, visit.scroll);
    else scrollToResults(view, form.contains(origin));
    restoreFocus(origin);
    setBusy(false, `${numeral(Math.round(performance.now() - start))} ms`);
  } catch (error) {
    if (wasStopped(error)) return;
    setBusy(false, "");
    results.replaceChildren();
    scrollTo(0, 0);
    if (error instanceof Failure && error.field) showMistake(error);
    else results.append(errorBox(error));
  }
}

/**
 * Makes all but the results agree with a view.
 * @param {View} view
 */
function showSurroundings(view) {
  fillForm(view);
  form.hidden = view.compare;
  pointQuestionsAt(view);
  const subject = view.corpus ? `${view.corpus}:${view.id}` : view.compare ? "Comparison" : view.goal.slice(0, 60);
  document.title = `${subject || "Search"} · graft`;
}

/**
 * On a phone the form fills the screen, so the results are scrolled to. On a laptop they show beneath it.
 * @param {View} view
 * @param {boolean} isTyped
 */
function scrollToResults(view, isTyped) {
  const start = document.getElementById("start") ?? (narrow.matches && !isWelcome(view) ? results : null);
  if (start) start.scrollIntoView();
  else if (!isTyped) scrollTo(0, 0);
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

/** @param {string} reason */
function halt(reason) {
  stopAll();
  leave(results);
  setBusy(false, reason);
  results.replaceChildren();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const enquiry = takeEnquiry();
  const { goal, question, word } = currentView();
  if (!enquiry) halt("Choose at least one corpus.");
  else go(enquiry.goal === goal ? { question, word, ...enquiry } : enquiry);
});
stop.onclick = () => halt("Stopped.");
// A page that is kept for Back is not closed, so its requests would go on.
addEventListener("pagehide", stopAll);
addEventListener("pageshow", (event) => event.persisted && results.ariaBusy === "true" && show());

try {
  catalogue = await ask("catalogue");
  byId("store", HTMLSpanElement).textContent = catalogue.store || "the samples";
  byId("compare", HTMLAnchorElement).hidden = (catalogue.corpora ?? []).length < 2;
  buildForm(catalogue);
  cookbook.open = !narrow.matches;
  addEventListener("hashchange", show);
  await show();
  listQuestions(catalogue);
} catch (error) {
  results.append(errorBox(error));
}
