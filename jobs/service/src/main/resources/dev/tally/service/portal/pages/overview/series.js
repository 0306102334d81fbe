/** Finds the series that a view asks for, and its value over the very same range. */

import { dataSpan, instant, retained, spanRemarks, stepsWithData } from "../range/data-span.js";
import { stepFor } from "../range/steps.js";
import { get } from "../service/api.js";
import { scan } from "../service/totals.js";
import { END_OF_TIME } from "../words/times.js";
import { narrowedTo } from "./view.js";

/** @import { View } from "./view.js" */

/**
 * @typedef {object} Charted
 * @property {Api.Series} series
 * @property {import("../kit/links.js").Params & {zone: string}} params those that gave the series
 * @property {Api.TotalsRow} whole the value of the series' whole range
 * @property {boolean} hasData whether the range has any, be it zeros or values that cancel
 * @property {number[]} [stepsWithData] their starts, if all time's first or last step may have none
 * @property {string[]} remarks on the range
 */

/**
 * @param {Api.Counter} counter @param {Omit<View, "prefix">} view
 * @param {Record<string, string>} dimensions the key's @param {AbortSignal} signal
 * @returns {Promise<Charted | null>} null if the key has no data at any time
 */
export async function loadSeries(counter, view, dimensions, signal) {
  const { key, zone, p } = view;
  const subject = { counter: counter.name, ...narrowedTo(dimensions), zone };
  const isAll = view.range === "all";
  /** @param {Api.Step} step @param {Api.Bounds} bounds */
  const starts = (step, bounds) => stepsWithData({ ...subject, ...bounds, step }, signal);

  const span = await dataSpan(counter, subject, view, signal);
  if (isAll && span.nothing) return null;
  // Unlike a count, totals never come from the cache, so they are as fresh as the series.
  const totals = span.nothing ?? (await scan({ ...subject, ...span.bounds, p }, signal));
  const from = span.nothing ? totals.toTime : retained(totals, span).fromTime;
  const used = { fromTime: instant(from), toTime: instant(totals.toTime) };
  const step = span.step || stepFor(totals.toTime - from, counter.resolution);
  const params = { key, ...used, step, zone, p };
  /** @type {Api.Series} */
  const series = await get("v1/series", params, signal);

  const [whole = { dimensions, value: null }] = totals.rows;
  const hasData =
    isAll ||
    [whole, ...series.points].some(({ value }) => Number(value) !== 0) ||
    (await starts("1mo", used)).length > 0;
  if (!hasData && !(await starts("1mo", { toTime: END_OF_TIME })).length) return null;
  const isPadded = isAll && [series.points[0], series.points.at(-1)].some((at) => at?.value === 0);
  // A range that has shrunk to nothing is named as it was asked for.
  const start = series.points.length ? from : totals.fromTime;
  return {
    // The series was given rounded bounds, so it has no notes. All time can always grow.
    series: { ...series, fromTime: start, notes: totals.notes, final: series.final && !isAll },
    stepsWithData: isPadded ? await starts(series.step, used) : undefined,
    params,
    whole,
    hasData,
    remarks: spanRemarks(counter, view, span, totals),
  };
}
