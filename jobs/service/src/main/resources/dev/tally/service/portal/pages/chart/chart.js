/**
 * The chart of one series or several. Its x axis counts steps, not seconds: every day is as wide as the next,
 * and the labels come from the chosen zone, whatever the browser's own is.
 */
import { fill, h } from "../kit/dom.js";
import { themes } from "../kit/theme.js";
import uPlot from "../uplot.js";
import { axisLabels, plural } from "../words/numbers.js";
import { legend, tooltip } from "./captions.js";
import { painter } from "./painter.js";
import { whyChartPartial } from "./partial.js";
import { MOST_LINES } from "./symbols.js";
import { ticks } from "./ticks.js";

/**
 * All lines have points at the same times. A line's `slot` gives it its colour and its symbol.
 * @typedef {{name: string, slot: number, points: Api.Point[]}} Line
 * @typedef {{fromTime: number, toTime: number, step: Api.Step, lines: Line[]}} Chart
 */

const SLOTS = [...Array(MOST_LINES).keys()];
const MOST_BARS = 120;
const LABEL_PIXELS = 60;

/**
 * @param {AbortSignal} signal
 * @param {boolean} isAmount whether to start at 0, and to draw bars where they fit
 * @param {(from: number, to: number) => void} zoom takes the range that the user dragged over
 */
