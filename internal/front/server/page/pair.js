// A prediction beside its gold, with the differences that graft score --diff reports.

import { grid, h } from "./dom.js";
import { figureView } from "./figure.js";

/** @import {Bounds, Line, Pair, Part, Version} from "./api.js" */

// Marks are attributes, and not styles of the page, so that a saved picture has them too.
const red = "#b42318";
const pink = "#fee4e2";

/** @param {Bounds} bounds */
export const figureOf = ({ Low, High }) => (Low === High ? Low.toFixed(4) : `${Low.toFixed(4)}..${High.toFixed(4)}`);

/** @param {string} name of a class of error */
export const inWords = (name) => name.replaceAll("_", " ");

/** @param {Line} line */
function differenceOf({ Gold, Predicted, Unmatched }) {
  if (!Gold) return "extra";
  return Predicted ? (Unmatched ?? []).join(", ") : "missing";
}

/** @param {Pair} pair */
export function pairView({ gold, predicted, diff, measure, score, errors }) {
  const lines = diff ?? [];
  const [left, right] = [sideView("Gold", gold), sideView("Predicted", predicted)];
  const labelsOf = measure === "LAS" ? labelsOfColumns : labelsOfRoles;
  for (const line of lines.filter(differenceOf)) {
    if (line.Gold) mark(left, line.GoldPart, line, labelsOf);
    if (line.Predicted) mark(right, line.PredictedPart, line, labelsOf);
  }
  const rows = lines.map((line) => {
    const cells = [line.Gold, line.Predicted, differenceOf(line)].map((text) => h("td", {}, text));
    return h("tr", { className: differenceOf(line) ? "differs" : "" }, ...cells);
  });
  const table = grid(["gold", "predicted", "difference"], rows);
  table.classList.add("diff");
  const found = (errors ?? []).map(([name, expected, got]) => h("li", {}, h("b", {}, inWords(name)), `: ${expected} → ${got}`));
  const summary = h("p", {}, `${measure} `, h("span", { className: "score" }, figureOf(score)));
  if (lines.some(differenceOf)) summary.append(h("small", {}, " What the other side lacks is in red."));
  return h("div", {}, summary, h("div", { className: "versions" }, left, right), h("ul", {}, ...found), table);
}

/**
 * @param {string} title
 * @param {Version} version
 */
const sideView = (title, { figure }) => h("article", {}, h("h3", {}, title), figureView(figure));

/**
 * Outlines a node or box that differs, and colours those of its roles and constants that the line names.
 * @param {HTMLElement} side
 * @param {Part} part
 * @param {Line} line
 * @param {LabelsOf} labelsOf
 */
function mark(side, { Number: number, IsBox: isBox }, line, labelsOf) {
  const shape = isBox ? side.querySelector(`[data-box="${number}"]`) : cardOf(side, number);
  if (!shape) return;
  const names = line.Unmatched ?? [];
  const isWhole = !line.Gold || !line.Predicted || names.includes("concept") || names.includes("subterm");
  shape.classList.add("differs");
  paint(shape.querySelector("rect"), { stroke: red, "stroke-width": "2", ...(isWhole && !isBox && { fill: pink }) });
  const [title, ...constants] = shape.querySelectorAll("text");
  const roles = isBox ? [] : [...side.querySelectorAll(`[data-role-of="${number}"] text`)];
  const named = names.flatMap((name) => labelsOf(name, constants, roles));
  for (const label of isWhole || isBox ? [title, ...named] : named) paint(label, { fill: red, "font-weight": "bold" });
}

/** @typedef {(name: string, constants: Element[], roles: Element[]) => Element[]} LabelsOf picks the labels that a difference names */

/** @type {LabelsOf} */
const labelsOfRoles = (name, constants, roles) =>
  [...constants, ...roles].filter((label) => label.textContent?.replace(/^:/, "").split(/[ =]/)[0] === name);

/** @type {LabelsOf} In a treebank, a difference names a column of the word's row. */
const labelsOfColumns = (name, [lemma, upos], arcs) => ({ head: arcs, relation: arcs, lemma: [lemma], upos: [upos] })[name] ?? [];

/**
 * Returns the card that shows a node. A term such as stateid(texas) has one card, under the number of its functor.
 * A concept that is mentioned again has several, of which the mentions are dashed.
 * @param {HTMLElement} side
 * @param {number} number
 */
function cardOf(side, number) {
  for (let n = number; n >= 0; n--) {
    const card = side.querySelector(`[data-node="${n}"]:not([stroke-dasharray] *)`);
    if (card) return card;
  }
  return null;
}

/**
 * @param {Element | null | undefined} element
 * @param {Record<string, string>} attributes
 */
function paint(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element?.setAttribute(name, value);
}
