/** Which keys are past a rule's thresholds now. */
import { get } from "../service/api.js";
import { compare } from "../words/numbers.js";
import { keyOf } from "../words/templates.js";
import { keyFields } from "./typed-rules.js";

const SHOWN_KEYS = 5;
const FEW_KEYS = 1000;

/** Whether ranking its keys is cheap enough to do unasked. @param {Api.Counter} counter @param {AbortSignal} signal */
export async function hasFewKeys({ name }, signal) {
  return (await get("v1/keys", { counter: name, limit: FEW_KEYS }, signal)).next === null;
}

/**
 * The largest keys that a rule watches, with one more than is shown.
 * @param {Api.Counter} counter @param {Api.AlertRule} rule @param {Api.Bounds} range @param {AbortSignal} signal
 * @returns {Promise<Api.Key[]>}
 */
export async function largestKeys({ name, template }, rule, { fromTime, toTime }, signal) {
  const asked = { counter: name, fromTime, toTime, p: String(rule.p ?? "") };
  const where = Object.entries(rule.where ?? {}).map(([field, is]) => [`dim.${field}`, String(is)]);
  if (!where.length) return (await get("v1/top", { ...asked, limit: SHOWN_KEYS + 1 }, signal)).keys;
  const groups = { groupBy: keyFields(template).join(), top: SHOWN_KEYS + 1 };
  /** @type {Api.Totals} */
  const { rows } = await get(
    "v1/totals",
    { ...asked, ...groups, ...Object.fromEntries(where) },
    signal,
  );
  return rows.flatMap(({ value, ...row }) =>
    value === null ? [] : [{ ...row, value, key: keyOf(template, row.dimensions) }],
  );
}

/** @param {Api.AlertRule} rule @param {Api.Key[]} largest as `largestKeys` gives them */
export function standing({ atLeast }, largest) {
  const past = largest.filter(({ value }) =>
    atLeast.some((threshold) => value !== undefined && compare(value, threshold) >= 0),
  );
  if (!largest.length)
    return { words: "No key that it watches has events in this range.", keys: [] };
  if (!past.length)
    return { words: "No key is at a threshold. The nearest:", keys: largest.slice(0, 1) };
  const count =
    past.length > SHOWN_KEYS
      ? `More than ${SHOWN_KEYS} keys are`
      : `${past.length} ${past.length === 1 ? "key is" : "keys are"}`;
  const words = `${count} at or past a threshold${past.length > SHOWN_KEYS ? ". The largest" : ""}:`;
  return { words, keys: past.slice(0, SHOWN_KEYS) };
}
