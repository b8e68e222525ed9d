// The queries that are offered for a word or a node. The server has run each, so none is empty.

import { addressOf } from "./address.js";
import { ask } from "./api.js";
import { byId, counted, errorBox, h } from "./dom.js";

/** @import {Enquiry, Request, Table} from "./api.js" */

/**
 * Opens the offers for something that was clicked.
 * @param {string} label
 * @param {Request & {in: string[]}} request
 */
export async function showOffers(label, request) {
  const dialog = byId("offers", HTMLDialogElement);
  const list = h("div", {}, "…");
  const heading = h("h2", { dir: "auto" }, label, h("small", {}, request.in.length > 0 ? ` in ${request.in.join(", ")}` : ""));
  dialog.replaceChildren(h("div", { className: "actions" }, heading, h("button", {}, "Close")), list);
  dialog.onclick = () => dialog.close();
  dialog.showModal();
  try {
    const links = ((await ask("offers", request, null)) ?? []).map(({ title, goal, rows }) => {
      const href = addressOf({ goal, in: request.in });
      return h("a", { href }, h("small", {}, counted(rows, "row")), capitalised(title), h("code", {}, goal));
    });
    list.replaceChildren(...(links.length > 0 ? links : ["The corpora have nothing like it."]));
    links[0]?.focus();
  } catch (error) {
    list.replaceChildren(errorBox(error));
  }
}

const capitalised = (/** @type {string} */ text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * Says what a typed text was taken for and which query it became, and then adds its other readings.
 * @param {Table} table
 * @param {Enquiry} enquiry
 */
export function readingView({ text, reading, goal }, enquiry) {
  const others = h("div", { className: "actions" });
  ask("offers", { text, in: enquiry.in }, null).then(
    (offers) => {
      const links = (offers ?? []).slice(1).map((offer) => {
        const href = addressOf({ ...enquiry, goal: offer.goal });
        return h("a", { href, title: counted(offer.rows, "row") }, capitalised(offer.title));
      });
      others.append(...links);
    },
    (error) => others.append(errorBox(error)),
  );
  const query = h("a", { href: addressOf(enquiry), title: "Edit this query" }, h("code", {}, goal));
  const lesson = h("div", {}, h("small", {}, "As a query: "), query);
  return h("div", { className: "reading" }, h("h2", {}, capitalised(reading)), lesson, others);
}
