/**
 * Where a key's data begins and ends. A series cannot tell, as it shows no data as 0. Totals by
 * step have a row only where there is data, whatever its value.
 */
import { get } from "../service/api.js";
import { DAY, wallClock } from "../words/times.js";

/** @import { Params } from "../kit/links.js" */

/** The service takes some bare numbers for dates, and others for milliseconds. @param {number} time */
export const instant = (time) => new Date(time * 1000).toISOString().replace(".000", "");

/** @param {Date} wall */
const dateOf = (wall) => wall.toISOString().slice(0, 10);

/**
 * @param {Params & {zone: string}} subject names the counter, and a value for each of its fields
 * @param {AbortSignal} signal
 */
export function dataSpan(subject, signal) {
  /** The start of each step with data. @param {Api.Step} step @param {Api.Bounds} bounds */
  async function starts(step, bounds) {
    /** @type {Api.Totals} */
    const { rows } = await get("v1/totals", { ...subject, ...bounds, step }, signal);
    return rows.map(({ time }) => Number(time));
  }

  return {
    starts,

    /** The midnight before the first data. @param {number} month the first that has any */
    async start(month) {
      const bounds = { fromTime: instant(month), toTime: instant(month + 32 * DAY) };
      const [day = month] = await starts("1d", bounds);
      return day;
    },

    /**
     * The midnight after the last data. If that is yet to come, the end is left open, unless there
     * is data ahead of the clock.
     * @param {number} month the last that has any @param {Api.Resolution} resolution
     * @param {number} present the start of the bucket that holds now
     * @returns {Promise<{toTime?: string, isAhead?: boolean}>}
     */
    async end(month, resolution, present) {
      const wall = wallClock(month, subject.zone);
      const nextMonth = dateOf(new Date(Date.UTC(wall.getUTCFullYear(), wall.getUTCMonth() + 1)));
      const days = await starts("1d", { fromTime: instant(month), toTime: nextMonth });
      const day = days.at(-1) ?? month;
      const nextDay = dateOf(new Date(+wallClock(day, subject.zone) + DAY * 1000));
      if (nextDay <= dateOf(wallClock(present, subject.zone))) return { toTime: nextDay };
      const buckets = await starts(resolution, { fromTime: instant(day), toTime: nextDay });
      const last = buckets.at(-1) ?? day;
      if (last <= present) return {};
      return { toTime: instant(last + (resolution === "1m" ? 60 : 900)), isAhead: true };
    },
  };
}
