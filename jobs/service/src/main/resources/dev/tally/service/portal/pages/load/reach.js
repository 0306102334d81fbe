/** The counters that a file's events can reach. */
import { stringify } from "../service/json.js";

/**
 * @param {Api.Counter[]} counters
 * @param {Pick<import("./choices.js").Choices, "type" | "counter">} choices
 * @param {Api.FileChecked | null} checked tells the types of rows that name their own
 */
export function reached(counters, choices, checked) {
  if (choices.counter) return counters.filter(({ name }) => name === choices.counter);
  const type = choices.type.trim().normalize();
  if (type) return counters.filter(({ eventType }) => eventType?.normalize() === type);
  if (!checked) return [];
  const named = new Set(checked.counters.map(({ name }) => name));
  /** @type {Set<string | null>} */
  const types = new Set(checked.unmatched.map((each) => each.type));
  for (const { name, eventType } of counters) if (named.has(name)) types.add(eventType);
  if (checked.reasons.some(({ code }) => code === "unknown_counter")) types.add(null);
  return counters.filter(({ name, eventType }) => named.has(name) || types.has(eventType));
}

/**
 * Differs if a check might. The service may not know a pending counter yet.
 * @param {Api.Counter[]} counters
 */
export function fingerprint(counters) {
  return stringify(
    counters.map(({ status, backfillProgress, countingSince, warnings, ...definition }) => [
      definition,
      status === "pending",
    ]),
  );
}
