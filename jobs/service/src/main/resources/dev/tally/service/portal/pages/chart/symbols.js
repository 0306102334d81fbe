/** What tells a chart's lines apart. Each slot has a shape beside its colour, for the colour-blind. */
import { svg } from "../kit/dom.js";

/** Paths around the origin, some 10 pixels across. */
const SHAPES = [
  "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z",
  "M-3.6-3.6h7.2v7.2h-7.2z",
  "M0-4.8L4.8 3.8h-9.6z",
  "M0-5L5 0 0 5-5 0z",
  "M0 4.8L4.8-3.8h-9.6z",
  "M-1.5-5h3v3.5H5v3H1.5V5h-3V1.5H-5v-3h3.5z",
  "M-4-4h8L1 0l3 4h-8l3-4z",
  "M0-5.5L1.5-1.9 5.2-1.7 2.3 .8 3.2 4.5 0 2.5-3.2 4.5-2.3 .8-5.2-1.7-1.5-1.9z",
];

export const MOST_LINES = SHAPES.length;

/** @param {number} slot */
export const shapeOf = (slot) => SHAPES[slot] ?? "";

/** @param {number} slot */
export function swatch(slot) {
  return svg(
    "svg",
    { class: `swatch slot-${slot}`, viewBox: "-6 -6 12 12", "aria-hidden": "true" },
    svg("path", { d: shapeOf(slot) }),
  );
}
