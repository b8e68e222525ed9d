// The server's requests and replies. The Go types of the same names describe their fields.

/**
 * @typedef {{goal: string, rules: string, shipped: string, parameters: string, in: string[]}} Enquiry
 * @typedef {{corpus: string, id: string, position: number, nodes?: number[] | null, words?: number[] | null}} Reference
 * @typedef {{gold: string, predicted: string}} Pairing
 * @typedef {Partial<Enquiry & Reference & Pairing & {page: number, format: string, text: string, node: number, class: string}>} Request
 * @typedef {{total: number, page: number, pageSize: number}} Paging
 * @typedef {{title: string, parts: string[], word: string, rules: string, in: string[] | null}} Question
 * @typedef {{title: string, goal: string, rows: number}} Offer
 * @typedef {{Name: string, Notation: string, Documents: number}} Corpus
 * @typedef {{store: string, corpora: Corpus[] | null, topics: string[], formats: string[], shipped: string[]}} Catalogue
 * @typedef {{Name: string, Params: string[] | null, Doc: string, Origin: string}} Predicate
 * @typedef {{text: string, word: number, marked: boolean}} Piece
 * @typedef {{reference: Reference, html: string, sentence: Piece[] | null}} Figure
 * @typedef {{cells: string[], figures: Figure[] | null, bar: number, matches: string, counted: boolean}} Row
 * @typedef {Paging & {heading: string, goal: string, columns: string[], hints: string[] | null, text: string, reading: string,
 *   barColumn: number, hasSites: boolean, rows: Row[] | null}} Table
 * @typedef {{figure: Figure, meaning: string, fields: string[][] | null, previous: Reference | null, next: Reference | null}} Version
 * @typedef {{Low: number, High: number}} Bounds
 * @typedef {{reference: Reference, text: string, measure: string, score: Bounds, errors: string[][] | null}} Scored
 * @typedef {{name: string, errors: number, pairs: number}} ErrorClass
 * @typedef {Paging & {measure: string, counted: string, score: Bounds, interval: Bounds, pairs: number, illFormed: number,
 *   classes: ErrorClass[] | null, rows: Scored[] | null}} Comparison
 * @typedef {{Number: number, IsBox: boolean}} Part
 * @typedef {{Gold: string, Predicted: string, Unmatched: string[] | null, GoldPart: Part, PredictedPart: Part}} Line
 * @typedef {Scored & {gold: Version, predicted: Version, diff: Line[] | null}} Pair
 * @typedef {{reference: Reference, words: string, verdict: string, features: string[][] | null}} Candidate
 * @typedef {{figures: Figure[], reason: string, candidates: Candidate[] | null}} Site
 * @typedef {{catalogue: Catalogue, predicates: Predicate[], answer: Table[], why: string, document: Version, offers: Offer[] | null,
 *   questions: Question[] | null, pairings: Pairing[] | null, comparison: Comparison, pair: Pair, site: Site}} Replies
 */

/** A request that failed. If `field` is not empty, the mistake is at `offset` in that text. */
export class Failure extends Error {
  /** @param {{message: string, remedy?: string, field?: string, offset?: number}} told */
  constructor({ message, remedy, field = "", offset = 0 }) {
    super(remedy ? `${message}\n${remedy}` : message);
    this.field = field;
    this.offset = offset;
  }
}

/**
 * Returns the server's secret, which comes in the address that graft serve prints. It moves from there to the
 * browser's storage, so that an address can be shared without it. Unlike cookies, that storage is private to a port.
 */
function takeToken() {
  const given = new URLSearchParams(location.search).get("token");
  // Behind a proxy, several servers may share a port.
  const key = `token ${location.pathname}`;
  try {
    if (given === null) return localStorage.getItem(key);
    localStorage.setItem(key, given);
    history.replaceState(null, "", location.pathname + location.hash);
  } catch {
    // The browser allows no storage, so the secret stays in the address.
  }
  return given;
}

const token = takeToken();

let pending = new AbortController();

/** Stops every request for the current view, and so its query. */
export function stopAll() {
  pending.abort();
  pending = new AbortController();
}

/** @param {unknown} error */
export const wasStopped = (error) => error instanceof DOMException && error.name === "AbortError";

/**
 * @param {string} action
 * @param {Request} request
 * @param {AbortSignal | null} signal
 */
async function post(action, request, signal) {
  const headers = { Authorization: `Bearer ${encodeURIComponent(token ?? "")}` };
  const response = await fetch(`api/${action}`, { method: "POST", headers, body: JSON.stringify(request), signal }).catch((error) => {
    throw wasStopped(error) ? error : new Failure({ message: "graft does not answer. Is graft serve still running?" });
  });
  if (response.ok) return response;
  // A proxy, or the server's guard, refuses in plain text.
  const isJSON = response.headers.get("Content-Type") === "application/json";
  throw new Failure(isJSON ? await response.json() : { message: (await response.text()).slice(0, 500) });
}

/**
 * @template {keyof Replies} Action
 * @param {Action} action
 * @param {Request} request
 * @param {AbortSignal | null} signal is null for a request that outlasts the view
 * @returns {Promise<Replies[Action]>}
 */
export const ask = async (action, request = {}, signal = pending.signal) => (await post(action, request, signal)).json();

/**
 * @param {Request} request
 * @param {AbortSignal} signal
 */
export const download = async (request, signal) => (await post("download", request, signal)).blob();
