/** Asks the service for what a view shows. Each question is a scan, so they are put one by one. */
import { anyKey, dataSpan, retained } from "../range/data-span.js";
import { boundsOf } from "../range/ranges.js";
import { stepFor } from "../range/steps.js";
import { get } from "../service/api.js";
import { scan } from "../service/totals.js";
import { isAmount, valueName } from "../words/aggregations.js";
import { idOfRow, narrowed, TOGETHER } from "./groups.js";
import { timeline } from "./timeline.js";
import { filterParams, TOPS } from "./view.js";

/** @import { Span } from "../range/data-span.js" */
/** @import { View } from "./view.js" */

/** @typedef {{overall: Api.Totals, groups: Api.Totals | null, step: Api.Step, span: Span}} Ranking */

const MOST_SUGGESTIONS = 1000;

/** What all of a view's questions share. @param {Api.Counter} counter @param {View} view */
export function question({ name }, { filter, zone, p }) {
  return { counter: name, ...filterParams(filter), zone, p };
}

/** @param {Api.Answer} answer */
const boundsUsed = ({ fromTime, toTime }) => ({ fromTime, toTime });

/** The last week, unless that is empty. @param {Api.Counter} counter @param {View} view @param {AbortSignal} signal */
export async function firstRange(counter, view, signal) {
  const week = { ...question(counter, view), ...boundsOf({ ...view, range: "7d" }), step: "1mo" };
  return (await scan(week, signal)).rows.length ? "7d" : "all";
}

/**
 * The overall value is the service's own: averages and distinct counts do not add up.
 * @param {Api.Counter} counter @param {View} view @param {AbortSignal} signal
 * @returns {Promise<Ranking>}
 */
export async function loadRanking(counter, view, signal) {
  const span = await dataSpan(counter, question(counter, view), view, signal);
  const overall =
    span.nothing ?? (await scan({ ...question(counter, view), ...span.bounds }, signal));
  // All time goes on after the days that have data so far.
  if (view.range === "all") overall.final = false;
  // What has expired is unknown, and not 0.
  if (overall.toTime <= span.keptFrom) overall.rows = [];
  const grouping = { groupBy: view.groupBy.join(","), top: view.top || TOPS[0] };
  const groups =
    view.groupBy.length && overall.rows.length
      ? await scan({ ...question(counter, view), ...boundsUsed(overall), ...grouping }, signal)
      : null;
  const suited = stepFor(overall.toTime - retained(overall, span).fromTime, counter.resolution);
  return { overall, groups, step: /** @type {Api.Step} */ (span.step || suited), span };
}

/**
 * Null if the range has no data at all.
 * @param {Api.Counter} counter @param {View} view @param {Ranking} ranking
 * @param {Map<string, number>} slots by the id of each group to chart @param {AbortSignal} signal
 */
export async function loadTimeline(counter, view, { overall, groups, step, span }, slots, signal) {
  if (!(groups ?? overall).rows.length) return null;
  const stepped = { ...retained(overall, span), step };
  // Totals skip empty steps. Any key's series lists them all, by the service's own calendar.
  const blank = await get("v1/series", { ...anyKey(counter), ...stepped, zone: view.zone }, signal);
  /** @param {View} part */
  async function cellsOf(part) {
    const params = { ...question(counter, part), ...stepped, groupBy: part.groupBy.join(",") };
    const { rows } = await scan(params, signal);
    return rows.map((row) => ({ id: idOfRow(row, part.groupBy), row }));
  }
  const ids = [...slots.keys()].filter((id) => id !== TOGETHER);
  const cells = [
    ...(ids.length ? await cellsOf({ ...view, filter: narrowed(view, ids) }) : []),
    ...(slots.has(TOGETHER) ? await cellsOf({ ...view, groupBy: [] }) : []),
  ];
  if (!groups && !cells.length) return null;
  const chart = timeline(blank, slots, cells, isAmount(counter.aggregation) ? 0 : null);
  if (groups) return chart;
  const name = valueName(counter.aggregation, view.p);
  return { ...chart, lines: chart.lines.map((line) => ({ ...line, name })) };
}

/**
 * The values that a field has in the range, among the keys that the other filters leave.
 * @param {Api.Counter} counter @param {View} view @param {string} field @param {AbortSignal} signal
 */
export async function loadValues(counter, view, field, signal) {
  const filter = new Map([...view.filter].filter(([other]) => other !== field));
  const params = { ...question(counter, { ...view, filter }), ...boundsOf(view) };
  const { rows, more } = await scan({ ...params, groupBy: field, top: MOST_SUGGESTIONS }, signal);
  return { values: rows.map(({ dimensions }) => dimensions[field] ?? ""), more };
}
