/** One key over time: its figures, the chart, the table, the CSV and the curl. */

import { chart } from "../chart/chart.js";
import { valuesTable } from "../chart/values-table.js";
import { fill, h } from "../kit/dom.js";
import { counterLink, query } from "../kit/links.js";
import { button, copyable, failure, icon, loading } from "../kit/widgets.js";
import { answerMarks } from "../range/answer-marks.js";
import { rangeBetween } from "../range/ranges.js";
import { whyRefused } from "../range/refusals.js";
import { get, refused } from "../service/api.js";
import { downloadCsv } from "../service/download.js";
import { poll } from "../service/poll.js";
import { hasToken } from "../service/token.js";
import { isAmount, valueName } from "../words/aggregations.js";
import { dimensionsOf, fieldsOf } from "../words/templates.js";
import { figuresOf } from "./figures.js";
import { linkButton, remarkNotice, remarkState } from "./remark-widgets.js";
import { dataRemarks, FOREIGN_KEY, KEY_WITHOUT_DATA } from "./remarks.js";
import { loadSeries } from "./series.js";
import { curl, linksFrom } from "./view.js";

/** @import { View } from "./view.js" */

/**
 * A link to the counter that a key does belong to, if any.
 * @param {View} view @param {AbortSignal} signal @returns {Promise<[string, string][]>}
 */
async function ownerLinks(view, signal) {
  try {
    const { counter } = await get("v1/count", { key: view.key, fromTime: "now" }, signal);
    const href = counterLink(counter) + query({ ...view, prefix: "" });
    return [[href, "Open it in its own counter"]];
  } catch (error) {
    if (refused(error, 400, 404)) return [];
    throw error;
  }
}

/**
 * @param {CounterVisit} visit @param {View} view changed in place by `change`
 * @param {(changes: Partial<View>) => void} change
 */
export function seriesPanel(visit, view, change) {
  const { signal } = visit;
  const { template, aggregation } = visit.counter();
  /** @type {{charted: import("./series.js").Charted, names: string[]} | null} */
  let shown = null;
  let viewChanged = false;

  const plot = chart(signal, isAmount(aggregation), (from, to) =>
    change(rangeBetween(from, to, view.zone)),
  );
  const title = h("h2", "key-fields");
  const marks = answerMarks(visit, change);
  const [problem, downloadProblem, state] = [h("div"), h("div"), h("div", {}, loading())];
  const remarks = h("div", "stack tight");
  const figures = h("dl", "figures");
  const links = h("div", "actions");
  const command = h("div");
  const values = valuesTable();
  const csv = button([icon("download"), "CSV"], download);
  const program = h("details", {}, h("summary", {}, "For developers"), command);
  const drawing = h("div", "stack", plot.element, h("div", "stack tight", values.element, program));
  const body = h("div", "stack", remarks, figures, drawing);
  const actions = h("div", "actions", links, csv);
  const head = h("div", "card-head key-head", h("div", {}, title, marks.line), actions);
  const ofView = [head, body, state, marks.notes];
  head.hidden = body.hidden = true;

  async function download() {
    if (!shown) return;
    const { params, series } = shown.charted;
    fill(downloadProblem);
    try {
      await downloadCsv("v1/series", params, series, shown.names, signal);
    } catch (error) {
      if (!signal.aborted) fill(downloadProblem, failure(error));
    }
  }

  /** @param {Record<string, string>} dimensions */
  function showTitle(dimensions) {
    const fields = fieldsOf(template).map((field) =>
      h("span", {}, h("bdi", "note", field), " ", h("bdi", {}, dimensions[field]), " "),
    );
    fill(title, fields.length ? fields : view.key);
    title.title = view.key;
  }

  /** @param {AbortSignal} signal */
  async function load(signal) {
    if (!view.key || !view.range) return;
    const counter = visit.counter();
    const dimensions = dimensionsOf(template, view.key);
    if (!dimensions) return explain({ ...FOREIGN_KEY, links: await ownerLinks(view, signal) });
    const charted = await loadSeries(counter, view, dimensions, signal);
    if (!charted) return explain(KEY_WITHOUT_DATA);
    const { series, params } = charted;
    const { p, zone } = view;
    const parts = fieldsOf(template).map((field) => dimensions[field] ?? "");
    const percentile = aggregation === "percentile" ? [`p${p || 50}`] : [];
    // The file has no column that says so.
    const estimated = series.points.some((point) => point.estimated) ? ["estimated"] : [];
    shown = { charted, names: [counter.name, ...parts, ...percentile, ...estimated, series.step] };

    showTitle(dimensions);
    fill(links, linksFrom(counter, view, dimensions).map(linkButton));
    fill(
      remarks,
      dataRemarks(charted).map((one) => remarkNotice(one, change)),
    );
    fill(figures, figuresOf(charted, aggregation, p));
    const url = new URL(`v1/series${query(params)}`, location.href);
    fill(command, copyable(curl(url.href, hasToken())));
    const line = { name: valueName(aggregation, p), slot: 0, points: series.points };
    values.show({ ...series, lines: [line] }, zone);
    settle(true);
    marks.show(series, zone);
    figures.hidden = drawing.hidden = csv.hidden = !series.points.length;
    if (series.points.length) plot.draw(series, zone);
  }

  /** @param {boolean} withData @param {HTMLElement} [instead] @param {HTMLElement} [trouble] */
  function settle(withData, instead, trouble) {
    viewChanged = false;
    if (!withData) shown = null;
    head.hidden = body.hidden = !withData;
    for (const part of ofView) part.ariaBusy = null;
    marks.notes.hidden = !withData;
    fill(state, instead);
    fill(problem, trouble);
  }

  /**
   * Says why there is nothing to draw.
   * @param {import("./remarks.js").Remark} why @param {Api.Answer} [answer] the one that had no key
   */
  function explain(why, answer) {
    settle(false, remarkState(why, change));
    marks.show(answer ?? null, view.zone);
    marks.notes.hidden = !answer;
  }

  const reload = poll(signal, 2000, load, (error) => {
    const why = whyRefused(error, view);
    if (why) return explain(why);
    // Values that are merely old may stay beside the error. Those of another view may not.
    settle(!viewChanged && !body.hidden, undefined, failure(error, reload));
    body.ariaBusy = "true";
    marks.show(null, view.zone);
  });

  return {
    element: h(
      "section",
      { class: "card stack", "aria-label": "Chart" },
      head,
      problem,
      downloadProblem,
      state,
      body,
    ),
    refresh() {
      viewChanged = true;
      for (const part of ofView) part.ariaBusy = "true";
      fill(downloadProblem);
      reload();
    },
    /** Those of the range, which hold for the top keys too. */
    notes: marks.notes,
    charted: () => shown?.charted.series,
    explain,
  };
}
