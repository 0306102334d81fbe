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
  let { fromTime, toTime } = asked;
  let isAhead;
  if (!fromTime) {
    const months = await span.months(asked);
    const [first, last] = [months[0], months.at(-1)];
    if (isAll && first === undefined) return null;
    const [start, end] = await Promise.all([
      first !== undefined && span.start(first),
      isAll && last !== undefined && span.end(last, resolution, present),
    ]);
    fromTime = start === false ? toTime || "now" : instant(start);
    if (end) ({ toTime, isAhead } = end);
  }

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
    (await span.months(used)).length > 0;
  if (!hasData && !(await span.months({ toTime: END_OF_TIME })).length) return null;
  return {
    // The series was given rounded bounds, so it has no notes. All time can always grow.
    series: { ...series, notes: totals.notes, final: series.final && !isAll },
    params,
    whole,
    hasData,
    isAhead,
    expiredBefore: kept && (isAll || kept > totals.fromTime) ? kept : undefined,
  };
}

/** @param {string} key @param {AbortSignal} signal @returns {Promise<number>} its start */
async function presentBucket(key, signal) {
  return (await get("v1/count", { key, fromTime: "now" }, signal)).fromTime;
}
