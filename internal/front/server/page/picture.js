// What can be done with a picture: zooming, saving, and scrolling to its match.

import { errorBox, h, saveFile } from "./dom.js";

/** A picture shrinks to fit the page, but by itself no further than this, which leaves its type at 12 pixels. */
const leastScale = 12 / 13;
const zoomStep = 1.25;
/** Browsers refuse a canvas that has a longer side. */
const longestCanvas = 16_000;

/**
 * Sizes a picture, and returns its buttons.
 * @param {SVGSVGElement} picture
 * @param {string} name for its file
 */
export function pictureTools(picture, name) {
  const { width } = picture.viewBox.baseVal;
  picture.style.minWidth = `${width * leastScale}px`;
  const file = name.replace(/[^\p{L}\p{N}]+/gu, "-");
  const tools = h("span", { className: "tools" });
  const add = (/** @type {string} */ text, /** @type {string} */ title, /** @type {() => void} */ onclick) =>
    tools.append(h("button", { title, ariaLabel: title, onclick }, text));
  add("−", "Zoom out", () => resize(picture, picture.clientWidth / zoomStep));
  add("+", "Zoom in", () => resize(picture, picture.clientWidth * zoomStep));
  add("Fit", "Fit the picture to the page", () => resize(picture, Math.min(width, picture.parentElement?.clientWidth ?? width)));
  add("SVG", "Save as SVG", () => saveFile(imageOf(picture), `${file}.svg`));
  add("PNG", "Save as PNG", () =>
    pixelsOf(picture).then(
      (png) => saveFile(png, `${file}.png`),
      (error) => tools.after(errorBox(error)),
    ),
  );
  return tools;
}

/**
 * Sets a picture's width, and keeps what is in the middle of its frame there.
 * @param {SVGSVGElement} picture
 * @param {number} width
 */
function resize(picture, width) {
  const frame = /** @type {HTMLElement} */ (picture.parentElement);
  const middle = (frame.scrollLeft + frame.clientWidth / 2) / picture.clientWidth;
  Object.assign(picture.style, { width: `${width}px`, minWidth: "0", maxWidth: "none" });
  frame.scrollLeft = middle * width - frame.clientWidth / 2;
}

/**
 * Returns a picture as a file of its own, with its marks and at its full size.
 * @param {SVGSVGElement} picture
 */
function imageOf(picture) {
  const copy = /** @type {SVGSVGElement} */ (picture.cloneNode(true));
  copy.setAttribute("style", "background: #fff");
  return new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" });
}

/**
 * Returns a picture as PNG, at twice its size so that it is sharp in print.
 * @param {SVGSVGElement} picture
 */
async function pixelsOf(picture) {
  const { width, height } = picture.viewBox.baseVal;
  const scale = Math.min(2, longestCanvas / Math.max(width, height));
  const image = h("img", { src: URL.createObjectURL(imageOf(picture)) });
  await image.decode();
  const canvas = new OffscreenCanvas(width * scale, height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}

/**
 * Scrolls each picture that is wider than the page to its match.
 * @param {HTMLElement} container
 */
export function revealMatches(container) {
  for (const frame of container.querySelectorAll(".frame")) {
    const { left, right, width } = frame.getBoundingClientRect();
    const match = matchIn(frame)?.getBoundingClientRect();
    if (match && match.right > right) frame.scrollLeft = match.left - left - Math.max(width - match.width, 0) / 2;
  }
}

/**
 * Returns the chosen part of a picture, or its first lit or differing one, or else the label of the word that is nearest to the marked one.
 * @param {Element} frame
 */
function matchIn(frame) {
  const part = frame.querySelector(".chosen") ?? frame.querySelector('[style*="mix-blend-mode"], .differs');
  const words = [...(frame.parentElement?.querySelectorAll("figcaption span") ?? [])];
  const marked = words.findIndex((word) => word.closest("mark"));
  if (part || marked < 0) return part;
  const labels = [...frame.querySelectorAll("text:not([data-node] *)")];
  // A word that comes several times in the sentence has as many labels, in the same order.
  for (const word of [...words.slice(marked), ...words.slice(0, marked).reverse()]) {
    const alike = words.filter((other) => other.textContent === word.textContent);
    const written = labels.filter((label) => label.textContent?.split(" ").includes(word.textContent ?? ""));
    if (written.length === alike.length) return written[alike.indexOf(word)];
  }
  return null;
}
