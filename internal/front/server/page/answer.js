import { addressOf, go } from "./address.js";
import { ask, download, wasStopped } from "./api.js";
import { definitions, errorBox, h, numeral } from "./dom.js";
import { figureView } from "./figure.js";

/** @import {Enquiry, Row, Table} from "./api.js" */

/** @type {Record<string, string>} The formats whose files have another extension than their name. */
const extensions = { table: "txt", bars: "txt", concordance: "txt", markdown: "md", latex: "tex" };

/**
 * Shows one page of one query's answer.
 * @param {Table} table
 * @param {Enquiry} asked what the table is all or part of the answer to
 * @param {string[]} formats
 */
export function answerView(table, asked, formats) {
  const enquiry = { ...asked, goal: asked.goal.trim() ? asked.goal : table.goal };
  const rows = table.rows ?? [];
  const first = table.page * table.pageSize;
  const hasPages = table.total > table.pageSize;
  const total = `${numeral(table.total)} ${table.total === 1 ? "row" : "rows"}`;
  const count = hasPages ? `${numeral(first + 1)}–${numeral(first + rows.length)} of ${total}` : total;
  const toolbar = () =>
    h("div", { className: "actions" }, h("span", { className: "count" }, count), ...(hasPages ? pager(table, enquiry) : []));

  const section = h("section");
  if (table.heading) section.append(h("h2", {}, table.heading));
  const top = toolbar();
  section.append(top, ...(table.hints ?? []).map((hint) => h("p", { className: "hint" }, hint)));
  if (rows.length === 0) return section;
  top.append(downloadMenu(enquiry, formats, (error) => top.after(errorBox(error))));
  if (rows.some((row) => row.figures)) section.append(...rows.map((row) => matchView(table, row, enquiry)));
  else section.append(h("div", { className: "scroll" }, gridView(table, rows, enquiry)));
  if (hasPages) section.append(toolbar());
  return section;
}

/**
 * @param {Table} table
 * @param {Enquiry} enquiry
 */
function pager({ page, pageSize, total }, enquiry) {
  const button = (/** @type {string} */ name, /** @type {number} */ to) => {
    const exists = to >= 0 && to * pageSize < total;
    return h("button", { name, ariaDisabled: String(!exists), onclick: () => exists && go({ ...enquiry, page: to }) }, name);
  };
  return [button("Previous", page - 1), button("Next", page + 1)];
}

/**
 * @param {Enquiry} enquiry
 * @param {string[]} formats
 * @param {(error: unknown) => void} onError
 */
function downloadMenu(enquiry, formats, onError) {
  const save = async (/** @type {string} */ format) => {
    menu.open = false;
    summary.focus();
    summary.textContent = "Downloading…";
    try {
      const href = URL.createObjectURL(await download({ ...enquiry, format }));
      h("a", { href, download: `graft.${extensions[format] ?? format}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      if (!wasStopped(error)) onError(error);
    }
    summary.textContent = "Download";
  };
  const summary = h("summary", {}, "Download");
  const choices = formats.map((format) => h("button", { onclick: () => save(format) }, format));
  const menu = h("details", { className: "download" }, summary, h("div", {}, ...choices));
  menu.onkeydown = ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    summary.focus();
  };
  return menu;
}

/**
 * Returns a button that shows and hides the reason why a row holds.
 * @param {Row} row
 * @param {Enquiry} enquiry
 * @param {(explanation: HTMLElement) => HTMLElement} place puts the explanation on the page, and returns what it added
 */
function whyButton(row, enquiry, place) {
  /** @type {HTMLElement | undefined} */
  let shown;
  const button = h("button", { className: "why", ariaExpanded: "false" }, "Why?");
  button.onclick = () => {
    button.ariaExpanded = String(!shown);
    if (shown) {
      shown.remove();
      shown = undefined;
      return;
    }
    const explanation = h("pre", {}, "…");
    shown = place(explanation);
    ask("why", { ...enquiry, goal: row.matches }).then(
      (text) => explanation.replaceChildren(text),
      (error) => explanation.replaceWith(errorBox(error)),
    );
  };
  return button;
}

/**
 * @param {Table} table
 * @param {Row} row
 * @param {Enquiry} enquiry
 */
function matchView({ columns }, row, enquiry) {
  const cells = definitions(columns.map((name, i) => [name, row.cells[i]]));
  const match = h("article", {}, ...(row.figures ?? []).map((figure) => figureView(figure)));
  match.append(
    h(
      "div",
      { className: "cells" },
      cells,
      whyButton(row, enquiry, (why) => match.appendChild(why)),
    ),
  );
  return match;
}

/**
 * Shows rows that have no pictures as a table, with bars if they are counts.
 * @param {Table} table
 * @param {Row[]} rows
 * @param {Enquiry} enquiry
 */
function gridView({ columns, barColumn }, rows, enquiry) {
  const classes = columns.map((_, i) => (rows.every((row) => /^-?\d+(\.\d+)?$/.test(row.cells[i])) ? "number" : ""));
  const head = h("tr", {}, ...columns.map((name, i) => h("th", { className: classes[i] }, name)));
  const body = rows.map((row) => {
    const line = h("tr", {}, ...row.cells.map((cell, i) => h("td", { className: classes[i], dir: "auto" }, cell)));
    const why = whyButton(row, enquiry, (explanation) => {
      const below = h("tr", { className: "explanation" }, h("td", { colSpan: line.cells.length }, explanation));
      line.after(below);
      line.closest("table")?.style.setProperty("width", "100%");
      return below;
    });
    if (barColumn >= 0) {
      const bar = h("span", { className: "bar" });
      bar.style.width = row.bar > 0 ? `max(2px, ${100 * row.bar}%)` : "0";
      // If a rule did the counting, its derivation is what lies behind the bar.
      const target = row.counted
        ? h("a", { href: addressOf({ ...enquiry, goal: row.matches }), title: "Show the matches" }, bar)
        : h("button", { onclick: () => why.click(), title: "Show why", tabIndex: -1 }, bar);
      target.ariaLabel = `${target.title}: ${row.cells.join(" ")}`;
      line.append(h("td", { className: "bars" }, target));
    } else if (row.counted) {
      line.append(h("td", {}, h("a", { href: addressOf({ ...enquiry, goal: row.matches }) }, "Matches")));
    }
    if (!row.counted) line.append(h("td", {}, why));
    return line;
  });
  return h("table", {}, h("thead", {}, head), h("tbody", {}, ...body));
}
