import { svg } from "../kit/dom.js";

const WIDTH = 200;
const HEIGHT = 40;
const MARGIN = 2;

/** A small line with no axes. It skips nulls. @param {(number | null)[]} values @param {boolean} fromZero */
export function sparkline(values, fromZero) {
  const known = values.filter((value) => value !== null).concat(fromZero ? [0] : []);
  const low = Math.min(...known);
  const spread = Math.max(...known) - low || 1;
  const points = values.flatMap((value, index) => {
    if (value === null) return [];
    const x = (WIDTH * index) / Math.max(1, values.length - 1);
    const y = HEIGHT - MARGIN - ((HEIGHT - 2 * MARGIN) * (value - low)) / spread;
    return [{ x: x.toFixed(1), y: y.toFixed(1) }];
  });
  const frame = svg("svg", {
    class: "sparkline",
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    preserveAspectRatio: "none",
    "aria-hidden": "true",
  });
  if (points.length) {
    // The closing h0 gives a lone point a dot.
    const line = `M${points.map(({ x, y }) => `${x} ${y}`).join("L")}h0`;
    frame.append(
      svg("path", { class: "area", d: `${line}V${HEIGHT}H${points[0]?.x}z` }),
      svg("path", { class: "line", d: line }),
    );
  }
  return frame;
}
