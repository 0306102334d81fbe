/** The sparkline in a counter's row. */

import { sparkline } from "../chart/sparkline.js";
import { h } from "../kit/dom.js";
import { number } from "../kit/widgets.js";
import { marked } from "../overview/points.js";
import { loadSeries } from "../overview/series.js";
import { boundsOf } from "../range/ranges.js";
import { get } from "../service/api.js";
import { isAmount, valueName } from "../words/aggregations.js";
import { fieldsOf, keyLabel } from "../words/templates.js";
import { localZone } from "../words/times.js";

/** Ranking reads every key. That is too much for a list, so a larger counter shows its first key. */
const MOST_RANKED = 500;

/** @param {string} counter @param {AbortSignal} signal */
async function keyToShow(counter, signal) {
  /** @type {Api.Keys} */
  const { keys, next } = await get("v1/keys", { counter, limit: MOST_RANKED }, signal);
  if (next !== null) return { key: keys[0], range: "all", isRanked: false };
  for (const range of keys.length ? ["7d", "all"] : []) {
    const bounds = boundsOf({ range, from: "", to: "", zone: "UTC" });
    /** @type {Api.Top} */
    const top = await get("v1/top", { counter, ...bounds, limit: 1 }, signal);
    if (top.keys[0]) return { key: top.keys[0], range, isRanked: true };
  }
  return null;
}

/** Null while the counter has no data. @param {Api.Counter} counter @param {AbortSignal} signal */
export async function trendOf(counter, signal) {
  const { template, aggregation } = counter;
  const chosen = await keyToShow(counter.name, signal);
  if (!chosen) return null;
  const { key, range, isRanked } = chosen;
  const zone = localZone();
  const view = { range, from: "", to: "", step: "", p: "", zone };
  const charted =
    key && (await loadSeries(counter, { ...view, key: key.key }, key.dimensions, signal));
  if (!charted) return isRanked ? null : h("span", "note", "Open it to see its keys");
  const points = marked(charted.series, zone);
  const values = points.map(({ value }) => (value === null ? null : Number(value)));
  const label = h("bdi", {}, keyLabel(template, key));
  return [
    sparkline(values, isAmount(aggregation), (index) => Boolean(points[index]?.gap)),
    h(
      "div",
      "reading",
      number(charted.whole.value, charted.whole.estimated),
      fieldsOf(template).length > 0 &&
        h("span", "note", isRanked ? "Top key: " : "First key: ", label),
      h(
        "span",
        "note",
        `${valueName(aggregation)}, ${range === "7d" ? "last 7 days" : "all time"}`,
      ),
    ),
  ];
}
