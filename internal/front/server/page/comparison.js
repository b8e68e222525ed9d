// Two corpora compared: the score, the classes of error, and the documents from worst to best.

import { addressOf, go, settle } from "./address.js";
import { ask, wasStopped } from "./api.js";
import { barCell, counted, errorBox, grid, h, numeral } from "./dom.js";
import { pager } from "./pager.js";
import { figureOf, inWords, pairView } from "./pair.js";
import { revealMatches } from "./picture.js";

/**
 * @import {Comparison, Corpus, ErrorClass, Pairing, Scored} from "./api.js"
 * @import {View} from "./address.js"
 */

/**
 * @param {View} asked
 * @param {Corpus[]} corpora
 */
export async function comparisonView(asked, corpora) {
  const view = asked.gold || asked.predicted ? asked : settle({ ...asked, ...(await ask("pairings"))?.[0] });
  const { gold, predicted, page } = view;
  const section = h("section", {}, pairingChoice(view, corpora));
  if (!gold || !predicted) {
    section.append(h("p", {}, "Choose a corpus, and one that has a parser's predictions for its documents."));
    return section;
  }
  try {
    section.append(...scoresView(await ask("comparison", { gold, predicted, page, class: view.class }), view));
  } catch (error) {
    if (wasStopped(error)) throw error;
    section.append(errorBox(error));
  }
  return section;
}

/**
 * @param {Pairing} pairing
 * @param {Corpus[]} corpora
 */
function pairingChoice({ gold, predicted }, corpora) {
  const choice = (/** @type {string} */ label, /** @type {keyof Pairing} */ name) => {
    const chosen = { gold, predicted }[name];
    const options = corpora.map(({ Name }) => new Option(Name, Name, false, Name === chosen));
    const select = h("select", { name }, ...(chosen ? [] : [new Option("")]), ...options);
    select.onchange = () => go({ compare: true, gold, predicted, [name]: select.value });
    return h("label", {}, `${label} `, select);
  };
  const swap = h("a", { href: addressOf({ compare: true, gold: predicted, predicted: gold }) }, "Swap");
  return h("div", { className: "actions" }, choice("Gold", "gold"), choice("Predicted", "predicted"), swap);
}

/**
 * @param {Comparison} comparison
 * @param {View} view
 */
function scoresView(comparison, view) {
  const { measure, score, interval, pairs, illFormed, classes, rows } = comparison;
  const details = ` 95% interval ${figureOf(interval).replace("..", " to ")}; ${counted(pairs, "pair")}, ${numeral(illFormed)} ill-formed`;
  const summary = h("p", {}, `${measure} `, h("span", { className: "score" }, figureOf(score)), h("small", {}, details));
  if (comparison.counted) summary.append(h("br"), h("small", {}, comparison.counted));
  const title = view.class ? `Documents with the error “${inWords(view.class)}”, worst first` : "Documents, from worst to best";
  const toolbar = () => pager(comparison, "document", (page) => go({ ...view, page }));
  // A reader who has chosen a class, or turned a page, wants the documents and not the summary again.
  const heading = h("h3", { id: view.class || view.page ? "start" : "" }, title);
  const documents = (rows ?? []).map((row) => scoredView(row, view));
  return [summary, ...(classes ? [classesView(classes, view)] : []), heading, toolbar(), ...documents, toolbar()];
}

/**
 * @param {ErrorClass[]} classes the commonest first
 * @param {View} view
 */
function classesView(classes, view) {
  const rows = classes.map(({ name, errors, pairs }) => {
    const isChosen = name === view.class;
    const href = addressOf({ ...view, page: 0, class: isChosen ? "" : name });
    const link = h("a", { href, ariaLabel: isChosen ? "Show all the documents" : `Show the documents: ${inWords(name)}` });
    const numbers = [errors, pairs].map((n) => h("td", { className: "number" }, numeral(n)));
    return h("tr", { ariaCurrent: String(isChosen) }, h("td", {}, inWords(name)), ...numbers, barCell(errors / classes[0].errors, link));
  });
  return grid(["Class of error", "Errors", "Documents"], rows);
}

/**
 * Shows a document's score on a line, which opens to put the prediction beside the gold.
 * @param {Scored} scored
 * @param {Pairing} pairing
 */
function scoredView({ reference, text, measure, score, errors }, { gold, predicted }) {
  const classes = [...new Set(errors?.map(([name]) => inWords(name)))].join(", ");
  const line = [h("b", { title: measure }, figureOf(score)), h("bdi", {}, text || reference.id), h("small", {}, classes)];
  const entry = h("details", { className: "scored" }, h("summary", {}, ...line));
  const load = async () => {
    entry.append(await ask("pair", { ...reference, gold, predicted }, null).then(pairView, errorBox));
    revealMatches(entry);
  };
  entry.addEventListener("toggle", load, { once: true });
  return entry;
}
