/** The picked groups over time, as a chart and as a table. */
import { chart } from "../chart/chart.js";
import { whyChartPartial } from "../chart/partial.js";
import { fill, h } from "../kit/dom.js";
import { loading, number } from "../kit/widgets.js";
import { STEPS } from "../range/steps.js";
import { isAmount } from "../words/aggregations.js";
import { grouped } from "../words/numbers.js";
import { stepName } from "../words/times.js";
import { exportButton } from "./export-button.js";

/** @import { Chart } from "../chart/chart.js" */
/** @import { Ranking } from "./totals.js" */
/** @import { View } from "./view.js" */

const MOST_ROWS = 1000;

/** @param {Chart} shown @param {string} zone */
function table(shown, zone) {
  const { lines, step } = shown;
  const steps = lines[0]?.points ?? [];
  const reasons = whyChartPartial(shown, zone);
  const rows = steps.slice(0, MOST_ROWS).map(({ time }, index) => {
    const partial = reasons[index] && h("span", "note", " · partial");
    const cells = lines.map(({ points }) =>
      h("td", {}, number(points[index]?.value ?? null, points[index]?.estimated)),
    );
    return h("tr", {}, h("td", {}, stepName(time, step, zone), partial), cells);
  });
  const cut = `The first ${grouped(MOST_ROWS)} of ${grouped(steps.length)} steps. The CSV has all that have data.`;
  const names = ["Time", ...lines.map(({ name }) => name)];
  return h(
    "table",
    {},
    steps.length > MOST_ROWS && h("caption", "note", cut),
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        names.map((name) => h("th", { scope: "col" }, h("bdi", {}, name))),
      ),
    ),
    h("tbody", {}, rows),
  );
}

/** @param {CounterVisit} visit @param {(from: number, to: number) => void} zoom */
export function timePanel(visit, zoom) {
  /** @type {{lines: Chart, zone: string} | null} */
  let shown = null;

  const plot = chart(visit.signal, isAmount(visit.counter().aggregation), zoom);
  const [title, about, state] = [h("h2"), h("p", "note"), h("div")];
  const csv = exportButton("CSV by step", true, visit);
  const rows = h("div", { class: "rows", tabindex: 0, role: "group", "aria-label": "Values" });
  const values = h("details", { toggle: showTable }, h("summary", {}, "Values as a table"), rows);
  const body = h("div", "stack tight", plot.element, values);
  const head = h("div", "card-head", h("div", {}, title, about), csv.element);
  const element = h(
    "section",
    { class: "over-time card stack tight", "aria-label": "Over time" },
    head,
    csv.problem,
    state,
    body,
  );

  function showTable() {
    fill(rows, values.open && shown && table(shown.lines, shown.zone));
  }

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
      shown = { lines, zone };
      element.hidden = body.hidden = false;
      body.ariaBusy = null;
      fill(state);
      plot.compare(lines, zone);
      showTable();
    },
  };
}
