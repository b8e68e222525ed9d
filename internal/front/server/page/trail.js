// What each step of the browser's history showed, so that Back returns to the very place.

/** @typedef {{content: Node[], scroll: number}} Visit */

const visitsKept = 20;

/** @type {Map<number, Visit>} */
const visits = new Map();

/** The step whose content is on the page, or 0. */
let shown = 0;

history.scrollRestoration = "manual";

// A reload loses the content, but the history keeps the place.
addEventListener("beforeunload", () => history.replaceState({ ...history.state, scroll: scrollY }, ""));

/**
 * Keeps what is on the page, and returns what is known of the step that the browser has moved to.
 * @param {HTMLElement} results
 * @returns {Partial<Visit>}
 */
export function leave(results) {
  if (shown) visits.set(shown, { content: [...results.childNodes], scroll: scrollY });
  if (visits.size > visitsKept) visits.delete([...visits.keys()][0]);
  const { step = Math.random(), scroll } = history.state ?? {};
  history.replaceState({ step }, "");
  // To search for what is shown already is to ask for it afresh.
  if (step === shown) visits.delete(step);
  shown = 0;
  return visits.get(step) ?? { scroll };
}

/** Notes that the page now has the content of the current step. */
export function arrive() {
  shown = history.state.step;
}
