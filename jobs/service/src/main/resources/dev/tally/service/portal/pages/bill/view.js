/** What the Bill tab shows, as its address holds it: all customers, the keys of one, or a key's lines. */
import { counterLink, query } from "../kit/links.js";
import { readRange } from "../range/ranges.js";
import { dimensionsOf, fieldsOf, keyOf } from "../words/templates.js";

/**
 * `by` is the field that names a customer. `find` searches the table, whose `page` counts from 1.
 * @typedef {import("../range/ranges.js").Range
 *   & Record<"by" | "customer" | "key" | "find", string> & {page: number}} View
 */

export const PAGE_ROWS = 50;

/** @param {URLSearchParams} params @param {string} template @returns {View} */
export function readView(params, template) {
  const fields = fieldsOf(template);
  const by = fields.find((field) => field === params.get("by")) ?? fields[0] ?? "";
  const named = params.get("customer") ?? "";
  const isWholeKey = fields.length === (named ? 1 : 0);
  const key = params.get("key") || (isWholeKey ? keyOf(template, { [by]: named }) : "");
  const page = Number(params.get("page"));
  return {
    ...readRange(params),
    by,
    customer: key ? (dimensionsOf(template, key)?.[by] ?? "") : named,
    key,
    find: params.get("find") ?? "",
    page: Number.isSafeInteger(page) && page > 0 ? page : 1,
  };
}

/** Without what goes without saying. @param {View} view */
export function paramsOf({ customer, page, ...rest }) {
  return { ...rest, customer: rest.key ? "" : customer, page: page > 1 ? page : "" };
}

/** Another level of the same bill. @param {string} name @param {View} view @param {Partial<View>} level */
export function billLink(name, view, level) {
  const top = { ...view, customer: "", key: "", find: "", page: 1 };
  return counterLink(name, "bill") + query(paramsOf({ ...top, ...level }));
}

/** @param {string} field @param {string} value @param {string} counter none for all */
export const eraseLink = (field, value = "", counter = "") =>
  `#/erase${query({ field, value, counter })}`;
