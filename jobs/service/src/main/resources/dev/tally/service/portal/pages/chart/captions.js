/** A chart's words: its legend, and what it says about one step. */
import { h } from "../kit/dom.js";
import { number } from "../kit/widgets.js";
import { stepName } from "../words/times.js";
import { swatch } from "./symbols.js";

/** @import { Chart } from "./chart.js" */

/** @param {Chart} chart @param {boolean} named @param {string[]} partial */
export function legend(chart, named, partial) {
  const reasons = new Set(partial.filter(Boolean));
  const estimated = chart.lines.some(({ points }) => points.some((point) => point.estimated));
  return [
    ...(named ? chart.lines : []).map(({ name, slot }) =>
      h("li", { class: "named", title: name }, swatch(slot), h("bdi", {}, name)),
    ),
    reasons.size > 0 &&
      h("li", "note", h("span", "stripes"), `Partial: ${[...reasons].join(", or ")}`),
    estimated && h("li", "note", "≈ Estimated"),
  ];
}

/**
 * @param {Chart} chart @param {boolean} named @param {string[]} partial
 * @param {number} index @param {string} zone
 */
export function tooltip(chart, named, partial, index, zone) {
  const time = chart.lines[0]?.points[index]?.time;
  if (time === undefined) return [];
  const values = chart.lines.map(({ name, slot, points }) => {
    const value = number(points[index]?.value ?? null, points[index]?.estimated);
    return named ? h("span", "named", swatch(slot), h("bdi", {}, name), value) : value;
  });
  return [
    h("span", "note", stepName(time, chart.step, zone)),
    ...values,
    partial[index] && h("span", "note", `Partial: ${partial[index]}`),
    chart.lines.some(({ points }) => points[index]?.estimated) && h("span", "note", "Estimated"),
  ];
}
