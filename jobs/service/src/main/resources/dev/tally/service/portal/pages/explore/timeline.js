/** Turns the rows of totals, which have gaps, into the lines of a chart. */
import { DAY, now, wallClock } from "../words/times.js";
import { groupName } from "./groups.js";

/**
 * The dates that bound the whole steps around some days, so that no step looks cut.
 * @param {number} first the start of the first day @param {number} last the start of the last
 * @param {string} step @param {string} zone
 */
export function wholeSteps(first, last, step, zone) {
  /** @param {number} time @param {number} later in steps, or in days if those are longer */
  function start(time, later) {
    const wall = wallClock(time, zone);
    if (step === "1mo") wall.setUTCMonth(wall.getUTCMonth() + later, 1);
    const sinceMonday = (wall.getUTCDay() + 6) % 7;
    const days = { "1w": 7 * later - sinceMonday, "1mo": 0 }[step] ?? later;
    return new Date(+wall + days * DAY * 1000).toISOString().slice(0, 10);
  }
  return { fromTime: start(first, 0), toTime: start(last, 1) };
}

/**
 * The part of a range that has not expired. Charted, the rest would pass for steps without events.
 * @param {Api.Answer} range @param {number | null} retentionDays
 */
export function retained({ fromTime, toTime }, retentionDays, current = now()) {
  const oldest = retentionDays ? (Math.floor(current / DAY) - retentionDays) * DAY : fromTime;
  return { fromTime: Math.min(Math.max(fromTime, oldest), toTime), toTime };
}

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
