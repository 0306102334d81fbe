import { isPartial, now } from "../words/times.js";

/**
 * For each step, why it is not whole, or empty. One in the future can hold events that are dated ahead.
 * @param {Omit<Api.Series, "key">} series @param {string} zone
 */
export function whyPartial(series, zone, current = now()) {
  return series.points.map(({ time }, index) => {
    if (time > current) return "in the future";
    if (current < (series.points[index + 1]?.time ?? series.toTime)) return "not over yet";
    return isPartial(series, index, zone, current) ? "cut by the range" : "";
  });
}

/** The same for a chart, whose lines share their steps. @param {import("./chart.js").Chart} chart @param {string} zone */
export const whyChartPartial = (chart, zone, current = now()) =>
  whyPartial({ ...chart, points: chart.lines[0]?.points ?? [] }, zone, current);
