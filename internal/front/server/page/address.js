// The address holds all that the page shows, so links can be shared and Back works.

/** @import {Enquiry, Pairing, Reference} from "./api.js" */

/**
 * A view is one of three things. With `corpus`, it is a document, beside its counterpart if there is a pairing.
 * Otherwise, with `compare`, it is a comparison of two corpora. Otherwise it is an enquiry and a page of its answer,
 * which may have come from the `question` of that title, with `word` in its blank.
 * @typedef {Enquiry & Reference & Pairing & {page: number, compare: boolean, class: string, question: string, word: string}} View
 */

/** @returns {View} */
export function currentView() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const text = (/** @type {string} */ name) => parameters.get(name) ?? "";
  const count = (/** @type {string} */ numeral) => Math.max(Number.parseInt(numeral, 10) || 0, 0);
  return {
    goal: text("goal"),
    rules: text("rules"),
    shipped: text("shipped"),
    parameters: text("parameters"),
    in: parameters.getAll("in"),
    page: count(text("page")),
    question: text("question"),
    word: text("word"),
    corpus: text("corpus"),
    id: text("id"),
    position: count(text("position")),
    nodes: parameters.getAll("nodes").map(count),
    words: parameters.getAll("words").map(count),
    compare: parameters.has("compare"),
    gold: text("gold"),
    predicted: text("predicted"),
    class: text("class"),
  };
}

/** @param {Partial<View>} view */
export function addressOf(view) {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(view)) {
    for (const item of Array.isArray(value) ? value : [value].filter(Boolean)) parameters.append(name, String(item));
  }
  return `#${parameters}`;
}

/**
 * Shows a view, afresh if it is the current one.
 * @param {Partial<View>} view
 */
export function go(view) {
  if (addressOf(view) === location.hash) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = addressOf(view);
}

/**
 * Corrects the address of the current view, without a new step for Back.
 * @param {Partial<View>} view
 */
export function settle(view) {
  history.replaceState(history.state, "", addressOf(view));
  return currentView();
}
