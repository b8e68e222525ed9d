import { addressOf, go } from "./address.js";
import { ask } from "./api.js";
import { definitions, h, stepButton } from "./dom.js";
import { figureView } from "./figure.js";
import { pairView } from "./pair.js";

/**
 * @import {Pairing, Reference, Version} from "./api.js"
 * @import {View} from "./address.js"
 */

/** @type {Map<string, Promise<Pairing[] | null>>} The pairings of each corpus that has been looked at. */
const pairings = new Map();

/**
 * Shows a document, beside its counterpart if the view has a pairing.
 * @param {View} view
 */
export async function documentView(view) {
  const { corpus, id, position, nodes, words, gold, predicted } = view;
  if (gold && predicted) {
    const pair = await ask("pair", { corpus, id, position, gold, predicted });
    return h("section", {}, toolbar(corpus === gold ? pair.gold : pair.predicted, view), pairView(pair));
  }
  const version = await ask("document", { corpus, id, position, nodes, words });
  const article = h("article", {}, figureView(version.figure), h("pre", {}, version.meaning), definitions(version.fields ?? []));
  return h("section", {}, toolbar(version, view), article);
}

/**
 * @param {Version} version
 * @param {View} view
 */
function toolbar({ previous, next }, view) {
  const { corpus, gold, predicted } = view;
  const stepTo = (/** @type {Reference | null} */ neighbour) => neighbour && (() => go({ ...neighbour, gold, predicted, in: view.in }));
  const heading = h("h2", { className: "count" }, `${corpus}:${view.id}`);
  if (!pairings.has(corpus)) pairings.set(corpus, ask("pairings", { corpus }, null));
  pairings.get(corpus)?.then(
    (found) => found && heading.after(counterpartChoice(found, view)),
    () => pairings.delete(corpus),
  );
  const bar = h("div", { className: "actions" }, heading, stepButton("Previous", stepTo(previous)), stepButton("Next", stepTo(next)));
  if (gold) heading.after(h("a", { href: addressOf({ compare: true, gold, predicted }) }, "All the pairs"));
  return bar;
}

/**
 * @param {Pairing[]} found
 * @param {View} view
 */
function counterpartChoice(found, view) {
  const options = found.map(({ gold, predicted }) => {
    const other = gold === view.corpus ? predicted : gold;
    return new Option(other, other, false, other === view.gold || other === view.predicted);
  });
  const choice = h("select", { name: "counterpart" }, new Option("no other corpus", ""), ...options);
  choice.onchange = () => go({ ...view, ...(found[choice.selectedIndex - 1] ?? { gold: "", predicted: "" }) });
  return h("label", {}, "Compare with ", choice);
}
