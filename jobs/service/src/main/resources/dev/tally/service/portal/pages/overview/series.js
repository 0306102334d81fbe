/** Finds the series that a view asks for, and its value over the very same range. */

import { boundsOf } from "../range/ranges.js";
import { stepFor } from "../range/steps.js";
import { get } from "../service/api.js";
import { DAY, END_OF_TIME } from "../words/times.js";
import { dataSpan, instant } from "./data-span.js";
import { narrowedTo } from "./view.js";

/** @import { View } from "./view.js" */

/**
 * @typedef {object} Charted
 * @property {Api.Series} series
 * @property {import("../kit/links.js").Params & {zone: string}} params those that gave the series
 * @property {Api.TotalsRow} whole the value of the series' whole range
 * @property {boolean} hasData whether the range has any, be it zeros or values that cancel
 * @property {number[]} [stepsWithData] their starts, if all time's first or last step may have none
 * @property {boolean} [isAhead] whether all time holds data that is dated in the future
 * @property {number} [expiredBefore] set if the retention cuts the range
 */

/**
 * @param {Api.Counter} counter @param {Omit<View, "prefix">} view
 * @param {Record<string, string>} dimensions the key's @param {AbortSignal} signal
 * @returns {Promise<Charted | null>} null if the key has no data at any time
 */
export async function loadSeries(counter, view, dimensions, signal) {
  const { key, range, zone, p } = view;
  const { resolution, retentionDays } = counter;
  const subject = { counter: counter.name, ...narrowedTo(dimensions), zone };
  const span = dataSpan(subject, signal);
  const asked = boundsOf(view);
  const isAll = range === "all";

  // The browser's clock may be wrong, and must not decide what is left out.
  const present = isAll || retentionDays ? await presentBucket(key, signal) : 0;
  const bounds = await closeIn(span, asked, isAll && { resolution, present });
  if (!bounds) return null;
  const { fromTime, toTime, isAhead } = bounds;

  // Unlike a count, totals never come from the cache, so they are as fresh as the series.
  /** @type {Api.Totals} */
  const totals = await get("v1/totals", { ...subject, fromTime, toTime, p }, signal);
  const kept = retentionDays ? (Math.floor(present / DAY) - retentionDays) * DAY : 0;
  const from = Math.min(Math.max(totals.fromTime, kept), totals.toTime);
  const used = { fromTime: instant(from), toTime: instant(totals.toTime) };
  const step = view.step || stepFor(totals.toTime - from, resolution);
  const params = { key, ...used, step, zone, p };
  /** @type {Api.Series} */
  const series = await get("v1/series", params, signal);

  const [whole = { dimensions, value: null }] = totals.rows;
  const hasData =
    isAll ||
    [whole, ...series.points].some(({ value }) => Number(value) !== 0) ||
    (await span.starts("1mo", used)).length > 0;
  if (!hasData && !(await span.starts("1mo", { toTime: END_OF_TIME })).length) return null;
  const isPadded = isAll && [series.points[0], series.points.at(-1)].some((at) => at?.value === 0);
  // A range that has shrunk to nothing is named as it was asked for.
  const start = series.points.length ? from : asked.fromTime ? totals.fromTime : 0;
  return {
    // The series was given rounded bounds, so it has no notes. All time can always grow.
    series: { ...series, fromTime: start, notes: totals.notes, final: series.final && !isAll },
    stepsWithData: isPadded ? await span.starts(series.step, used) : undefined,
    params,
    whole,
    hasData,
    isAhead,
    expiredBefore: kept && (isAll || kept > totals.fromTime) ? kept : undefined,
  };
}

/**
 * Moves an open start to the first data, and for all time the end to the last.
 * @param {ReturnType<typeof dataSpan>} span @param {Api.Bounds} asked
 * @param {false | {resolution: Api.Resolution, present: number}} all
 * @returns {Promise<(Api.Bounds & {isAhead?: boolean}) | null>} null if all time has no data
 */
async function closeIn(span, asked, all) {
  if (asked.fromTime) return asked;
  const months = await span.starts("1mo", asked);
  const [first, last] = [months[0], months.at(-1)];
  if (first === undefined || last === undefined)
    return all ? null : { ...asked, fromTime: asked.toTime || "now" };
  const [start, end] = await Promise.all([
    span.start(first),
    all ? span.end(last, all.resolution, all.present) : asked,
  ]);
  return { ...end, fromTime: instant(start) };
}

/** @param {string} key @param {AbortSignal} signal @returns {Promise<number>} its start */
async function presentBucket(key, signal) {
  return (await get("v1/count", { key, fromTime: "now" }, signal)).fromTime;
}
