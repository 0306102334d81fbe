import { clockOf, DAY, dayOf, HOUR, monthOf, wallClock } from "../words/times.js";

/** @typedef {{period: (wall: Date) => number, label: (wall: Date) => string}} Spacing */

const FIRST_MONDAY = 4 * DAY;

/** @param {number} seconds @returns {Spacing} */
const every = (seconds) => ({
  period: (wall) => Math.floor((wall.getTime() / 1000 - FIRST_MONDAY) / seconds),
  label: (wall) => (seconds >= DAY || clockOf(wall) === "00:00" ? dayOf(wall) : clockOf(wall)),
});

/** @param {number} months @returns {Spacing} */
const monthly = (months) => ({
  period: (wall) => Math.floor((wall.getUTCFullYear() * 12 + wall.getUTCMonth()) / months),
  label: (wall) => (months >= 12 ? String(wall.getUTCFullYear()) : monthOf(wall)),
});

const BY_MONTH = [1, 2, 3, 6, 12, 24, 60, 120, 600, 3000].map(monthly);
const BY_DAY = [...[1, 2, 7, 14].map((days) => every(days * DAY)), ...BY_MONTH];
const BY_CLOCK = [...[0.25, 0.5, 1, 2, 3, 6, 12].map((hours) => every(hours * HOUR)), ...BY_DAY];
const BY_MINUTE = [...[1, 2, 5, 10].map((minutes) => every(minutes * 60)), ...BY_CLOCK];
const SPACINGS = {
  "1m": BY_MINUTE,
  "5m": BY_MINUTE.slice(2),
  "15m": BY_CLOCK,
  "1h": BY_CLOCK,
  "1d": BY_DAY,
  "1w": BY_DAY,
  "1mo": BY_MONTH,
};

/**
 * Labels for at most `room` of the points, at round times on the zone's clock.
 * @param {number[]} times @param {Api.Step} step @param {string} zone @param {number} room
 * @returns {Map<number, string>} by the point's index
 */
export function ticks(times, step, zone, room) {
  const walls = times.map((time) => wallClock(time, zone));
  for (const { period, label } of SPACINGS[step]) {
    const marks = new Map();
    walls.forEach((wall, index) => {
      const before = walls[index - 1] ?? new Date(wall.getTime() - 1);
      if (period(wall) > period(before)) marks.set(index, label(wall));
    });
    if (marks.size <= room) return marks;
  }
  return new Map();
}
