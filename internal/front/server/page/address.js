// The address holds all that the page shows, so links can be shared and Back works.

/**
 * A view is an enquiry and a page of its answer, or else a document, perhaps beside its version in another corpus.
 * @typedef {import("./api.js").Enquiry & {page: number, corpus: string, id: string, beside: string}} View
 */

/** @returns {View} */
export function currentView() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const text = (/** @type {string} */ name) => parameters.get(name) ?? "";
  return {
    goal: text("goal"),
    rules: text("rules"),
    shipped: text("shipped"),
    in: parameters.getAll("in"),
    page: Math.max(Number.parseInt(text("page"), 10) || 0, 0),
    corpus: text("corpus"),
    id: text("id"),
    beside: text("beside"),
  };
}

/** @param {Partial<View>} view */
export function addressOf(view) {
  const parameters = new URLSearchParams();
  for (const [name, values] of Object.entries(view)) {
    for (const value of [values].flat().filter(Boolean)) parameters.append(name, String(value));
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
