// The cookbook's questions. The server offers those that the store can answer, each with a corpus that suits it.

import { addressOf, currentView, go, settle } from "./address.js";
import { ask, Failure } from "./api.js";
import { byId, errorBox, h } from "./dom.js";

/**
 * @import {Catalogue, Question} from "./api.js"
 * @import {View} from "./address.js"
 */

const list = byId("questions", HTMLDivElement);

/** @type {Map<string, Question>} */
const byTitle = new Map();

/** @type {Map<string, string>} The notation of each corpus. */
const notations = new Map();

/** Titles are in Markdown, and have only emphasis and code. The odd parts are those that are set off. */
const partsOf = (/** @type {string} */ title) => title.split(/[*`]/);

/**
 * Lists the questions, a topic at a time, since checking them on a large store takes a while.
 * @param {Catalogue} catalogue
 */
export async function listQuestions({ topics, corpora }) {
  for (const { Name, Notation } of corpora ?? []) notations.set(Name, Notation);
  list.ariaBusy = "true";
  for (const topic of topics) {
    try {
      const questions = await ask("questions", { text: topic }, null);
      if (questions) list.append(h("h2", {}, topic), ...questions.map(linkTo));
      pointQuestionsAt(currentView());
    } catch (error) {
      list.append(h("h2", {}, topic), errorBox(error));
    }
  }
  list.ariaBusy = "false";
}

/** @param {Question} question */
function linkTo(question) {
  byTitle.set(question.title, question);
  const link = h("a", {}, ...titleView(question, h("u", {}, question.word)));
  link.dataset.title = question.title;
  return link;
}

/**
 * Shows a title with something in its blank. A title that does not name its word is followed by that.
 * @param {Question} question
 * @param {HTMLElement} blank
 */
function titleView({ title, word, parts }, blank) {
  const pieces = partsOf(title);
  const at = pieces.findIndex((piece, i) => i % 2 === 1 && parts.length > 1 && !piece.includes(" "));
  const shown = pieces.map((piece, i) => (i === at ? blank : i % 2 === 1 ? h("i", {}, piece) : piece));
  return word && at < 0 ? [...shown, " ", blank] : shown;
}

/**
 * Makes the links keep a view's choice of corpora, and marks its question.
 * @param {View} view
 */
export function pointQuestionsAt(view) {
  for (const link of list.querySelectorAll("a")) {
    link.href = addressOf({ question: link.dataset.title, in: view.in });
    link.ariaCurrent = String(link.dataset.title === view.question);
  }
  const report = byId("report", HTMLAnchorElement);
  const corpora = corporaWithEllipsis(view.in);
  report.hidden = corpora.length === 0;
  report.href = addressOf({ shipped: "ellipsis_report", in: corpora });
}

/**
 * Returns the corpora to report on: the chosen ones, if they are like those in which the questions found ellipsis, or else those.
 * @param {string[]} chosen
 */
function corporaWithEllipsis(chosen) {
  const found = [...byTitle.values()].filter(({ rules }) => rules.includes(".use ellipsis.")).flatMap((question) => question.in ?? []);
  const alike = chosen.filter((name) => found.some((other) => notations.get(other) === notations.get(name)));
  return alike.length > 0 ? alike : [...new Set(found)];
}

/**
 * @param {Question} question
 * @param {string} word
 */
const goalOf = ({ parts }, word) => parts.join(/^(?!not$)[a-z]\w*$/.test(word) ? word : `"${word.replace(/["\\]/g, "\\$&")}"`);

/**
 * Gives a view that names a question the query, rules and corpora with which to ask it.
 * @param {View} view
 */
export async function withQuestion(view) {
  if (!view.question || (view.goal && byTitle.has(view.question))) return view;
  const [question] = (await ask("questions", { text: view.question, in: view.in })) ?? [];
  if (!question) throw new Failure({ message: "None of the corpora can answer this question." });
  byTitle.set(question.title, question);
  if (view.goal) return view;
  const { title, word, rules } = question;
  return settle({ question: title, word, goal: goalOf(question, word), rules, in: question.in ?? [] });
}

/**
 * Shows the title of a view's question, with a blank to fill in if it is about a word.
 * @param {View} view
 */
export function questionView(view) {
  const question = byTitle.get(view.question);
  if (!question) return [];
  const blank = h("input", { name: "word", value: view.word, ariaLabel: "Word", required: true, autocapitalize: "off" });
  const form = h("form", { className: "question actions" }, h("h2", {}, ...titleView(question, blank)));
  if (question.word) form.append(h("button", {}, "Ask"));
  if (view.in.length > 0) form.append(h("small", {}, `in ${view.in.join(", ")}`));
  form.onsubmit = (event) => {
    event.preventDefault();
    const word = blank.value.trim();
    go({ ...view, page: 0, word, goal: goalOf(question, word) });
  };
  return [form];
}
