/**
 * Paints values between a chart's axes. A partial step has stripes behind it, and its value is
 * hollow and dashed.
 */
import { shapeOf } from "./symbols.js";

const WIDEST_BAR = 56;
const NARROWEST_STRIPES = 8;
const PIXELS_BETWEEN_SYMBOLS = 70;
const DASHES = [4, 3];

/**
 * In CSS pixels. A null among `heights` is a gap, and `partial` is empty for a whole step.
 * @typedef {{colour: string, slot: number, heights: (number | null)[]}} Trace
 * @typedef {{width: number, height: number, zero: number, partial: string[], paper: string}} Frame
 */

/** @param {CanvasRenderingContext2D} pen with its origin at the frame's corner @param {Frame} frame */
export function painter(pen, { width, height, zero, partial, paper }) {
  const pitch = width / Math.max(1, partial.length);
  /** @param {number} index */
  const centre = (index) => (index + 0.5) * pitch;

  /** @param {Path2D} path @param {string} colour @param {boolean} dashed */
  function stroke(path, colour, dashed, lineWidth = 1.75) {
    Object.assign(pen, { strokeStyle: colour, lineWidth, lineJoin: "round" });
    pen.setLineDash(dashed ? DASHES : []);
    pen.stroke(path);
  }

  /** @param {Path2D} path @param {string} colour */
  function flood(path, colour) {
    pen.fillStyle = colour;
    pen.fill(path);
  }

  /** The stretches between gaps. @param {Trace} trace */
  function runs({ heights }) {
    /** @type {{index: number, x: number, y: number}[][]} */
    const all = [];
    heights.forEach((y, index) => {
      if (y === null) return;
      if ((heights[index - 1] ?? null) === null) all.push([]);
      all.at(-1)?.push({ index, x: centre(index), y });
    });
    return all;
  }

  return {
    /** @param {string} colour */
    stripes(colour) {
      const across = Math.max(pitch, NARROWEST_STRIPES);
      const [bands, stripes] = [new Path2D(), new Path2D()];
      partial.forEach((is, index) => {
        if (is) bands.rect(centre(index) - across / 2, 0, across, height);
      });
      for (let x = -across; x < width + height + across; x += 7) {
        stripes.moveTo(x, 0);
        stripes.lineTo(x - height, height);
      }
      pen.save();
      pen.clip(bands);
      stroke(stripes, colour, false, 1);
      pen.restore();
    },

    /** @param {Trace} trace */
    bars({ colour, heights }) {
      const across = Math.min(0.72 * pitch, WIDEST_BAR);
      heights.forEach((y, index) => {
        if (y === null || y === zero) return;
        const bar = new Path2D();
        // However small beside the others, a value must not look like none.
        const tall = Math.sign(y - zero) * Math.max(1, Math.abs(y - zero));
        bar.rect(centre(index) - across / 2, zero, across, tall);
        flood(bar, partial[index] ? paper : colour);
        if (partial[index]) stroke(bar, colour, true, 1.5);
      });
    },

    /** Shades what lies between the whole steps and zero. @param {Trace} trace @param {string} colour */
    area(trace, colour) {
      const whole = trace.heights.map((y, index) => (partial[index] ? null : y));
      const area = new Path2D();
      for (const run of runs({ ...trace, heights: whole })) {
        area.moveTo(run[0]?.x ?? 0, zero);
        for (const { x, y } of run) area.lineTo(x, y);
        area.lineTo(run.at(-1)?.x ?? 0, zero);
      }
      flood(area, colour);
    },

    /** @param {Trace} trace @param {boolean} withSymbols all along, and not only where it needs them */
    line(trace, withSymbols) {
      const { colour, slot } = trace;
      const [solid, dashed, filled, hollow] = [
        new Path2D(),
        new Path2D(),
        new Path2D(),
        new Path2D(),
      ];
      const shape = new Path2D(shapeOf(slot));
      const every = pitch > 24 ? 1 : Math.ceil(PIXELS_BETWEEN_SYMBOLS / pitch);
      for (const run of runs(trace)) {
        run.forEach(({ index, x, y }, place) => {
          const before = run[place - 1];
          if (before && (partial[index] || partial[before.index])) {
            dashed.moveTo(before.x, before.y);
            dashed.lineTo(x, y);
            solid.moveTo(x, y);
          } else solid[before ? "lineTo" : "moveTo"](x, y);
          // Each line has its symbols at other steps, so that they do not hide each other.
          const due = withSymbols && (index + slot * Math.ceil(every / 8)) % every === 0;
          if (partial[index]) hollow.addPath(shape, { e: x, f: y });
          else if (due || run.length === 1) filled.addPath(shape, { e: x, f: y });
        });
      }
      stroke(solid, colour, false);
      stroke(dashed, colour, true);
      flood(filled, colour);
      flood(hollow, paper);
      stroke(hollow, colour, false, 1.25);
    },
  };
}
