import { isPartial, now } from "../words/times.js";

/**
 * For each step, why it is not whole, or empty. A step that has yet to begin can hold events that
 * are dated ahead, and is no more whole than the one that is running.
 * @param {import("./chart.js").Chart} chart @param {string} zone
 */
export function whyPartial(chart, zone, current = now()) {
  const series = { ...chart, points: chart.lines[0]?.points ?? [] };
  return series.points.map((_, index) => {
    if (current < (series.points[index + 1]?.time ?? chart.toTime)) return "not over yet";
    return isPartial(series, index, zone, current) ? "cut by the range" : "";
  });
}
