/** What a counter's overview shows. All of it is in the URL. */
import { counterLink, query } from "../kit/links.js";
import { readRange } from "../range/ranges.js";
import { stepsOf } from "../range/steps.js";
import { readPercentile } from "../words/percentiles.js";

/**
 * An empty `key` is yet to be chosen from the data. An empty `step` suits the range. `prefix` is
 * the search for keys.
 * @typedef {import("../range/ranges.js").Range & Record<"key" | "prefix" | "step" | "p", string>} View
 */

/**
 * @param {URLSearchParams} params @param {Api.Resolution} resolution
 * @param {Api.Aggregation} aggregation @returns {View}
 */
export function readView(params, resolution, aggregation) {
  const step = params.get("step") ?? "";
  return {
    key: params.get("key") ?? "",
    prefix: params.get("prefix") ?? "",
    ...readRange(params),
    step: stepsOf(resolution).has(step) ? step : "",
    p: readPercentile(params, aggregation),
  };
}

/** The parameters that narrow totals, or the tab Explore, to one key. @param {Record<string, string>} dimensions */
export const narrowedTo = (dimensions) =>
  Object.fromEntries(Object.entries(dimensions).map(([field, value]) => [`dim.${field}`, value]));

/**
 * The same key and range in the counter's other tabs, each with its label.
 * @param {Pick<Api.Counter, "name" | "itemized">} counter @param {View} view
 * @param {Record<string, string>} dimensions the key's @returns {[string, string][]}
 */
export function linksFrom({ name, itemized }, { key, range, from, to, zone, p }, dimensions) {
  const when = { range, from, to, zone };
  const explore = counterLink(name, "explore") + query({ ...narrowedTo(dimensions), ...when, p });
  /** @type {[string, string]} */
  const lines = [counterLink(name, "bill") + query({ key, ...when }), "See its lines"];
  return [...(itemized ? [lines] : []), [explore, "Explore this key"]];
}

/** @param {string} url @param {boolean} withToken */
export function curl(url, withToken) {
  const header = withToken ? ' -H "Authorization: Bearer $TALLY_TOKEN"' : "";
  return `curl${header} '${url.replaceAll("'", "%27")}'`;
}
