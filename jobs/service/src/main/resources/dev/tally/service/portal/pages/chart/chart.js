/**
 * The chart of one series. Its x axis counts steps, not seconds: every day is as wide as the next,
 * and the labels come from the chosen zone, whatever the browser's own is.
 */
import { fill, h } from "../kit/dom.js";
import { themes } from "../kit/theme.js";
import { number } from "../kit/widgets.js";
import uPlot from "../uplot.js";
import { axisLabels, plural } from "../words/numbers.js";
import { isPartial, stepName } from "../words/times.js";
import { ticks } from "./ticks.js";

const MOST_BARS = 120;
const LABEL_PIXELS = 60;

/**
 * @param {AbortSignal} signal
 * @param {boolean} isAmount whether to start at 0, and to draw bars where they fit
 * @param {(from: number, to: number) => void} zoom takes the range that the user dragged over
 */
export function chart(signal, isAmount, zoom) {
  /** @type {Omit<Api.Series, "key">} */
  let series = { points: [], step: "1h", fromTime: 0, toTime: 0 };
  let zone = "UTC";
  // uPlot gives no axis to numbers of over 17 digits, so it draws them in multiples of this.
  let unit = 1;
  /** @type {Map<number, string>} */
  let labels = new Map();

  const tip = h("div", { class: "tip", role: "status" });
  const element = h("div", { class: "chart", tabindex: 0, role: "group" });
  // A canvas cannot use CSS variables, so the style sheet lends it these properties' colours.
  /** @param {"color" | "caretColor" | "columnRuleColor" | "textDecorationColor"} property */
  const colour = (property) => () => getComputedStyle(element)[property];
  const [ink, accent, grid, wash] = [
    colour("color"),
    colour("caretColor"),
    colour("columnRuleColor"),
    colour("textDecorationColor"),
  ];
  const font = `12px ${getComputedStyle(document.body).fontFamily}`;
  const isWhole = () =>
    isAmount && series.points.every(({ value }) => Number.isInteger(Number(value)));
  const hasBars = () => isAmount && series.points.length <= MOST_BARS;
  const bars = uPlot.paths.bars?.({ size: [0.72, 56], radius: 0.12 });
  const line = uPlot.paths.linear?.();

  const plot = new uPlot(
    {
      width: 600,
      height: 300,
      padding: [12, 16, 0, 0],
      legend: { show: false },
      cursor: {
        y: false,
        drag: { setScale: false, dist: 8 },
        points: { size: 8, fill: "var(--accent)", stroke: "var(--card)", width: 1 },
      },
      scales: {
        x: { time: false, range: () => [-0.5, series.points.length - 0.5] },
        y: { range: (_, low, high) => valueRange(low, high) },
      },
      series: [
        {},
        {
          stroke: accent,
          fill: () => (hasBars() ? accent() : isAmount ? wash() : "transparent"),
          width: 1.5,
          paths: (...args) => (hasBars() ? bars : line)?.(...args) ?? null,
          points: { show: false, filter: () => lonePoints(), size: 5, fill: accent },
        },
      ],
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
          filter: (_, marks) => marks.map((mark) => (isWhole() && (mark * unit) % 1 ? null : mark)),
          grid: { stroke: grid, width: 1 },
          ticks: { show: false },
          values: (_, marks) =>
            axisLabels(marks.map((mark) => (mark === null ? null : mark * unit))),
          size: (_, texts) => 16 + 7.5 * Math.max(2, ...(texts ?? []).map((text) => text.length)),
        },
      ],
      hooks: { setCursor: [showTip], setSelect: [zoomToSelection] },
    },
    [[], []],
    element,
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
    const times = series.points.map((point) => point.time);
    labels = ticks(times, series.step, zone, Math.max(2, (width - 40) / LABEL_PIXELS));
    return [...labels.keys()];
  }

  /** A line cannot show a value between two gaps. */
  function lonePoints() {
    /** @param {number} index */
    const has = (index) => (series.points[index]?.value ?? null) !== null;
    const lone = [...series.points.keys()].filter((i) => has(i) && !has(i - 1) && !has(i + 1));
    return hasBars() || !lone.length ? null : lone;
  }

  /** @param {uPlot} self */
  function showTip(self) {
    const index = self.cursor.idx ?? -1;
    const point = series.points[index];
    if (!point) return fill(tip);
    const part = isPartial(series, index, zone) && " · partial";
    fill(
      tip,
      h("span", "note", stepName(point.time, series.step, zone), part),
      number(point.value),
    );
    const x = self.valToPos(index, "x");
    const left =
      x + 12 + tip.offsetWidth < self.over.clientWidth ? x + 12 : x - 12 - tip.offsetWidth;
    tip.style.left = `${Math.max(-self.over.offsetLeft, left)}px`;
  }

  /** @param {uPlot} self */
  function zoomToSelection(self) {
    const { left, width } = self.select;
    const first = series.points[self.posToIdx(left)];
    const after = series.points[self.posToIdx(left + width) + 1];
    self.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    if (first && width > 0) zoom(first.time, after?.time ?? series.toTime);
  }

  element.addEventListener("keydown", (event) => {
    const last = series.points.length - 1;
    const at = plot.cursor.idx ?? last + 1;
    const index = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last }[event.key];
    if (index === undefined || event.altKey) return;
    event.preventDefault();
    plot.setCursor({ left: plot.valToPos(Math.max(0, Math.min(last, index)), "x"), top: 10 });
  });
  element.addEventListener("blur", () => plot.setCursor({ left: -10, top: -10 }));

  const resizes = new ResizeObserver(() => {
    const { clientWidth: width, clientHeight: height } = element;
    if (width) plot.setSize({ width, height });
  });
  resizes.observe(element);
  themes.addEventListener("change", () => plot.redraw(), { signal });
  signal.addEventListener("abort", () => {
    resizes.disconnect();
    plot.destroy();
  });

  return {
    element,
    /** @param {Api.Series} shown @param {string} shownZone */
    draw(shown, shownZone) {
      series = shown;
      zone = shownZone;
      const values = shown.points.map(({ value }) => (value === null ? null : Number(value)));
      element.ariaLabel = `Chart of ${shown.key}, ${plural(values.length, "point")}. The arrow keys read them.`;
      const largest = Math.max(...values.map((value) => Math.abs(value ?? 0)));
      unit =
        largest > 1e12 || (largest > 0 && largest < 1e-6)
          ? 10 ** Math.floor(Math.log10(largest))
          : 1;
      plot.setData([[...values.keys()], values.map((value) => value && value / unit)]);
    },
  };
}
