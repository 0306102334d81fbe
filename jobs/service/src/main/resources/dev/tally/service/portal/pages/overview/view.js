/** What a counter's overview shows. All of it is in the URL. */
import { readRange } from "../range/ranges.js";
import { stepsOf } from "../range/steps.js";

/**
 * An empty `key` is yet to be chosen from the data. An empty `step` suits the range.
 * @typedef {import("../range/ranges.js").Range & Record<"key" | "prefix" | "step", string>} View
 */

/** @param {URLSearchParams} params @param {Api.Resolution} resolution @returns {View} */
export function readView(params, resolution) {
  const step = params.get("step") ?? "";
  return {
    key: params.get("key") ?? "",
    prefix: params.get("prefix") ?? "",
    ...readRange(params),
    step: stepsOf(resolution).has(step) ? step : "",
  };
}

/**
 * The part of a series from its first data to its last.
 * @param {Api.Point[]} points @param {number} [end] where the series ends, unless that is open
 * @returns {{fromTime: number, toTime?: number} | null}
 */
export function dataSpan(points, end) {
  /** @param {Api.Point} point */
  const hasData = ({ value }) => value !== null && Number(value) !== 0;
  const first = points.find(hasData);
  if (!first) return null;
  return { fromTime: first.time, toTime: points[points.findLastIndex(hasData) + 1]?.time ?? end };
}

/** @param {string} url @param {boolean} withToken */
export function curl(url, withToken) {
  const header = withToken ? ' -H "Authorization: Bearer $TALLY_TOKEN"' : "";
  return `curl${header} '${url.replaceAll("'", "%27")}'`;
}
