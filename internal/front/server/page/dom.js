/**
 * Makes an element. Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Returns an element of index.html.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page lacks #${id}`);
  return element;
}

/** @param {unknown} error */
export function errorBox(error) {
  return h("p", { className: "error", role: "alert" }, error instanceof Error ? error.message : String(error));
}

/**
 * Lists names with their values.
 * @param {string[][]} pairs
 */
export function definitions(pairs) {
  return h("dl", {}, ...pairs.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", { dir: "auto" }, value))));
}

/**
 * Makes a cell of a table with a bar in it, which leads somewhere.
 * @param {number} length from 0 to 1
 * @param {HTMLElement} target the link or button
 */
export function barCell(length, target) {
  const bar = h("span", { className: "bar" });
  bar.style.width = length > 0 ? `max(2px, ${100 * length}%)` : "0";
  target.append(bar);
  return h("td", { className: "bars" }, target);
}

/**
 * Makes a table, which scrolls if it is too wide.
 * @param {(string | HTMLElement)[]} columns
 * @param {HTMLElement[]} rows
 */
export function grid(columns, rows) {
  const head = h("tr", {}, ...columns.map((column) => (typeof column === "string" ? h("th", {}, column) : column)));
  return h("div", { className: "scroll" }, h("table", {}, h("thead", {}, head), h("tbody", {}, ...rows)));
}

/**
 * Makes a button that keeps the keyboard's focus from one view to the next. It is dimmed if it has nothing to do.
 * @param {string} name
 * @param {(() => void) | null} act
 */
export const stepButton = (name, act) => h("button", { name, ariaDisabled: String(!act), onclick: act }, name);

/**
 * Hands a file to the browser to save.
 * @param {Blob} contents
 * @param {string} name
 */
export function saveFile(contents, name) {
  const href = URL.createObjectURL(contents);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {number} n
 * @param {string} noun
 */
export const counted = (n, noun) => `${numeral(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @param {number} n */
export const numeral = (n) => n.toLocaleString("en");
