/** What the list says about a counter, all of which its search finds. */
import { measureOf } from "../words/aggregations.js";
import { filterOf } from "../words/conditions.js";
import { plural } from "../words/numbers.js";
import { moment } from "../words/times.js";

/** @param {Api.Counter} counter @returns {string[]} */
export function traitsOf({ itemized, closedBefore, alerts }) {
  const rules = Array.isArray(alerts) ? alerts.length : 0;
  return [
    itemized && "itemized",
    closedBefore && `closed before ${moment(closedBefore).replace(", 00:00", "")}`,
    rules && plural(rules, "alert rule"),
  ].flatMap((trait) => trait || []);
}

/** @param {Api.Counter} counter @param {string} search */
export function matches(counter, search) {
  const { name, template, description, status } = counter;
  const words = [measureOf(counter), filterOf(counter), ...traitsOf(counter)];
  const text = [name, template, description, status, ...words].join(" ").toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}
