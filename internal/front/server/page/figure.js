import { addressOf, currentView } from "./address.js";
import { byId, h } from "./dom.js";

/** @import {Figure, PictureNode} from "./api.js" */

/**
 * Shows a marked sentence and its picture. The name leads to the document, and each node offers queries.
 * @param {Figure} figure
 * @param {(label: string) => boolean} isLacking says which nodes to set off, in a comparison
 */
export function figureView({ html, corpus, id, nodes }, isLacking = () => false) {
  // This is the only markup that comes from the server, which has escaped the corpus's text in it.
  // Each figure numbers its drawing from 0, so the ids would clash.
  const view = h("div", { innerHTML: html });
  for (const element of view.querySelectorAll("[id]")) element.removeAttribute("id");
  const name = view.querySelector("figcaption small");
  if (name && corpus) name.replaceChildren(h("a", { href: addressOf({ in: currentView().in, corpus, id }) }, ...name.childNodes));
  view.querySelector("svg")?.setAttribute("role", "group");

  const cards = [.../** @type {NodeListOf<SVGGElement>} */ (view.querySelectorAll("[data-node]"))];
  cards.forEach((card, i) => {
    const node = nodes?.[Number(card.dataset.node)];
    if (!node) return;
    card.role = "button";
    card.ariaLabel = node.label;
    card.classList.toggle("lacking", isLacking(node.label));
    // Tab stops once in each picture, and the arrow keys move within it.
    card.tabIndex = i === 0 ? 0 : -1;
    card.onclick = () => showOffers(node);
    card.onkeydown = (event) => {
      if (event.altKey || event.metaKey) return;
      if (event.key === "Enter" || event.key === " ") showOffers(node);
      else if (event.key === "ArrowRight") cards[i + 1]?.focus();
      else if (event.key === "ArrowLeft") cards[i - 1]?.focus();
      else return;
      event.preventDefault();
    };
  });
  return view;
}

/**
 * Scrolls each picture that is wider than the page to its first lit part.
 * @param {HTMLElement} container
 */
export function revealHighlights(container) {
  for (const frame of container.querySelectorAll("figure > div")) {
    const lit = frame.querySelector('[style*="mix-blend-mode"]')?.getBoundingClientRect();
    const { left, right, width } = frame.getBoundingClientRect();
    if (lit && lit.right > right) frame.scrollLeft = lit.left - left - Math.max(width - lit.width, 0) / 2;
  }
}

/** @param {PictureNode} node */
function showOffers({ label, offers }) {
  const dialog = byId("offers", HTMLDialogElement);
  const links = offers.map(({ title, goal }) => h("a", { href: addressOf({ goal, in: currentView().in }) }, title, h("code", {}, goal)));
  dialog.replaceChildren(h("div", { className: "actions" }, h("h2", {}, label), h("button", {}, "Close")), ...links);
  dialog.onclick = () => dialog.close();
  dialog.showModal();
  links[0].focus();
}
