import { addressOf, currentView } from "./address.js";
import { h } from "./dom.js";
import { showOffers } from "./offers.js";
import { pictureTools } from "./picture.js";

/** @import {Figure, Piece} from "./api.js" */

/**
 * Shows a marked sentence and its picture. The name leads to the document, and each word and node offers queries.
 * @param {Figure} figure
 */
export function figureView({ html, reference, sentence }) {
  // This is the only markup that comes from the server, which has escaped the corpus's text in it.
  // Each figure numbers its drawing from 0, so the ids would clash.
  const view = h("div", { className: "figure", innerHTML: html });
  for (const element of view.querySelectorAll("[id]")) element.removeAttribute("id");
  const { corpus, id, position } = reference;
  const scope = corpus ? [corpus] : currentView().in;

  const name = corpus ? h("a", { href: addressOf({ ...reference, in: currentView().in }) }, `${corpus}:${id}`) : "";
  view.querySelector("figcaption")?.replaceChildren(...sentenceView(sentence ?? []), h("small", {}, name));
  makeButtons([...view.querySelectorAll("figcaption span")], (text) => showOffers(text, { text, in: scope }));

  const picture = view.querySelector("svg");
  if (!picture) return view;
  picture.role = "group";
  picture.parentElement?.classList.add("frame");
  view.prepend(pictureTools(picture, corpus ? `${corpus} ${id}` : "meaning"));
  makeButtons([...picture.querySelectorAll("[data-node]")], (label, card) => {
    // A meaning that is in no document has no stored nodes, so its labels are looked up as words are.
    const subject = corpus ? { position, node: Number(card.getAttribute("data-node")) } : { text: label };
    showOffers(label, { ...subject, in: scope });
  });
  return view;
}

/**
 * Puts each word in a span, and each run of marked pieces in a mark.
 * @param {Piece[]} sentence
 */
function sentenceView(sentence) {
  /** @type {(HTMLElement | string)[]} */
  const parts = [];
  let mark = h("mark");
  sentence.forEach(({ text, word, marked }, i) => {
    const span = h("span", {}, text);
    span.dataset.word = String(word);
    const part = word >= 0 ? span : text;
    if (marked && !sentence[i - 1]?.marked) {
      mark = h("mark");
      parts.push(mark);
    }
    if (marked) mark.append(part);
    else parts.push(part);
  });
  return parts;
}

/**
 * Lets the words of a sentence, or the cards of a picture, be clicked. Tab stops once among them, and the arrow keys move.
 * @param {Element[]} elements
 * @param {(label: string, element: Element) => void} act
 */
function makeButtons(elements, act) {
  const buttons = /** @type {HTMLElement[]} */ (elements);
  buttons.forEach((button, i) => {
    const label = (button.querySelector("text") ?? button).textContent ?? "";
    button.role = "button";
    button.ariaLabel = label;
    button.tabIndex = i === 0 ? 0 : -1;
    button.onclick = () => act(label, button);
    button.onkeydown = (event) => {
      if (event.altKey || event.metaKey) return;
      if (event.key === "Enter" || event.key === " ") act(label, button);
      else if (event.key === "ArrowRight") buttons[i + 1]?.focus();
      else if (event.key === "ArrowLeft") buttons[i - 1]?.focus();
      else return;
      event.preventDefault();
    };
  });
}
