/** Saves all groups of a view as CSV, however few of them the page shows. */
import { fill, h } from "../kit/dom.js";
import { button, icon } from "../kit/widgets.js";
import { downloadCsv } from "../service/download.js";
import { refusal } from "./refusal.js";
import { question } from "./totals.js";

/** @import { Ranking } from "./totals.js" */
/** @import { View } from "./view.js" */

/**
 * @param {string} label @param {boolean} stepped whether each group gets a row for each step
 * @param {CounterVisit} visit
 */
export function exportButton(label, stepped, visit) {
  /** @type {{view: View, ranking: Ranking} | null} */
  let shown = null;
  let saving = false;
  const problem = h("div");
  const text = h("span", {}, label);
  const element = button([icon("download"), text], save);

  async function save() {
    if (!shown || saving) return;
    const { view, ranking } = shown;
    const counter = visit.counter();
    const step = stepped ? ranking.step : "";
    const params = { ...question(counter, view), groupBy: view.groupBy.join(","), step };
    const names = [
      counter.name,
      [...view.filter.values()].flat().join(" "),
      view.groupBy.length ? ["by", ...view.groupBy].join(" ") : "",
      counter.aggregation === "percentile" ? `p${view.p || 50}` : "",
      // The file has no column that says so.
      ranking.overall.rows[0]?.estimated ? "estimated" : "",
      step,
    ];
    saving = true;
    fill(text, "Preparing…");
    fill(problem);
    await downloadCsv(
      "v1/totals",
      params,
      ranking.overall,
      names.filter(Boolean),
      visit.signal,
    ).catch((error) => fill(problem, refusal(error, view, save)));
    saving = false;
    fill(text, label);
  }

  return {
    element,
    problem,
    /** @param {typeof shown} latest null while the page has no answer to its view */
    offer(latest) {
      shown = latest;
      element.hidden = !shown;
      if (!shown) fill(problem);
    },
  };
}
