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
  const isList = rows.some((row) => row.figures || (table.hasSites && isProse(row.cells.at(-1) ?? "")));
  if (isList) section.append(...rows.map((row) => matchView(table, row, enquiry)));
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
 * Shows a row under its pictures. One that has none stands under its last cell, which in a list of sites is the sentence.
 * @param {Table} table
 * @param {Row} row
 * @param {Enquiry} enquiry
 */
function matchView(table, row, enquiry) {
  const named = table.columns.map((name, i) => [name, row.cells[i]]);
  const lead = row.figures?.map(figureView) ?? [h("p", { className: "lead", dir: "auto" }, named.pop()?.[1] ?? "")];
  const cells = definitions(named.filter(([, cell]) => cell));
  const match = h("article", {}, ...lead);
  const buttons = explainers(table, row, enquiry, (explanation) => match.appendChild(explanation));
  match.append(h("div", { className: "cells" }, cells, ...buttons));
  return match;
}

/**
 * Says how to set a column: numbers go to the right, and sentences get room.
 * @param {string[]} cells
 */
function classOf(cells) {
  if (cells.every((cell) => /^(-?\d+(\.\d+)?)?$/.test(cell))) return "number";
  return cells.some(isProse) ? "prose" : "";
}

const isProse = (/** @type {string} */ cell) => cell.length > 20 && cell.includes(" ");

/**
 * Shows rows that have no pictures as a table, with bars if they are counts.
 * @param {Table} table
 * @param {Row[]} rows
 * @param {Enquiry} enquiry
 */
function gridView(table, rows, enquiry) {
  const { columns, barColumn } = table;
  const classes = columns.map((_, i) => classOf(rows.map((row) => row.cells[i])));
  const head = columns.map((name, i) => h("th", { className: classes[i] }, name));
  // Beside several columns of numbers, the bars say which one they show.
  if (barColumn >= 0 && classes.filter((name) => name === "number").length > 1) head.push(h("th", {}, columns[barColumn]));
  const body = rows.map((row) => {
    const line = h("tr", {}, ...row.cells.map((cell, i) => h("td", { className: classes[i], dir: "auto" }, cell)));
    const buttons = explainers(table, row, enquiry, (explanation) => {
      const below = h("tr", { className: "explanation" }, h("td", { colSpan: line.cells.length }, explanation));
      line.after(below);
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
