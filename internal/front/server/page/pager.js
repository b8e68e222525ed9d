import { counted, h, numeral, stepButton } from "./dom.js";

/**
 * Says which part of a list is shown, with buttons to the other pages.
 * @param {import("./api.js").Paging} paging
 * @param {string} noun what the list has
 * @param {(page: number) => void} turnTo
 */
export function pager({ total, page, pageSize }, noun, turnTo) {
  const all = counted(total, noun);
  if (total <= pageSize) return h("div", { className: "actions" }, h("span", { className: "count" }, all));
  const first = page * pageSize;
  const end = Math.min(first + pageSize, total);
  return h(
    "div",
    { className: "actions" },
    h("span", { className: "count" }, `${numeral(first + 1)}–${numeral(end)} of ${all}`),
    stepButton("Previous", page > 0 ? () => turnTo(page - 1) : null),
    stepButton("Next", end < total ? () => turnTo(page + 1) : null),
  );
}
