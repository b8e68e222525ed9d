import { download, wasStopped } from "./api.js";
import { byId, errorBox, h, saveFile } from "./dom.js";

/** @import {Enquiry} from "./api.js" */

/** @type {Record<string, string>} The formats whose files have another extension than their name. */
const extensions = { table: "txt", bars: "txt", concordance: "txt", markdown: "md", latex: "tex" };

/**
 * @param {Enquiry} enquiry
 * @param {string[]} formats
 */
export function downloadMenu(enquiry, formats) {
  const close = () => {
    menu.open = false;
    summary.focus();
  };
  const choice = (/** @type {string} */ format) => {
    const button = h("button", {}, format === "xlsx" ? "xlsx (Excel)" : format);
    button.onclick = () => {
      close();
      save(enquiry, format);
    };
    return button;
  };
  const summary = h("summary", {}, "Download");
  const sheetFirst = formats.toSorted((a, b) => Number(b === "xlsx") - Number(a === "xlsx"));
  const menu = h("details", { className: "download" }, summary, h("div", {}, ...sheetFirst.map(choice)));
  menu.onkeydown = ({ key }) => void (key === "Escape" && close());
  return menu;
}

/**
 * Downloads a whole answer. Its notice lies outside the results, so it goes on while the user moves to other views.
 * @param {Enquiry} enquiry
 * @param {string} format
 */
async function save(enquiry, format) {
  const name = `graft.${extensions[format] ?? format}`;
  const controller = new AbortController();
  const notice = h("div", { className: "actions" }, `Preparing ${name}…`, h("button", { onclick: () => controller.abort() }, "Cancel"));
  byId("downloads", HTMLDivElement).append(notice);
  try {
    saveFile(await download({ ...enquiry, format }, controller.signal), name);
    notice.remove();
  } catch (error) {
    if (wasStopped(error)) notice.remove();
    else notice.replaceChildren(`${name} was not saved.`, h("button", { onclick: () => notice.remove() }, "Close"), errorBox(error));
  }
}
