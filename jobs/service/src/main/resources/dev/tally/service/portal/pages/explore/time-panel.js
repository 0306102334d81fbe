/** The picked groups over time, as a chart and as a table. */
import { chart } from "../chart/chart.js";
import { valuesTable } from "../chart/values-table.js";
import { fill, h } from "../kit/dom.js";
import { loading } from "../kit/widgets.js";
import { STEPS } from "../range/steps.js";
import { isAmount } from "../words/aggregations.js";
import { exportButton } from "./export-button.js";

/** @import { Chart } from "../chart/chart.js" */
/** @import { Ranking } from "./totals.js" */
/** @import { View } from "./view.js" */

/** @param {CounterVisit} visit @param {(from: number, to: number) => void} zoom */
export function timePanel(visit, zoom) {
  const plot = chart(visit.signal, isAmount(visit.counter().aggregation), zoom);
  const [title, about, state] = [h("h2"), h("p", "note"), h("div")];
  const csv = exportButton("CSV by step", true, visit);
  const values = valuesTable();
  const body = h("div", "stack tight", plot.element, values.element);
  const head = h("div", "card-head", h("div", {}, title, about), csv.element);
  const element = h(
    "section",
    { class: "over-time card stack tight", "aria-label": "Over time" },
    head,
    csv.problem,
    state,
    body,
  );

  /** Puts something in the chart's place. @param {HTMLElement} reason */
  function explain(reason) {
    body.hidden = true;
    fill(state, reason);
  }

  return {
    element,
    explain,
    clear() {
      element.hidden = true;
      csv.offer(null);
      explain(loading());
    },
    /** Until `draw`, the lines are those of the groups that were picked before. */
    dim() {
      body.ariaBusy = "true";
    },
    /** @param {View} view @param {Ranking} ranking @param {number} charted how many groups */
    announce(view, ranking, charted) {
      const { groups, step } = ranking;
      fill(title, `By ${STEPS.get(step)?.toLowerCase()}`);
      const some = groups && !view.compare.length && groups.rows.length > charted;
      fill(about, some && `The ${charted} largest groups. Tick others to compare them.`);
      csv.offer({ view, ranking });
    },
    /** @param {Chart} lines @param {string} zone */
    draw(lines, zone) {
      element.hidden = body.hidden = false;
      body.ariaBusy = null;
      fill(state);
      plot.compare(lines, zone);
      values.show(lines, zone);
    },
  };
}
