import { errorBox, h } from "./dom.js";

/** @typedef {{insertion: string, label: string, doc: string}} Completion */

const maxCompletions = 8;

/** A text area that grows with its text, completes names, and shows a mistake where it is. */
export class Editor {
  #area;
  #complete;
  #copy = h("div", { className: "copy", ariaHidden: "true" });
  #list = h("div", { className: "completions", role: "listbox", ariaLabel: "Completions", hidden: true });
  #mistake = h("div");
  /** @type {Completion[]} */
  #offered = [];
  #selected = -1;
  /** Whether the last change was a completion that ended in a bracket. */
  #hasOpened = false;

  /**
   * @param {HTMLTextAreaElement} area
   * @param {(before: string) => Promise<Completion[]>} complete lists what may follow some text
   * @param {boolean} enterSubmits whether Enter alone submits the form, as Ctrl-Enter always does
   */
  constructor(area, complete, enterSubmits) {
    this.#area = area;
    this.#complete = complete;
    const box = h("div", { className: "text" });
    area.replaceWith(box, this.#mistake);
    box.append(this.#copy, area, this.#list);
    this.#list.id = `${area.id}-completions`;
    area.setAttribute("aria-controls", this.#list.id);
    area.ariaAutoComplete = "list";
    // Out of habit, a user may type the bracket that a completion has just given.
    area.onbeforeinput = (event) => {
      if (this.#hasOpened && event.data === "(") event.preventDefault();
      this.#hasOpened = false;
    };
    area.oninput = () => {
      this.#clearMistake();
      this.#suggest();
    };
    area.onblur = area.onclick = () => {
      this.#hasOpened = false;
      this.#offer([]);
    };
    area.onkeydown = (event) => {
      if (event.isComposing) return;
      if (this.#steer(event)) {
        event.preventDefault();
      } else if (event.key === "Enter" && (event.ctrlKey || event.metaKey || (enterSubmits && !event.shiftKey))) {
        event.preventDefault();
        area.form?.requestSubmit();
      }
    };
  }

  get text() {
    return this.#area.value;
  }

  set text(text) {
    if (text !== this.text) this.#area.value = text;
    this.#clearMistake();
    this.#offer([]);
  }

  /** @param {import("./api.js").Failure} failure */
  showMistake(failure) {
    const rest = `${this.text.slice(failure.offset)} \n`;
    const word = rest.match(/^[\p{L}\p{N}_]+|^./su)?.[0] ?? "";
    this.#copy.replaceChildren(this.text.slice(0, failure.offset), h("mark", {}, word), rest.slice(word.length));
    this.#mistake.replaceChildren(errorBox(failure));
    this.#area.ariaInvalid = "true";
    this.#area.closest("details")?.setAttribute("open", "");
    this.#area.focus();
    this.#area.setSelectionRange(failure.offset, failure.offset);
  }

  #clearMistake() {
    this.#copy.textContent = `${this.text} \n`;
    this.#mistake.replaceChildren();
    this.#area.ariaInvalid = null;
  }

  /** Returns the text before the word that is being typed, and that word. */
  #typed() {
    const text = this.text.slice(0, this.#area.selectionStart);
    const word = text.slice(-100).match(/[\p{L}\p{N}_]*$/u)?.[0] ?? "";
    return { before: text.slice(0, text.length - word.length), word };
  }

  async #suggest() {
    const { before, word } = this.#typed();
    this.#offer([]);
    const all = word ? await this.#complete(before) : [];
    if (this.#typed().word === word && document.activeElement === this.#area) {
      this.#offer(all.filter((c) => c.label.startsWith(word)).slice(0, maxCompletions));
    }
  }

  /** @param {Completion[]} completions */
  #offer(completions, selected = -1) {
    this.#offered = completions;
    this.#selected = selected;
    this.#list.hidden = completions.length === 0;
    const options = completions.map((completion, i) => {
      const option = h("div", { role: "option", id: `${this.#list.id}-${i}`, ariaSelected: String(i === selected), title: completion.doc });
      option.append(h("code", {}, completion.label), h("small", {}, completion.doc));
      option.onmousedown = (event) => {
        event.preventDefault();
        this.#accept(completion);
      };
      return option;
    });
    this.#list.replaceChildren(...options);
    this.#area.setAttribute("aria-activedescendant", options[selected]?.id ?? "");
  }

  /**
   * Acts on a key that is meant for the list of completions, and reports whether it was one.
   * @param {KeyboardEvent} event
   */
  #steer({ key, shiftKey }) {
    const count = this.#offered.length;
    if (count === 0) return false;
    if (key === "ArrowDown") this.#offer(this.#offered, (this.#selected + 1) % count);
    else if (key === "ArrowUp") this.#offer(this.#offered, (Math.max(this.#selected, 0) + count - 1) % count);
    else if ((key === "Tab" && !shiftKey) || (key === "Enter" && this.#selected >= 0))
      this.#accept(this.#offered[Math.max(this.#selected, 0)]);
    else {
      this.#offer([]);
      return key === "Escape";
    }
    return true;
  }

  /** @param {Completion} completion */
  #accept({ insertion }) {
    // The completion replaces the rest of the word, and its last mark if that is there already.
    const after = this.text.slice(this.#area.selectionEnd);
    const rest = after.match(/^[\p{L}\p{N}_]*/u)?.[0].length ?? 0;
    const end = this.#area.selectionEnd + rest + Number(after[rest] === insertion.at(-1));
    this.#area.setRangeText(insertion, this.#typed().before.length, end, "end");
    this.#hasOpened = insertion.endsWith("(");
    this.#area.dispatchEvent(new Event("change"));
    this.#clearMistake();
    this.#offer([]);
  }
}
