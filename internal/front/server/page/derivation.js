import { h } from "./dom.js";

/** @typedef {{text: string, indent: number, premises: Step[]}} Step */

/** A derivation of more lines than this starts folded. */
const longestUnfolded = 20;

/**
 * Shows a derivation, in which each step folds over its premises.
 * @param {string} text has a line for each step, indented under its conclusion
 */
export function derivationView(text) {
  const lines = text.split("\n").filter((line) => line.trim());
  /** @type {Step[]} The steps from the root down to the last one read. */
  const path = [{ text: "", indent: -1, premises: [] }];
  for (const line of lines) {
    const step = { text: line.trim().replace(/ {3,}/g, "  "), indent: line.search(/\S/), premises: [] };
    while (path[path.length - 1].indent >= step.indent) path.pop();
    path[path.length - 1].premises.push(step);
    path.push(step);
  }
  return path[0].premises.map((step) => stepView(step, lines.length <= longestUnfolded));
}

/**
 * @param {Step} step
 * @param {boolean} open
 * @returns {HTMLElement}
 */
function stepView({ text, premises }, open) {
  if (premises.length === 0) return h("div", {}, text);
  return h("details", { open }, h("summary", {}, text), ...premises.map((premise) => stepView(premise, open)));
}
