import { clockOf, now, wallClock } from "../words/times.js";

/** @param {Omit<Api.Series, "key">} series @param {string} zone */
function endsWithAStep({ step, toTime }, zone) {
  const end = wallClock(toTime, zone);
  const midnight = clockOf(end) === "00:00";
  return {
    "1m": true,
    "5m": toTime % 300 === 0,
    "15m": toTime % 900 === 0,
    "1h": end.getUTCMinutes() === 0,
    "1d": midnight,
    "1w": midnight && end.getUTCDay() === 1,
    "1mo": midnight && end.getUTCDate() === 1,
  }[step];
}

/**
 * For each step, why it is not whole, or empty. One in the future can hold events that are dated ahead.
 * @param {Omit<Api.Series, "key">} series @param {string} zone
 */
export function whyPartial(series, zone, current = now()) {
  return series.points.map(({ time }, index) => {
    if (time > current) return "in the future";
    const next = series.points[index + 1];
    if (current < (next?.time ?? series.toTime)) return "not over yet";
    const isCut = time < series.fromTime || (!next && !endsWithAStep(series, zone));
    return isCut ? "cut by the range" : "";
  });
}

/** The same for a chart, whose lines share their steps. @param {import("./chart.js").Chart} chart @param {string} zone */
export const whyChartPartial = (chart, zone, current = now()) =>
  whyPartial({ ...chart, points: chart.lines[0]?.points ?? [] }, zone, current);
