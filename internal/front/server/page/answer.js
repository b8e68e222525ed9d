import { addressOf, currentView, go } from "./address.js";
import { ask } from "./api.js";
import { derivationView } from "./derivation.js";
import { barCell, definitions, errorBox, grid, h } from "./dom.js";
import { downloadMenu } from "./download.js";
import { figureView } from "./figure.js";
import { readingView } from "./offers.js";
import { pager } from "./pager.js";
import { revealMatches } from "./picture.js";
import { siteView } from "./site.js";

/** @import {Enquiry, Row, Table} from "./api.js" */

/**
 * Shows one page of one query's answer.
 * @param {Table} table
 * @param {Enquiry} asked what the table is all or part of the answer to
 * @param {string[]} formats
 */
export function answerView(table, asked, formats) {
  const enquiry = { ...asked, goal: table.goal };
  const rows = table.rows ?? [];
  const toolbar = () => pager(table, "row", (page) => go({ ...currentView(), goal: asked.goal.trim() ? asked.goal : table.goal, page }));

  const section = h("section");
  if (table.heading) section.append(h("h2", {}, table.heading));
  if (table.reading) section.append(readingView(table, enquiry));
  const top = toolbar();
  // Hints are for the author of a query, and the user did not write one that came from words or from a question.
  const hints = table.reading || currentView().question ? [] : (table.hints ?? []);
  section.append(top, ...hints.map((hint) => h("p", { className: "hint" }, hint)));
  if (rows.length === 0) return section;
  top.append(downloadMenu(enquiry, formats));
  if (rows.some((row) => row.figures)) section.append(...rows.map((row) => matchView(table, row, enquiry)));
  else section.append(gridView(table, rows, enquiry));
  if (table.total > table.pageSize) section.append(toolbar());
  return section;
}

/** @typedef {(explanation: HTMLElement) => HTMLElement} Place puts an explanation on the page, and returns what it added */

/**
 * Returns a button that shows and hides an explanation.
 * @param {string} name
 * @param {string} className that of the explanation
 * @param {() => Promise<HTMLElement[]>} fetch
 * @param {Place} place
 */
function disclosure(name, className, fetch, place) {
  /** @type {HTMLElement | undefined} */
  let shown;
  const button = h("button", { className: "why", ariaExpanded: "false" }, name);
  button.onclick = async () => {
    button.ariaExpanded = String(!shown);
    if (shown) {
      shown.remove();
      shown = undefined;
      return;
    }
    const explanation = h("div", { className }, "…");
    shown = place(explanation);
    explanation.replaceChildren(...(await fetch().catch((error) => [errorBox(error)])));
    revealMatches(explanation);
  };
  return button;
}

/**
 * Returns the buttons that explain a row. The last says why it holds.
 * @param {Table} table
 * @param {Row} row
 * @param {Enquiry} enquiry
 * @param {Place} place
 */
function explainers({ hasSites }, row, enquiry, place) {
  const request = { ...enquiry, goal: row.matches };
  const why = disclosure("Why?", "derivation", () => ask("why", request, null).then(derivationView), place);
  return hasSites ? [disclosure("Candidates", "site", () => ask("site", request, null).then(siteView), place), why] : [why];
}

/**
 * @param {Table} table
 * @param {Row} row
 * @param {Enquiry} enquiry
 */
function matchView(table, row, enquiry) {
  const cells = definitions(table.columns.map((name, i) => [name, row.cells[i]]));
  const match = h("article", {}, ...(row.figures ?? []).map(figureView));
  const buttons = explainers(table, row, enquiry, (explanation) => match.appendChild(explanation));
  match.append(h("div", { className: "cells" }, cells, ...buttons));
  return match;
}

/**
 * Shows rows that have no pictures as a table, with bars if they are counts.
 * @param {Table} table
 * @param {Row[]} rows
 * @param {Enquiry} enquiry
 */
function gridView(table, rows, enquiry) {
  const { columns, barColumn } = table;
  const classes = columns.map((_, i) => (rows.every((row) => /^-?\d+(\.\d+)?$/.test(row.cells[i])) ? "number" : ""));
  const head = columns.map((name, i) => h("th", { className: classes[i] }, name));
  const body = rows.map((row) => {
    const line = h("tr", {}, ...row.cells.map((cell, i) => h("td", { className: classes[i], dir: "auto" }, cell)));
    const buttons = explainers(table, row, enquiry, (explanation) => {
      const below = h("tr", { className: "explanation" }, h("td", { colSpan: line.cells.length }, explanation));
      line.after(below);
      line.closest("table")?.style.setProperty("width", "100%");
      return below;
    });
    const href = addressOf({ ...enquiry, goal: row.matches });
    if (barColumn >= 0) {
      // If a rule did the counting, its derivation is what lies behind the bar.
      const target = row.counted
        ? h("a", { href, title: "Show the matches" })
        : h("button", { onclick: () => buttons.at(-1)?.click(), title: "Show why", tabIndex: -1 });
      target.ariaLabel = `${target.title}: ${row.cells.join(" ")}`;
      line.append(barCell(row.bar, target));
    } else if (row.counted) {
      line.append(h("td", {}, h("a", { href }, "Matches")));
    }
    if (!row.counted) line.append(h("td", {}, ...buttons));
    return line;
  });
  return grid(head, body);
}
