// The form: the choice of corpora, the box for words or a query, and the rules.

import { ask } from "./api.js";
import { byId, h, numeral } from "./dom.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";

/** @import {Catalogue, Enquiry, Failure, Predicate} from "./api.js" */

export const form = byId("ask", HTMLFormElement);
const corpora = byId("corpora", HTMLFieldSetElement);
const shipped = byId("shipped", HTMLSelectElement);
const parameters = byId("parameters", HTMLInputElement);
const goal = new Editor(byId("goal", HTMLTextAreaElement), completions, true);
const rules = new Editor(byId("rules", HTMLTextAreaElement), completions, false);
const goalDraft = new Draft(byId("goal", HTMLTextAreaElement));
const rulesDraft = new Draft(byId("rules", HTMLTextAreaElement));

const boxes = () => [...corpora.querySelectorAll("input")];
const shippedNames = () => [...shipped.options].map((option) => option.value).filter(Boolean);

/** What the rules that last compiled let a goal use, and the rules that were last tried. */
const known = { predicates: Promise.resolve(/** @type {Predicate[]} */ ([])), key: "" };

/** @param {string} before the text before the word to complete */
async function completions(before) {
  const line = before.slice(before.lastIndexOf("\n") + 1).replace(/"(\\.|[^"\\])*"/g, "");
  if (/\.use\s+$/.test(line)) return shippedNames().map((name) => ({ insertion: `${name}.`, label: name, doc: "" }));
  if (/["%.]$|["%]/.test(line)) return [];
  // The rule that is being typed is not finished, so it is left out.
  const finished = { rules: rules.text.slice(0, rules.text.search(/\.(?!.*\.(\s|$))(\s|$)/s) + 1), shipped: shipped.value };
  if (known.key !== JSON.stringify(finished)) {
    const earlier = known.predicates;
    known.key = JSON.stringify(finished);
    known.predicates = ask("predicates", finished, null).catch(() => {
      return earlier.then((all) => (all.length > 0 ? all : ask("predicates", {}, null).catch(() => [])));
    });
  }
  const rank = (/** @type {Predicate} */ p) => Number(p.Origin === "built-in");
  return (await known.predicates)
    .toSorted((a, b) => rank(a) - rank(b))
    .map((p) => ({ insertion: `${p.Name}(`, label: `${p.Name}(${p.Params?.join(", ") ?? ""})`, doc: p.Doc }));
}

/**
 * Lists the corpora. A name chooses its corpus alone, and a tick adds it to the others or takes it away.
 * @param {Catalogue} catalogue
 */
export function buildForm(catalogue) {
  const choose = (/** @type {string[]} */ names) => {
    tick(names);
    form.requestSubmit();
  };
  for (const { Name: name, Notation: notation, Documents: documents } of catalogue.corpora ?? []) {
    const box = h("input", { type: "checkbox", value: name, ariaLabel: name, onchange: () => form.requestSubmit() });
    const only = h("button", { type: "button", title: `Only ${name}`, ariaLabel: `Only ${name}`, onclick: () => choose([name]) }, name);
    only.append(h("small", {}, ` ${numeral(documents)} ${notation}`));
    corpora.append(h("span", { className: "chip" }, box, only));
  }
  if (boxes().length > 1)
    corpora.append(h("span", { className: "chip" }, h("button", { type: "button", onclick: () => choose([]) }, "All")));
  shipped.append(...catalogue.shipped.map((name) => new Option(name)));
}

/** @param {string[]} names empty for all */
function tick(names) {
  for (const box of boxes()) box.checked = names.length === 0 || names.includes(box.value);
}

/**
 * Returns what the form asks, or null if it has no corpus to ask.
 * @returns {Enquiry | null}
 */
export function takeEnquiry() {
  const chosen = boxes().filter((box) => box.checked);
  if (chosen.length === 0 && boxes().length > 0) return null;
  goalDraft.clear();
  rulesDraft.clear();
  const names = chosen.length === boxes().length ? [] : chosen.map((box) => box.value);
  return { goal: goal.text, rules: rules.text, shipped: shipped.value, parameters: parameters.value, in: names };
}

/** @param {Enquiry} enquiry */
export function fillForm(enquiry) {
  goal.text = goalDraft.over(enquiry.goal, (text) => text);
  // Rules take long to write, so they stay even under those of a question.
  rules.text = rulesDraft.over(enquiry.rules, (text, typed) => (typed.includes(text) ? typed : `${text.trimEnd()}\n\n${typed}`));
  shipped.value = enquiry.shipped;
  parameters.value = enquiry.parameters;
  byId("rules-box", HTMLDetailsElement).open = rules.text !== enquiry.rules || Boolean(enquiry.rules && !enquiry.shipped);
  byId("rules-name", HTMLElement).textContent = enquiry.shipped;
  tick(enquiry.in);
}

/** @param {Failure} failure */
export function showMistake(failure) {
  (failure.field === "goal" ? goal : rules).showMistake(failure);
}
