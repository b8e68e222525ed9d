// The server's requests and replies. The Go types of the same names describe their fields.

/**
 * @typedef {{goal: string, rules: string, shipped: string, in: string[]}} Enquiry
 * @typedef {Partial<Enquiry> & {page?: number, format?: string, corpus?: string, id?: string}} Request
 * @typedef {{topic?: string, title: string, goal: string, rules?: string}} Question
 * @typedef {{Name: string, Notation: string, Documents: number}} Corpus
 * @typedef {{store: string, corpora: Corpus[] | null, questions: Question[], formats: string[], shipped: string[]}} Catalogue
 * @typedef {{Name: string, Params: string[] | null, Doc: string, Origin: string}} Predicate
 * @typedef {{label: string, offers: Question[]}} PictureNode
 * @typedef {{html: string, corpus: string, id: string, nodes: PictureNode[] | null}} Figure
 * @typedef {{cells: string[], figures: Figure[] | null, bar: number, matches: string, counted: boolean}} Row
 * @typedef {{heading: string, goal: string, columns: string[], hints: string[] | null, total: number, page: number,
 *   pageSize: number, barColumn: number, rows: Row[] | null}} Table
 * @typedef {{figure: Figure, meaning: string, fields: string[][] | null}} Version
 * @typedef {{catalogue: Catalogue, predicates: Predicate[], answer: Table[], why: string, document: Version[]}} Replies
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
  try {
    if (given === null) return localStorage.getItem("token");
    localStorage.setItem("token", given);
    history.replaceState(null, "", location.pathname + location.hash);
  } catch {
    // The browser allows no storage, so the secret stays in the address.
  }
  return given;
}

const token = takeToken();

let pending = new AbortController();

/** Stops every request that is under way, and so its query. */
export function stopAll() {
  pending.abort();
  pending = new AbortController();
}

/** @param {unknown} error */
export const wasStopped = (error) => error instanceof DOMException && error.name === "AbortError";

/**
 * @param {string} action
 * @param {Request} request
 */
async function post(action, request) {
  const headers = { Authorization: `Bearer ${encodeURIComponent(token ?? "")}` };
  const options = { method: "POST", headers, body: JSON.stringify(request), signal: pending.signal };
  const response = await fetch(`api/${action}`, options).catch((error) => {
    throw wasStopped(error) ? error : new Failure({ message: "graft does not answer. Is graft serve still running?" });
  });
  if (!response.ok) throw new Failure(await response.json());
  return response;
}

/**
 * @template {keyof Replies} Action
 * @param {Action} action
 * @param {Request} request
 * @returns {Promise<Replies[Action]>}
 */
export const ask = async (action, request = {}) => (await post(action, request)).json();

/** @param {Request} request */
export const download = async (request) => (await post("download", request)).blob();
