import { svg } from "../kit/dom.js";

const WIDTH = 200;
const HEIGHT = 40;
const MARGIN = 2;

/**
 * A small line with no axes. It skips nulls.
 * @param {(number | null)[]} values @param {boolean} fromZero
 * @param {(index: number) => boolean} [isPartial] the line to and from such a value is dotted
 */
export function sparkline(values, fromZero, isPartial = () => false) {
  const known = values.filter((value) => value !== null).concat(fromZero ? [0] : []);
  const low = Math.min(...known);
  const spread = Math.max(...known) - low || 1;
  /** @param {number} value */
  const heightOf = (value) =>
    (HEIGHT - MARGIN - ((HEIGHT - 2 * MARGIN) * (value - low)) / spread).toFixed(1);
  const points = values.flatMap((value, index) => {
    if (value === null) return [];
    const x = (WIDTH * index) / Math.max(1, values.length - 1);
    return [{ at: `${x.toFixed(1)} ${heightOf(value)}`, x, partial: isPartial(index) }];
  });
  const frame = svg("svg", {
    class: "sparkline",
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    preserveAspectRatio: "none",
    "aria-hidden": "true",
  });
  if (points.length) {
    /** @param {boolean} dotted */
    const line = (dotted) =>
      points
        .map(({ at, partial }, index) => {
          const before = points[index - 1];
          return (before && (partial || before.partial) === dotted ? "L" : "M") + at;
        })
        .join("");
    const outline = `M${points.map(({ at }) => at).join("L")}`;
    const base = low < 0 && fromZero ? heightOf(0) : HEIGHT;
    frame.append(
      svg("path", { class: "area", d: `${outline}V${base}H${points[0]?.x}z` }),
      // The closing h0 gives a lone point a dot.
      svg("path", { class: "line", d: `${line(false)}h0` }),
      svg("path", { class: "line", d: line(true), "stroke-dasharray": "1 3" }),
    );
  }
  return frame;
}
