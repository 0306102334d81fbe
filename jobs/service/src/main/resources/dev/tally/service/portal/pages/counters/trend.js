/** The sparkline in a counter's row. */

import { sparkline } from "../chart/sparkline.js";
import { h } from "../kit/dom.js";
import { number } from "../kit/widgets.js";
import { loadSeries } from "../overview/series.js";
import { boundsOf } from "../range/ranges.js";
import { get } from "../service/api.js";
import { isAmount } from "../words/aggregations.js";
import { keyLabel } from "../words/templates.js";
import { localZone, monthOf, wallClock } from "../words/times.js";

/** Ranking reads every key. That is too much for a list, so a larger counter shows its first key. */
const MOST_RANKED = 500;

/** @param {string} counter @param {AbortSignal} signal */
async function keyToShow(counter, signal) {
  /** @type {Api.Keys} */
  const { keys, next } = await get("v1/keys", { counter, limit: MOST_RANKED }, signal);
  for (const range of keys.length && next === null ? ["7d", "all"] : []) {
    const bounds = boundsOf({ range, from: "", to: "", zone: "UTC" });
    /** @type {Api.Top} */
    const top = await get("v1/top", { counter, ...bounds, limit: 1 }, signal);
    if (top.keys[0]) return { key: top.keys[0], range };
  }
  return { key: keys[0], range: "all" };
}

/** Null while the counter has no key. @param {Api.Counter} counter @param {AbortSignal} signal */
export async function trendOf(counter, signal) {
  const { key, range } = await keyToShow(counter.name, signal);
  if (!key) return null;
  const zone = localZone();
  const view = { key: key.key, range, from: "", to: "", step: "", zone };
  const { series, total } = await loadSeries(view, signal);
  const values = series.points.map(({ value }) => (value === null ? null : Number(value)));
  const period =
    range === "7d" ? "last 7 days" : `from ${monthOf(wallClock(series.fromTime, zone))}`;
  const label = h("bdi", {}, keyLabel(counter.template, key));
  return [
    sparkline(values, isAmount(counter.aggregation)),
    h(
      "div",
      "reading",
      number(total),
      h("span", { class: "note", title: key.key }, label),
      h("span", "note", period),
    ),
  ];
}
