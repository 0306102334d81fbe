/** The largest groups as a table, from which they are picked for the chart or drilled into. */
import { MOST_LINES, swatch } from "../chart/symbols.js";
import { fill, h } from "../kit/dom.js";
import { counterLink, query } from "../kit/links.js";
import { button, number } from "../kit/widgets.js";
import { valueName } from "../words/aggregations.js";
import { grouped, plural } from "../words/numbers.js";
import { exportButton } from "./export-button.js";
import { drilled, flipped, groupName, idOfRow, TOGETHER, valuesOf } from "./groups.js";
import { keyLinks } from "./key-links.js";
import { linkParams, TOPS } from "./view.js";

/** @import { Child } from "../kit/dom.js" */
/** @import { Ranking } from "./totals.js" */
/** @import { View } from "./view.js" */

/** Each in its own direction of writing. @param {string[]} texts */
const dotted = (texts) => texts.flatMap((text, index) => [index > 0 && " · ", h("bdi", {}, text)]);

/** Bars from a common zero, which negative values reach left of. @param {Api.TotalsRow[]} rows */
function barsOf(rows) {
  const values = rows.map(({ value }) => Number(value ?? 0));
  const low = Math.min(0, ...values);
  const spread = Math.max(0, ...values) - low || 1;
  return values.map((value) => {
    const bar = h("span", value < 0 ? "bar negative" : "bar");
    bar.style.marginLeft = `${((100 * (Math.min(0, value) - low)) / spread).toFixed(1)}%`;
    bar.style.width = `${((100 * Math.abs(value)) / spread).toFixed(1)}%`;
    return bar;
  });
}

/** @param {CounterVisit} visit @param {(changes: Partial<View>) => void} change */
export function groupsPanel(visit, change) {
  // A control that looks the same outlives the answer that it was made for.
  let [charted, nextTop] = [/** @type {string[]} */ ([]), 0];

  const title = h("h2");
  const csv = exportButton("CSV of all groups", false, visit);
  const rows = h("div", { class: "rows", tabindex: 0, role: "group", "aria-label": "Ranking" });
  const foot = h("div", "card-foot");
  const head = h("div", "card-head", title, csv.element);
  const element = h(
    "section",
    { class: "groups card stack tight", "aria-label": "Groups" },
    head,
    csv.problem,
    rows,
    foot,
  );

  /** @param {string} id */
  function pick(id) {
    charted = flipped(charted, id).slice(0, MOST_LINES);
    change({ compare: charted.length ? charted : [TOGETHER] });
  }

  /** The last button to be pressed goes away, and must not take the focus along. @param {string} label @param {() => Partial<View>} changes */
  function footButton(label, changes) {
    function press() {
      rows.focus({ preventScroll: true });
      change(changes());
    }
    const control = button(label, press, "quiet add");
    control.dataset.id = label;
    return control;
  }

  /**
   * @param {string} id @param {Map<string, number>} slots @param {Api.TotalsRow | undefined} total
   * @param {Child[]} content
   */
  function row(id, slots, total, ...content) {
    const slot = slots.get(id);
    const box = h("input", {
      type: "checkbox",
      "aria-label": `Chart ${groupName(id)}`,
      "data-id": `chart ${id}`,
      checked: slot !== undefined,
      // The chart has room for so many lines, and must have one.
      disabled: slot === undefined ? slots.size >= MOST_LINES : id === TOGETHER && slots.size === 1,
      change: () => pick(id),
    });
    return h(
      "tr",
      {},
      h("td", {}, h("label", "check", box, slot !== undefined && swatch(slot))),
      h("td", "group", ...content),
      h("td", {}, number(total?.value ?? null, total?.estimated)),
    );
  }

  return {
    element,
    clear() {
      element.hidden = true;
      csv.offer(null);
    },
    /** @param {View} view @param {Ranking} ranking @param {Map<string, number>} slots of the charted groups */
    show(view, ranking, slots) {
      const { groups, overall } = ranking;
      element.hidden = !groups?.rows.length;
      if (!groups) return;
      const counter = visit.counter();
      charted = [...slots.keys()];
      nextTop = TOPS.find((top) => top > groups.rows.length) ?? 0;
      csv.offer({ view, ranking });
      const count = groups.rows.length;
      fill(title, groups.more ? `The ${grouped(count)} largest groups` : plural(count, "group"));

      const bars = barsOf(groups.rows);
      const body = groups.rows.map((total, index) => {
        const id = idOfRow(total, view.groupBy);
        const within = drilled(view, counter.template, id);
        const href = counterLink(counter.name, "explore") + query(linkParams(within));
        const drill = h("a", { href, "data-id": `drill ${id}` }, dotted(valuesOf(id)));
        return row(id, slots, total, h("div", {}, drill, keyLinks(counter, within)), bars[index]);
      });
      const columns = ["Chart", dotted(view.groupBy), valueName(counter.aggregation, view.p)];
      const together = [
        groupName(TOGETHER),
        groups.more && h("span", "note", ", also those not listed"),
      ];
      fill(
        rows,
        h(
          "table",
          {},
          h(
            "thead",
            {},
            h(
              "tr",
              {},
              columns.map((label) => h("th", { scope: "col" }, label)),
            ),
          ),
          h("tbody", {}, body),
          h("tfoot", {}, row(TOGETHER, slots, overall.rows[0], together)),
        ),
      );
      const notes = [
        groups.more && "Groups with lower values are left out here. The CSV has them all.",
        slots.size >= MOST_LINES && `The chart takes ${MOST_LINES} lines at most.`,
      ];
      fill(
        foot,
        notes.map((note) => note && h("p", "note", note)),
        groups.more && nextTop > 0 && footButton("Show more", () => ({ top: nextTop })),
        view.compare.length > 0 && footButton("Chart the largest", () => ({ compare: [] })),
      );
    },
  };
}
