/** Why a rule could be silent although a key is past its threshold. */
import { freshness } from "../words/freshness.js";
import { now } from "../words/times.js";
import { ruleList } from "./typed-rules.js";

const OF_A_COUNTER = new Map([
  ["paused", "is paused, so its rules do not fire"],
  ["pending", "has a change that is not in force yet"],
  ["backfilling", "is still counting past events, so its values may be too low to fire"],
  ["invalid", "has a change that was refused, so its rules may not be in force"],
]);

/** @param {Api.Counter} counter */
export const hasRules = ({ alerts }) => ruleList(alerts).length > 0;

/** @param {Api.Status | null | undefined} status @param {number} current */
function ofTheJob(status, current) {
  if (status === undefined) return [];
  if (status === null) return ["Tally does not answer, so new alerts cannot be shown."];
  const lost = "A burst that is over before its events are counted fires nothing.";
  if (status.state !== "running")
    return [`Counting has ${status.state}, so rules are not being judged. ${lost}`];
  if (freshness({ fromTime: 0, toTime: Infinity }, "active", status, current)?.tone === "warning")
    return [`Counting is behind, so alerts come late. ${lost}`];
  return status.warnings.length ? ["The status has warnings, so alerts may be missing."] : [];
}

/**
 * A sentence for each.
 * @param {Api.Status | null | undefined} status as `followPipeline` gives it @param {Api.Counter[]} counters
 */
export function blindSpots(status, counters, current = now()) {
  const watched = counters.filter(hasRules);
  const states = watched.flatMap(({ name, status }) =>
    OF_A_COUNTER.has(status) ? [`${name} ${OF_A_COUNTER.get(status)}.`] : [],
  );
  return [...(watched.length ? ofTheJob(status, current) : []), ...states];
}