export function chart(signal, isAmount, zoom) {
  /** @type {Chart} */
  let shown = { lines: [], step: "1h", fromTime: 0, toTime: 0 };
  /** @type {number[]} */
  let times = [];
  /** @type {string[]} */
  let partial = [];
  let named = false;
  let zone = "UTC";
  // uPlot gives no axis to numbers of over 17 digits, so it draws them in multiples of this.
  let unit = 1;
  /** @type {Map<number, string>} */
  let labels = new Map();

  const tip = h("div", { class: "tip", role: "status" });
  const area = h("div", { class: "chart", tabindex: 0, role: "group" });
  const key = h("ul", "legend");
  // A canvas cannot use CSS variables, so it asks an element what they come to.
  const probe = h("span", { hidden: true });
  /** @param {string} variable */
  function colour(variable) {
    probe.style.color = `var(--${variable})`;
    return getComputedStyle(probe).color;
  }
  const [ink, grid] = [() => colour("muted"), () => colour("line")];
  const font = `12px ${getComputedStyle(document.body).fontFamily}`;
  let isWhole = false;

  const plot = new uPlot(
    {
      width: 600,
      height: 300,
      padding: [12, 16, 0, 0],
      legend: { show: false },
      cursor: {
        y: false,
        drag: { setScale: false, dist: 8 },
        points: { size: 8, fill: (_, series) => `var(--slot-${series - 1})`, width: 0 },
      },
      scales: {
        x: { time: false, range: () => [-0.5, times.length - 0.5] },
        y: { range: (_, low, high) => valueRange(low, high) },
      },
      // uPlot scales the values and follows the cursor. The painter draws them.
      series: [{}, ...SLOTS.map(() => ({ paths: () => null, points: { show: false } }))],
      axes: [
        {
          stroke: ink,
          font,
          size: 32,
          grid: { show: false },
          ticks: { stroke: grid, width: 1, size: 5 },
          splits: (self) => timeMarks(self.width),
          values: (_, marks) => marks.map((index) => labels.get(index) ?? ""),
        },
        {
          stroke: ink,
          font,
          space: 48,
          filter: (_, marks) => marks.map((mark) => (isWhole && (mark * unit) % 1 ? null : mark)),
          grid: { stroke: grid, width: 1 },
          ticks: { show: false },
          values: (_, marks) =>
            axisLabels(marks.map((mark) => (mark === null ? null : mark * unit))),
          size: (_, texts) => 16 + 7.5 * Math.max(2, ...(texts ?? []).map((text) => text.length)),
        },
      ],
      hooks: { draw: [paint, showTip], setCursor: [showTip], setSelect: [zoomToSelection] },
    },
    [[], ...SLOTS.map(() => [])],
    area,
  );
  plot.over.append(tip);

  /** @param {number | null} low @param {number | null} high @returns {uPlot.Range.MinMax} */
  function valueRange(low, high) {
    if (low === null || high === null || (low === 0 && high === 0)) return [0, 1];
    if (isAmount) return [Math.min(0, low * 1.08), Math.max(0, high * 1.08)];
    // The least margin keeps the axis's marks apart in doubles, however close the values are.
    const margin = Math.max((high - low) * 0.1 || Math.abs(high) * 0.1, Math.abs(high) * 1e-9);
    return [low >= 0 ? Math.max(0, low - margin) : low - margin, high + margin];
  }

  /** @param {number} width */
  function timeMarks(width) {
    labels = ticks(times, shown.step, zone, Math.max(2, (width - 40) / LABEL_PIXELS));
    return [...labels.keys()];
  }

  /** @param {uPlot} self */
  function paint(self) {
    const { ctx: pen, bbox } = self;
    const ratio = uPlot.pxRatio;
    /** @param {number} value */
    const heightOf = (value) => (self.valToPos(value, "y", true) - bbox.top) / ratio;
    const traces = shown.lines.map(({ slot }) => ({
      slot,
      colour: colour(`slot-${slot}`),
      heights: Array.from(self.data[slot + 1] ?? [], (v) => (v == null ? null : heightOf(v))),
    }));
    pen.save();
    pen.setTransform(ratio, 0, 0, ratio, bbox.left, bbox.top);
    const [width, height] = [bbox.width / ratio, bbox.height / ratio];
    const brush = painter(pen, {
      width,
      height,
      zero: heightOf(0),
      partial,
      paper: colour("card"),
    });
    brush.stripes(colour("edge"));
    const alone = traces.length === 1;
    // The first line is painted last, to lie on top.
    for (const trace of traces.toReversed()) {
      if (isAmount && alone && times.length <= MOST_BARS) brush.bars(trace);
      else {
        if (isAmount && !named) brush.area(trace, colour("wash"));
        brush.line(trace, !alone);
      }
    }
    pen.restore();
  }

  /** @param {uPlot} self */
  function showTip(self) {
    const index = self.cursor.idx ?? -1;
    fill(tip, tooltip(shown, named, partial, index, zone));
    const x = self.valToPos(index, "x");
    const left =
      x + 12 + tip.offsetWidth < self.over.clientWidth ? x + 12 : x - 12 - tip.offsetWidth;
    tip.style.left = `${Math.max(-self.over.offsetLeft, left)}px`;
  }

  /** @param {uPlot} self */
  function zoomToSelection(self) {
    const { left, width } = self.select;
    const first = times[self.posToIdx(left)];
    const after = times[self.posToIdx(left + width) + 1];
    self.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    if (first === undefined || width <= 0) return;
    // The first step may begin before the range does.
    zoom(Math.max(first, shown.fromTime), after ?? shown.toTime);
  }

  const hideCursor = () => plot.setCursor({ left: -10, top: -10 });
  area.addEventListener("keydown", (event) => {
    if (event.key === "Escape") return hideCursor();
    const last = times.length - 1;
    const at = plot.cursor.idx ?? last + 1;
    const index = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last }[event.key];
    if (index === undefined || event.altKey) return;
    event.preventDefault();
    plot.setCursor({ left: plot.valToPos(Math.max(0, Math.min(last, index)), "x"), top: 10 });
  });
  area.addEventListener("blur", hideCursor);

  const resizes = new ResizeObserver(() => {
    const { clientWidth: width, clientHeight: height } = area;
    if (width) plot.setSize({ width, height });
  });
  resizes.observe(area);
  themes.addEventListener("change", () => plot.redraw(), { signal });
  signal.addEventListener("abort", () => {
    resizes.disconnect();
    plot.destroy();
  });

  /** @param {Chart} latest @param {string} latestZone @param {boolean} withNames */
  function show(latest, latestZone, withNames) {
    [shown, zone, named] = [latest, latestZone, withNames];
    times = shown.lines[0]?.points.map(({ time }) => time) ?? [];
    partial = whyChartPartial(shown, zone);
    const names = shown.lines.map(({ name }) => name).join(", ");
    area.ariaLabel = `Chart of ${names}, ${plural(times.length, "point")}. The arrow keys read them.`;
    fill(key, legend(shown, named, partial));

    const columns = SLOTS.map((slot) => {
      const line = shown.lines.find((one) => one.slot === slot);
      return line?.points.map(({ value }) => (value === null ? null : Number(value))) ?? [];
    });
    const known = columns.flat().filter((value) => value !== null);
    isWhole = isAmount && known.every(Number.isInteger);
    const largest = known.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    const extreme = largest > 1e12 || (largest > 0 && largest < 1e-6);
    unit = extreme ? 10 ** Math.floor(Math.log10(largest)) : 1;
    const scaled = columns.map((column) =>
      times.map((_, index) => column[index] ?? null).map((value) => value && value / unit),
    );
    plot.setData([[...times.keys()], ...scaled]);
  }

  return {
    element: h("div", "chart-frame", area, key, probe),
    /** One series, which the page names. @param {Api.Series} series @param {string} zone */
    draw(series, zone) {
      show(
        { ...series, lines: [{ name: series.key, slot: 0, points: series.points }] },
        zone,
        false,
      );
    },
    /** Up to `MOST_LINES`, with their names. @param {Chart} lines @param {string} zone */
    compare(lines, zone) {
      show(lines, zone, true);
    },
  };
}
