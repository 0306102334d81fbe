/** A chart's values as a table, which is only built while it is open. */
import { fill, h } from "../kit/dom.js";
import { number } from "../kit/widgets.js";
import { grouped } from "../words/numbers.js";
import { stepName } from "../words/times.js";
import { whyChartPartial } from "./partial.js";

/** @import { Chart } from "./chart.js" */

const MOST_ROWS = 1000;

/** Says why a step is not whole. @param {string | undefined} text */
export const stepMark = (text) => text && h("span", "badge step-mark", text);

/** @param {Chart} chart @param {string} zone */
function table(chart, zone) {
  const { lines, step } = chart;
  const steps = lines[0]?.points ?? [];
  const reasons = whyChartPartial(chart, zone);
  const rows = steps.slice(0, MOST_ROWS).map(({ time }, index) => {
    const cells = lines.map(({ points }) =>
      h("td", {}, number(points[index]?.value ?? null, points[index]?.estimated)),
    );
    return h("tr", {}, h("td", {}, stepName(time, step, zone), stepMark(reasons[index])), cells);
  });
  const cut = `The first ${grouped(MOST_ROWS)} of ${grouped(steps.length)} steps. The CSV goes to the end.`;
  const names = ["Time", ...lines.map(({ name }) => name)];
  const heads = names.map((name) => h("th", { scope: "col" }, h("bdi", {}, name)));
  return h(
    "table",
    {},
    steps.length > MOST_ROWS && h("caption", "note", cut),
    h("thead", {}, h("tr", {}, heads)),
    h("tbody", {}, rows),
  );
}

export function valuesTable() {
  /** @type {[Chart, string] | null} */
  let shown = null;
  const rows = h("div", {
    class: "rows chart-values",
    tabindex: 0,
    role: "group",
    "aria-label": "Values",
  });
  const element = h("details", { toggle: draw }, h("summary", {}, "Values as a table"), rows);

  function draw() {
    fill(rows, element.open && shown && table(...shown));
  }

  return {
    element,
    /** @param {Chart} chart @param {string} zone */
    show(chart, zone) {
      shown = [chart, zone];
      draw();
    },
  };
}
