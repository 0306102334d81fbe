/** The value of all that a view covers, and what the answer says about itself. */
import { fill, h } from "../kit/dom.js";
import { button, empty, notice, number } from "../kit/widgets.js";
import { answerMarks } from "../range/answer-marks.js";
import { spanRemarks } from "../range/data-span.js";
import { ALL_TIME } from "../range/refusals.js";
import { valueName } from "../words/aggregations.js";
import { keyLinks } from "./key-links.js";

/** @import { Ranking } from "./totals.js" */
/** @import { View } from "./view.js" */

/** Why the groups' values do not add up to the overall one. */
const NO_SUM = new Map([
  ["avg", "Of all events, so a group with more events weighs more."],
  ["distinct", "A value that is in several groups counts once."],
  ["percentile", "Of all events, and not of the groups' values."],
]);

/** @param {View} view */
function filterInWords({ filter }) {
  const parts = [...filter].flatMap(([field, values], index) => [
    index ? ", and " : " where ",
    h("bdi", {}, field),
    ...values.flatMap((value, place) => [place ? " or " : " is ", h("bdi", {}, `“${value}”`)]),
  ]);
  return parts.length ? parts : ", all together";
}

/** @param {CounterVisit} visit @param {(changes: Partial<View>) => void} change */
export function summaryPanel(visit, change) {
  const marks = answerMarks(visit, change);
  const [total, links, nothing] = [h("dl", "figure"), h("div"), h("div")];
  const remarks = h("div", "stack tight");
  const element = h(
    "section",
    { class: "card stack tight", "aria-label": "Total" },
    h("div", "card-head", h("div", {}, total, marks.line), links),
    marks.notes,
    remarks,
    nothing,
  );

  return {
    element,
    /** The numbers stay, but no longer as live ones. */
    doubt: () => marks.show(null, ""),
    clear() {
      element.hidden = true;
      fill(nothing);
    },
    /** @param {View} view @param {Ranking} ranking */
    show(view, { overall, groups, span }) {
      const counter = visit.counter();
      const { aggregation } = counter;
      const { value = null, estimated = false } = overall.rows[0] ?? {};
      const label = [valueName(aggregation, view.p), filterInWords(view)].flat();
      const notes = [estimated && "An estimate.", groups && NO_SUM.get(aggregation)];
      const note = h("dd", "note", notes.filter(Boolean).join(" "));
      fill(total, h("dt", {}, label), h("dd", "value", number(value, estimated)), note);
      fill(links, keyLinks(counter, view));
      marks.show(overall, view.zone);
      fill(
        remarks,
        spanRemarks(counter, view, span, overall).map((text) => notice("info", text)),
      );
      element.hidden = false;
    },
    /** @param {View} view @param {boolean} hasData */
    markEmpty({ range, filter }, hasData) {
      const ways = [
        range !== "all" && button(ALL_TIME.label, () => change(ALL_TIME.changes)),
        filter.size > 0 && button("Show all keys", () => change({ filter: new Map() })),
      ];
      const [title, advice] = filter.size
        ? [
            "Nothing matches in this range",
            "A filter's values must match exactly, also in their case.",
          ]
        : [
            range === "all" ? "Nothing is counted yet" : "Nothing in this range",
            "Totals show here as soon as events are counted.",
          ];
      fill(nothing, !hasData && empty(title, advice, h("div", "actions", ways)));
    },
  };
}
