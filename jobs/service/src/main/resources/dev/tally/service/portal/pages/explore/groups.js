/** Groups of a counter's keys, and the views that lead on from one. */
import { escaped, fieldsOf, keyOf } from "../words/templates.js";

/** @import { Filter, View } from "./view.js" */

/**
 * A group's id is its values as a key spells them, so that it fits in a link. This one stands for
 * all groups together.
 */
export const TOGETHER = "*";

/** @param {string[]} values */
export const groupId = (values) => values.map(escaped).join(":").replaceAll("*", "%2A");

/** @param {string} id */
export function valuesOf(id) {
  return id.split(":").map((part) => part.replace(/%(25|3A|2A)/g, decodeURIComponent));
}

/** @param {Api.TotalsRow} row @param {string[]} groupBy */
export function idOfRow({ dimensions }, groupBy) {
  return groupBy.length ? groupId(groupBy.map((field) => dimensions[field] ?? "")) : TOGETHER;
}

/** @param {string} id */
export const groupName = (id) => (id === TOGETHER ? "All together" : valuesOf(id).join(" · "));

/** The view's filter, narrowed to the values of these groups. @param {View} view @param {string[]} ids @returns {Filter} */
export function narrowed({ filter, groupBy }, ids) {
  const within = new Map(filter);
  groupBy.forEach((field, index) => {
    within.set(field, [...new Set(ids.map((id) => valuesOf(id)[index] ?? ""))]);
  });
  return within;
}

/** The first field that the filter leaves more than one value for, if any. @param {string[]} fields @param {Filter} filter */
export const nextGrouping = (fields, filter) =>
  fields.filter((field) => filter.get(field)?.length !== 1).slice(0, 1);

/** One group alone, by the next field. @param {View} view @param {string} template @param {string} id @returns {View} */
export function drilled(view, template, id) {
  const filter = narrowed(view, [id]);
  const groupBy = nextGrouping(fieldsOf(template), filter);
  return { ...view, filter, groupBy, compare: [], top: 0 };
}

/** The one key that a filter leaves, or null if it leaves several. @param {string} template @param {Filter} filter */
export function onlyKey(template, filter) {
  if (nextGrouping(fieldsOf(template), filter).length) return null;
  const pairs = [...filter].map(([field, [value = ""]]) => [field, value]);
  return keyOf(template, Object.fromEntries(pairs));
}

/**
 * Adds a field or takes it out. They stay in the template's order, which the service reads fastest.
 * @param {string[]} fields @param {string[]} groupBy @param {string} field
 */
export function regrouped(fields, groupBy, field) {
  const next = fields.filter((one) => groupBy.includes(one) !== (one === field));
  // The service takes a field with a comma in its name only by itself.
  return next.length > 1 && next.some((one) => one.includes(",")) ? [field] : next;
}

/** Adds a value or takes it out. @param {Filter} filter @param {string} field @param {string} value @returns {Filter} */
export function refiltered(filter, field, value) {
  const next = new Map(filter).set(field, flipped(filter.get(field) ?? [], value));
  return new Map([...next].filter(([, values]) => values.length));
}

/** @param {string[]} list @param {string} member */
export const flipped = (list, member) =>
  list.includes(member) ? list.filter((one) => one !== member) : [...list, member];

/**
 * Gives each group a slot of the chart. One that had a slot keeps it, so that no line takes on
 * another's colour when ranks change.
 * @param {string[]} ids @param {Map<string, number>} before
 */
export function slotted(ids, before) {
  const taken = new Set(ids.map((id) => before.get(id)));
  const free = [...ids.keys()].filter((slot) => !taken.has(slot));
  return new Map(ids.map((id) => [id, before.get(id) ?? free.shift() ?? 0]));
}
