/** One key over time: its figures, the chart, the table, the CSV and the curl. */

import { chart } from "../chart/chart.js";
import { fill, h } from "../kit/dom.js";
import { query } from "../kit/links.js";
import {
  button,
  copyable,
  empty,
  failure,
  figure,
  icon,
  loading,
  notice,
  number,
} from "../kit/widgets.js";
import { answerMarks } from "../range/answer-marks.js";
import { STEPS } from "../range/steps.js";
import { refused } from "../service/api.js";
import { downloadCsv } from "../service/download.js";
import { poll } from "../service/poll.js";
import { hasToken } from "../service/token.js";
import { AGGREGATIONS, isAmount } from "../words/aggregations.js";
import { compare, grouped } from "../words/numbers.js";
import { isPartial, localText, stepName } from "../words/times.js";
import { loadSeries } from "./series.js";
import { curl, dataSpan } from "./view.js";

/** @import { View } from "./view.js" */

const MOST_ROWS = 1000;

/** @param {Api.Series} series @param {string} zone */
function extremes(series, zone) {
  const { points, step } = series;
  const known = points.flatMap(({ time, value }) => (value === null ? [] : [{ time, value }]));
  if (known.length < 2 || !dataSpan(points)) return [];
  const unit = step === "15m" ? "quarter hour" : STEPS.get(step)?.toLowerCase();
  const highest = known.reduce((a, b) => (compare(b.value, a.value) > 0 ? b : a));
  // A step that has only begun would nearly always be the lowest.
  const partial = points
    .filter((_, index) => isPartial(series, index, zone))
    .map(({ time }) => time);
  const lowest = known
    .filter(({ time }) => !partial.includes(time))
    .reduce((a, b) => (compare(b.value, a.value) < 0 ? b : a), highest);
  return [
    figure(`Highest ${unit}`, number(highest.value), stepName(highest.time, step, zone)),
    figure(`Lowest ${unit}`, number(lowest.value), stepName(lowest.time, step, zone)),
  ];
}

/** @param {Api.Series} series @param {string} zone */
function table({ points, step }, zone) {
  const rows = points
    .slice(0, MOST_ROWS)
    .map(({ time, value }) =>
      h("tr", {}, h("td", {}, stepName(time, step, zone)), h("td", {}, number(value))),
    );
  const cut = `The first ${grouped(MOST_ROWS)} rows. The CSV has all ${grouped(points.length)}.`;
  return h(
    "table",
    {},
    points.length > MOST_ROWS && h("caption", "note", cut),
    h("thead", {}, h("tr", {}, h("th", {}, "Time"), h("th", {}, "Value"))),
    h("tbody", {}, rows),
  );
}

/**
 * @param {Api.Counter} counter @param {View} view changed in place by `change`
 * @param {(changes: Partial<View>) => void} change @param {AbortSignal} signal
 */
export function seriesPanel(counter, view, change, signal) {
  /** @type {Awaited<ReturnType<typeof loadSeries>> | null} */
  let shown = null;
  let viewChanged = false;

  const plot = chart(signal, isAmount(counter.aggregation), (from, to) =>
    change({ range: "custom", from: localText(from, view.zone), to: localText(to, view.zone) }),
  );
  const title = h("h2", "key");
  const marks = answerMarks(signal);
  const problem = h("div");
  const state = h("div", {}, loading());
  const blank = h("div");
  const figures = h("dl", "figures");
  const command = h("div");
  const rows = h("div", { class: "rows", tabindex: 0, role: "group", "aria-label": "Values" });
  const values = h("details", { toggle: showTable }, h("summary", {}, "Values as a table"), rows);
  const csv = button([icon("download"), "CSV"], download);
  const body = h("div", "stack", marks.notes, figures, blank, plot.element, command, values);
  const head = h("div", "card-head", h("div", {}, title, marks.line), csv);
  head.hidden = body.hidden = true;

  function showTable() {
    fill(rows, values.open && shown && table(shown.series, view.zone));
  }

  async function download() {
    if (!shown) return;
    const { params, series } = shown;
    try {
      await downloadCsv(
        "v1/series",
        params,
        series,
        [counter.name, series.key, series.step],
        signal,
      );
    } catch (error) {
      fill(problem, failure(error));
    }
  }

  /** @param {AbortSignal} signal */
  async function load(signal) {
    if (!view.key || !view.range) return;
    shown = await loadSeries(view, signal, counter.resolution);
    const { series, total, params } = shown;
    fill(title, h("bdi", {}, series.key));
    marks.show(series, view.zone);
    const whole = AGGREGATIONS.get(counter.aggregation) ?? "";
    fill(
      figures,
      figure(whole, number(total), "Over the whole range"),
      extremes(series, view.zone),
    );
    const nothing = view.range !== "all" && Number(total) === 0 && !dataSpan(series.points);
    const showAll = button("Show all its data", () => change({ range: "all", step: "" }));
    fill(blank, nothing && notice("info", "This key has nothing to show in this range.", showAll));
    const url = new URL(`v1/series${query(params)}`, location.href);
    fill(command, copyable(curl(url.href, hasToken())));
    showTable();
    settle(true);
    fill(problem);
    plot.draw(series, view.zone);
  }

  /** @param {boolean} withData */
  function settle(withData) {
    viewChanged = false;
    head.hidden = body.hidden = !withData;
    body.ariaBusy = null;
    fill(state);
  }

  const reload = poll(signal, 2000, load, (error) => {
    // Values that are merely old may stay beside the error. Those of another view may not.
    settle(!viewChanged && !body.hidden);
    body.ariaBusy = "true";
    marks.show(null, view.zone);
    const auto = view.step && button("Use the automatic step", () => change({ step: "" }));
    const wrong = refused(error, 400, 413);
    fill(problem, wrong ? notice("bad", error.message, auto) : failure(error, reload));
  });

  return {
    element: h(
      "section",
      { class: "card stack", "aria-label": "Chart" },
      head,
      problem,
      state,
      body,
    ),
    refresh() {
      viewChanged = true;
      body.ariaBusy = "true";
      reload();
    },
    charted: () => shown?.series,
    /** Says why there is no key to draw. @param {string} why @param {string} advice */
    explain(why, advice) {
      fill(state, empty(why, advice));
    },
  };
}
