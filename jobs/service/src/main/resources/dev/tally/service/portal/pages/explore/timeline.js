/** Turns the rows of totals, which have gaps, into the lines of a chart. */
import { now } from "../words/times.js";
import { groupName } from "./groups.js";

/**
 * Steps that have yet to begin are left off after the last with data: as zeros they would look
 * like a fall.
 * @param {Omit<Api.Series, "key">} blank the range's steps
 * @param {Map<string, number>} slots by the id of each group to chart
 * @param {{id: string, row: Api.TotalsRow}[]} cells
 * @param {0 | null} noData
 * @returns {import("../chart/chart.js").Chart}
 */
export function timeline(
  { points, step, fromTime, toTime },
  slots,
  cells,
  noData,
  current = now(),
) {
  const wanted = cells.filter(({ id }) => slots.has(id));
  const rows = new Map(wanted.map(({ id, row }) => [`${row.time} ${id}`, row]));
  const end = wanted.reduce((latest, { row }) => Math.max(latest, row.time ?? 0), current);
  const times = points.map(({ time }) => time).filter((time) => time <= end);
  const lines = [...slots].map(([id, slot]) => ({
    name: groupName(id),
    slot,
    points: times.map((time) => {
      const { value = noData, estimated = false } = rows.get(`${time} ${id}`) ?? {};
      return { time, value, estimated };
    }),
  }));
  return { step, fromTime, toTime: points[times.length]?.time ?? toTime, lines };
}
