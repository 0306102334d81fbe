/** What can become of an event, in words. */
import { filterOf } from "../words/conditions.js";
import { localZone, moment } from "../words/times.js";

/** @type {[Api.Outcome, string][]} */
export const OUTCOMES = [
  ["counted", "Counted"],
  ["filtered", "Filtered out"],
  ["repeated", "Repeated"],
  ["rejected", "Rejected"],
];

/** @param {Api.Counter | undefined} counter */
function filteredMeaning(counter) {
  if (!counter)
    return "Of the counter's type, but turned away by its filter. Edit the filter if they should count.";
  const filter = filterOf(counter);
  return filter
    ? `Turned away by the filter, which takes only events where ${filter}. Edit it if they should count.`
    : "It has no filter now.";
}

/**
 * What an outcome means, and what to do about it.
 * @param {Api.Outcome} outcome @param {Api.Counter} [counter] none for counters in general
 */
export function meaningOf(outcome, counter) {
  return {
    counted:
      "In the totals, at each event's own time. If you miss one, widen the range. A correction that was applied counts as one too.",
    filtered: filteredMeaning(counter),
    repeated:
      "Dropped, since an event with the same source and id had already counted. If they are different events, give each its own id.",
    rejected: "Could not be used. The causes are below: mend the events, and send them again.",
  }[outcome];
}

/** What a counter's status means for its numbers, or nothing. @param {Api.Counter} counter */
export function statusInWords({ status, countingSince }) {
  if (status === "invalid")
    return countingSince
      ? "Its latest definition was refused, so it counts by the last valid one."
      : "Its definition was refused, so it counts nothing.";
  return {
    active: "",
    paused: "Events that arrive while it is paused are skipped, and are in none of these numbers.",
    pending: "The job has yet to take up its latest change.",
    backfilling: "It is still reading past events, so these numbers will grow.",
  }[status];
}

/**
 * Which events the numbers cover.
 * @param {number | null} since when the job last started @param {Api.Counter} [counter]
 */
export function sinceInWords(since, counter, zone = localZone()) {
  if (since === null) return "The job has not reported yet.";
  const created = counter?.countingSince ?? 0;
  const start =
    created > since
      ? `this counter was created, on ${moment(created, zone)}`
      : `the job last started, on ${moment(since, zone)}`;
  return `Events handled since ${start}. These are not all-time totals: they begin at 0 with each start of the job, and are approximate after it has recovered from a failure.`;
}

/** A name may be that of a member of every object. @param {Api.Activity} activity @param {string} name */
export const outcomesOf = ({ counters }, name) =>
  Object.hasOwn(counters, name) ? counters[name] : undefined;
