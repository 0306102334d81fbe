/** A range of time as a user picks it, and the bounds that ask the service for it. */
import {
  DAY,
  END_OF_TIME,
  HOUR,
  isZone,
  localText,
  localZone,
  now,
  wallClock,
} from "../words/times.js";

/**
 * An empty `range` is yet to be chosen. `from` and `to` belong to the range `custom`, and are on
 * the clock of `zone`.
 * @typedef {Record<"range" | "from" | "to" | "zone", string>} Range
 */

/** @param {Date} wall @param {number} days */
const dayAfter = (wall, days) => new Date(+wall + days * DAY * 1000).toISOString().slice(0, 10);

/** @param {Date} wall @param {number} months */
const monthAfter = (wall, months) =>
  dayAfter(new Date(Date.UTC(wall.getUTCFullYear(), wall.getUTCMonth() + months)), 0);

/** @param {Date} wall @param {number} weeks */
const weekAfter = (wall, weeks) => dayAfter(wall, 7 * weeks - ((wall.getUTCDay() + 6) % 7));

/** @param {Date} wall @param {number} years */
const yearAfter = (wall, years) => `${wall.getUTCFullYear() + years}-01-01`;

/** @param {(wall: Date, steps: number) => string} after @returns {(wall: Date) => Api.Bounds} */
const previous = (after) => (wall) => ({ fromTime: after(wall, -1), toTime: after(wall, 0) });

/** @type {Map<string, {label: string, bounds: (wall: Date) => Api.Bounds}>} */
export const RANGES = new Map([
  ["1h", { label: "Last hour", bounds: () => ({ fromTime: "now-1h" }) }],
  ["24h", { label: "Last 24 hours", bounds: () => ({ fromTime: "now-24h" }) }],
  ["7d", { label: "Last 7 days", bounds: () => ({ fromTime: "now-7d" }) }],
  ["30d", { label: "Last 30 days", bounds: () => ({ fromTime: "now-30d" }) }],
  ["today", { label: "Today", bounds: () => ({ fromTime: "today" }) }],
  ["yesterday", { label: "Yesterday", bounds: previous(dayAfter) }],
  ["this-week", { label: "This week", bounds: () => ({ fromTime: "this-week" }) }],
  ["last-week", { label: "Last week", bounds: previous(weekAfter) }],
  ["this-month", { label: "This month", bounds: () => ({ fromTime: "this-month" }) }],
  ["last-month", { label: "Last month", bounds: previous(monthAfter) }],
  ["this-year", { label: "This year", bounds: (wall) => ({ fromTime: yearAfter(wall, 0) }) }],
  ["last-year", { label: "Last year", bounds: previous(yearAfter) }],
  ["all", { label: "All time", bounds: () => ({ toTime: END_OF_TIME }) }],
  ["custom", { label: "Custom", bounds: () => ({}) }],
]);

/** What a mangled link got wrong falls back to its default. @param {URLSearchParams} params @returns {Range} */
export function readRange(params) {
  const [range = "", from = "", to = "", zone = ""] = ["range", "from", "to", "zone"].map(
    (name) => params.get(name) ?? "",
  );
  return {
    range: RANGES.has(range) ? range : from || to ? "custom" : "",
    from,
    to,
    zone: isZone(zone) ? zone : localZone(),
  };
}

/** The service must be given the zone with them. @param {Range} range @returns {Api.Bounds} */
export function boundsOf({ range, from, to, zone }, current = now()) {
  if (range === "custom") return { fromTime: from, toTime: to };
  return RANGES.get(range)?.bounds(wallClock(current, zone)) ?? {};
}

/**
 * A custom range that covers two times. When clocks go back, the service takes a reading for its
 * first occurrence, so an end at the second moves on until it is clear.
 * @param {number} fromTime 0 for an open start @param {number} toTime @param {string} zone
 */
export function rangeBetween(fromTime, toTime, zone) {
  /** @param {number} time */
  const isRepeat = (time) =>
    [HOUR / 2, HOUR].some((back) => localText(time - back, zone) === localText(time, zone));
  let end = toTime;
  while (isRepeat(end)) end += 60;
  const from = fromTime ? localText(fromTime, zone) : "";
  return { range: "custom", from, to: end < END_OF_TIME ? localText(end, zone) : "" };
}
