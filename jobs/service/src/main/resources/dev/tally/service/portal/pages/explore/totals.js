/** Asks the service for what a view shows. Each question is a scan, so they are put one by one. */
import { query } from "../kit/links.js";
import { boundsOf } from "../range/ranges.js";
import { stepFor } from "../range/steps.js";
import { accepted, get, Problem } from "../service/api.js";
import { parse } from "../service/json.js";
import { isAmount, valueName } from "../words/aggregations.js";
import { fieldsOf } from "../words/templates.js";
import { DAY } from "../words/times.js";
import { idOfRow, narrowed, TOGETHER } from "./groups.js";
import { retained, timeline, wholeSteps } from "./timeline.js";
import { filterParams, TOPS } from "./view.js";

/** @import { Params } from "../kit/links.js" */
/** @import { View } from "./view.js" */

/** @typedef {{overall: Api.Totals, groups: Api.Totals | null, step: Api.Step}} Ranking */

const MOST_SUGGESTIONS = 1000;

/** What all of a view's questions share. @param {Api.Counter} counter @param {View} view */
export function question({ name }, { filter, zone, p }) {
  return { counter: name, ...filterParams(filter), zone, p };
}

/**
 * Unlike `get`, it waits as long as the scan takes.
 * @param {Params} params @param {AbortSignal} signal @returns {Promise<Api.Totals>}
 */
async function scan(params, signal) {
  const response = await accepted(`v1/totals${query(params)}`, { signal });
  const answer = await response
    .text()
    .then(parse)
    .catch(() => null);
  signal.throwIfAborted();
  if (answer) return answer;
  throw new Problem(0, "incomplete", "The answer broke off before its end, so it is not used.");
}

/** @param {Api.Answer} answer */
const boundsUsed = ({ fromTime, toTime }) => ({ fromTime, toTime });

/** The last week, unless that is empty. @param {Api.Counter} counter @param {View} view @param {AbortSignal} signal */
export async function firstRange(counter, view, signal) {
  const week = { ...question(counter, view), ...boundsOf({ ...view, range: "7d" }), step: "1mo" };
  return (await scan(week, signal)).rows.length ? "7d" : "all";
}

/**
 * An open start, and the end of all time, close in on the days that have data.
 * @param {Api.Counter} counter @param {View} view @param {AbortSignal} signal
 * @returns {Promise<{bounds: Api.Bounds, step: string}>} with an empty step if any will do
 */
async function span(counter, view, signal) {
  const bounds = boundsOf(view);
  if (bounds.fromTime) return { bounds, step: view.step };
  const days = await scan({ ...question(counter, view), ...bounds, step: "1d" }, signal);
  const [first, last] = [days.rows[0]?.time, days.rows.at(-1)?.time];
  if (first === undefined || last === undefined) return { bounds, step: "1mo" };
  const end = view.range === "all" ? last + DAY : days.toTime;
  const step = view.step || stepFor(end - first, counter.resolution);
  const whole = wholeSteps(first, last, step, view.zone);
  return { bounds: view.range === "all" ? whole : { ...bounds, fromTime: whole.fromTime }, step };
}

/**
 * The overall value is the service's own: averages and distinct counts do not add up.
 * @param {Api.Counter} counter @param {View} view @param {AbortSignal} signal
 * @returns {Promise<Ranking>}
 */
export async function loadRanking(counter, view, signal) {
  const { bounds, step } = await span(counter, view, signal);
  const overall = await scan({ ...question(counter, view), ...bounds }, signal);
  // All time goes on after the days that have data so far.
  if (view.range === "all") overall.final = false;
  const grouping = { groupBy: view.groupBy.join(","), top: view.top || TOPS[0] };
  const groups = view.groupBy.length
    ? await scan({ ...question(counter, view), ...boundsUsed(overall), ...grouping }, signal)
    : null;
  const suited = stepFor(overall.toTime - overall.fromTime, counter.resolution);
  return { overall, groups, step: /** @type {Api.Step} */ (step || suited) };
}

/**
 * Null if the range has no data at all.
 * @param {Api.Counter} counter @param {View} view @param {Ranking} ranking
 * @param {Map<string, number>} slots by the id of each group to chart @param {AbortSignal} signal
 */
export async function loadTimeline(counter, view, { overall, groups, step }, slots, signal) {
  if (groups?.rows.length === 0) return null;
  const stepped = { ...retained(overall, counter.retentionDays), step };
  // Totals skip empty steps. Any key's series lists them all, by the service's own calendar.
  const anyKey = new Map(fieldsOf(counter.template).map((field) => [field, ["-"]]));
  const blank = await get(
    "v1/series",
    { ...question(counter, { ...view, filter: anyKey }), ...stepped },
    signal,
  );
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
