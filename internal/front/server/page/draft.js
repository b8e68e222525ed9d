/** What has been typed in a box and not yet searched. It outlasts a change of view, and a reload. */
export class Draft {
  #key;
  /** @type {{text: string, base: string} | null} The text, and the view's text over which it was typed. */
  #typed = null;
  #base = "";

  /** @param {HTMLTextAreaElement} area */
  constructor(area) {
    this.#key = `draft ${location.pathname} ${area.id}`;
    try {
      this.#typed = JSON.parse(sessionStorage.getItem(this.#key) ?? "null");
    } catch {
      // The browser allows no storage, so drafts last only until a reload.
    }
    const keep = () => this.#store(area.value === this.#base ? null : { text: area.value, base: this.#base });
    area.addEventListener("input", keep);
    area.addEventListener("change", keep);
  }

  /**
   * Returns what the box should hold in a view that has some text of its own.
   * @param {string} text
   * @param {(text: string, typed: string) => string} merge settles it if the draft was typed over another text
   */
  over(text, merge) {
    this.#base = text;
    if (!this.#typed) return text;
    return this.#typed.base === text ? this.#typed.text : merge(text, this.#typed.text);
  }

  /** Forgets the draft, once the address holds it. */
  clear() {
    this.#store(null);
  }

  /** @param {{text: string, base: string} | null} typed */
  #store(typed) {
    this.#typed = typed;
    try {
      sessionStorage.setItem(this.#key, JSON.stringify(typed));
    } catch {
      // As above.
    }
  }
}
