import { go } from "./address.js";
import { definitions, h } from "./dom.js";
import { figureView } from "./figure.js";

/** @import {Version} from "./api.js" */

/**
 * Shows a document, and beside it the version that another corpus has, if the view names one.
 * @param {Version[]} versions
 * @param {import("./address.js").View} view
 */
export function documentView(versions, view) {
  const own = versions.filter((v) => v.figure.corpus === view.corpus);
  const others = versions.filter((v) => v.figure.corpus !== view.corpus);
  const rival = others.find((v) => v.figure.corpus === view.beside);
  const toolbar = h("div", { className: "actions" }, h("h2", { className: "count" }, `${view.corpus}:${view.id}`));
  if (others.length > 0) {
    const options = others.map((v) => new Option(v.figure.corpus, v.figure.corpus, false, v === rival));
    const choice = h("select", { name: "beside" }, new Option("no other corpus", ""), ...options);
    choice.onchange = () => go({ ...view, beside: choice.value });
    toolbar.append(h("label", {}, "Compare with ", choice));
  }
  const columns = own.map((version) => versionView(version, rival));
  const section = h("section", {}, toolbar);
  if (rival) {
    columns.push(versionView(rival, own[0]));
    section.append(h("small", {}, "A node is red if the other meaning has none with its name."));
  }
  section.append(h("div", { className: "versions" }, ...columns));
  return section;
}

/**
 * @param {Version} version
 * @param {Version} [rival]
 */
function versionView({ figure, meaning, fields }, rival) {
  const labels = new Set(rival?.figure.nodes?.map((node) => node.label));
  const picture = figureView(figure, (label) => rival !== undefined && !labels.has(label));
  return h("article", {}, picture, h("pre", {}, meaning), definitions(fields ?? []));
}
