// An ellipsis with its candidate antecedents, their features, and the reason for the choice.

import { grid, h } from "./dom.js";
import { figureView } from "./figure.js";

/** @import {Candidate, Site} from "./api.js" */

const green = "#1a7f37";

/** @param {Site} site */
export function siteView({ figures, reason, candidates }) {
  const all = candidates ?? [];
  const pictures = figures.map((figure) => {
    const view = figureView(figure);
    for (const word of figure.reference.words ?? []) view.querySelector(`[data-word="${word}"]`)?.classList.add("trigger");
    all.forEach((candidate, i) => {
      if (candidate.reference.position === figure.reference.position) number(view, candidate, i + 1);
    });
    return { view, position: figure.reference.position };
  });
  const inOrder = pictures.sort((a, b) => a.position - b.position).map(({ view }) => view);
  const key = h(
    "small",
    {},
    "The trigger is underlined. A candidate heads a verb phrase near it, which does not have the gap as its complement.",
  );
  return [h("p", {}, reason), ...inOrder, key, ...(all.length > 0 ? [featuresView(all)] : [])];
}

/**
 * Puts a candidate's number by its word and its card, which are green if it was chosen.
 * @param {HTMLElement} view
 * @param {Candidate} candidate
 * @param {number} n
 */
function number(view, { reference, verdict }, n) {
  const word = view.querySelector(`[data-word="${reference.words?.[0]}"]`);
  word?.setAttribute("data-number", String(n));
  if (verdict) word?.closest("mark")?.classList.add("chosen");
  const card = view.querySelector(`[data-node="${reference.nodes?.[0]}"] rect`);
  if (!(card instanceof SVGRectElement)) return;
  const label = document.createElementNS("http://www.w3.org/2000/svg", "text");
  const place = { x: card.x.baseVal.value - 5, y: card.y.baseVal.value + 9, "font-weight": "bold", "font-size": 11, fill: green };
  for (const [name, value] of Object.entries(place)) label.setAttribute(name, String(value));
  label.textContent = String(n);
  card.parentElement?.after(label);
  if (!verdict) return;
  card.classList.add("chosen");
  card.setAttribute("style", `stroke: ${green}; stroke-width: 4`);
}

/**
 * Sets the candidates side by side, with a row for each feature and the points that it gives.
 * @param {Candidate[]} candidates
 */
function featuresView(candidates) {
  const line = (/** @type {string} */ name, /** @type {(features: string[][]) => string} */ cell) => {
    const cells = candidates.map(({ features, verdict }) => h("td", { className: verdict ? "chosen" : "" }, cell(features ?? [])));
    return h("tr", {}, h("th", {}, name.replace("_", " ")), ...cells);
  };
  const spell = (/** @type {string[]} */ [, value, points]) =>
    value.replaceAll("_", " ") + (points === "0" ? "" : ` (${Number(points) > 0 ? "+" : ""}${points})`);
  const names = new Set(candidates.flatMap(({ features }) => features?.map(([name]) => name) ?? []));
  const rows = [...names].map((name) =>
    line(name, (features) =>
      features
        .filter(([own]) => own === name)
        .map(spell)
        .join(", "),
    ),
  );
  if (names.size > 0) {
    rows.push(line("points", (features) => (features.length > 0 ? String(features.reduce((sum, [, , n]) => sum + Number(n), 0)) : "")));
  }
  const head = candidates.map(({ words, verdict }, i) => h("td", {}, h("b", {}, `${i + 1}. ${words}`), h("small", {}, `\n${verdict}`)));
  return grid(["", ...head], rows);
}
