/** Finds the series that a view asks for. */

import { boundsOf } from "../range/ranges.js";
import { stepFor } from "../range/steps.js";
import { get } from "../service/api.js";
import { DAY, localText, now } from "../words/times.js";
import { dataSpan } from "./view.js";

/** @import { View } from "./view.js" */

const MOST_POINTS = 10_000;

/**
 * The days on which a key has data: first by month, which always fits in one answer, then by day.
 * @param {string} key @param {string} zone @param {AbortSignal} signal @returns {Promise<Api.Bounds>}
 */
async function boundsOfData(key, zone, signal) {
  /** @type {Api.Series} */
  const months = await get("v1/series", { key, zone, step: "1mo" }, signal);
  let span = dataSpan(months.points);
  if (!span) return { fromTime: months.points[0]?.time ?? "today" };
  if ((span.toTime ?? now()) - span.fromTime < (MOST_POINTS - 2) * DAY) {
    const days = await get("v1/series", { key, zone, step: "1d", ...span }, signal);
    span = dataSpan(days.points, span.toTime) ?? span;
  }
  const { fromTime, toTime } = span;
  return { fromTime: localText(fromTime, zone), toTime: toTime && localText(toTime, zone) };
}

/**
 * @param {Pick<View, "key" | "range" | "from" | "to" | "step" | "zone">} view
 * @param {AbortSignal} signal @param {Api.Resolution} [resolution] the finest automatic step
 */
export async function loadSeries(view, signal, resolution = "15m") {
  const { key, zone } = view;
  let bounds = boundsOf(view);
  if (!bounds.fromTime) {
    const data = await boundsOfData(key, zone, signal);
    bounds = { fromTime: data.fromTime, toTime: bounds.toTime || data.toTime };
  }
  /** @type {{fromTime: number, toTime: number, value: Api.Value | null}} */
  const whole = await get("v1/count", { key, ...bounds, zone }, signal);
  const params = {
    key,
    ...bounds,
    step: view.step || stepFor(whole.toTime - whole.fromTime, resolution),
    zone,
  };
  /** @type {Api.Series} */
  const series = await get("v1/series", params, signal);
  return { params, series, total: whole.value };
}
