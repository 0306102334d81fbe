/** The widths of a chart's points. */
import { DAY, HOUR } from "../words/times.js";

export const RESOLUTIONS = new Map([
  ["15m", "15 minutes"],
  ["1m", "1 minute"],
]);

export const STEPS = new Map([
  ["1m", "Minute"],
  ["5m", "5 minutes"],
  ["15m", "15 minutes"],
  ["1h", "Hour"],
  ["1d", "Day"],
  ["1w", "Week"],
  ["1mo", "Month"],
]);

/** The steps that a counter can be charted by. @param {Api.Resolution} resolution */
export function stepsOf(resolution) {
  return new Map(
    [...STEPS].filter(([step]) => resolution === "1m" || !["1m", "5m"].includes(step)),
  );
}

/** @param {number} seconds the range's length @param {Api.Resolution} resolution @returns {Api.Step} */
export function stepFor(seconds, resolution) {
  if (resolution === "1m" && seconds <= 12 * HOUR) return seconds <= 3 * HOUR ? "1m" : "5m";
  if (seconds <= 2 * DAY) return "15m";
  if (seconds <= 15 * DAY) return "1h";
  if (seconds <= 400 * DAY) return "1d";
  return seconds <= 1500 * DAY ? "1w" : "1mo";
}
