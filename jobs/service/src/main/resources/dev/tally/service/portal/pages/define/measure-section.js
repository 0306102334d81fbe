/** What a counter makes of each event. */
import { fill, h } from "../kit/dom.js";
import { chip, field } from "../kit/fields.js";
import { AGGREGATIONS } from "../words/aggregations.js";
import { nameOf, nameText } from "../words/conditions.js";
import { section } from "./controls.js";
import { inFormula } from "./formulas.js";
import { FIELD_NAMES } from "./row-editors.js";
import { valuesToOffer } from "./suggestions.js";

const MEANINGS = new Map([
  ["count", "How many events there were."],
  ["sum", "The values added up, to the last digit."],
  ["avg", "The mean of the values."],
  ["min", "The smallest value."],
  ["max", "The largest value."],
  ["latest", "The number in the event with the latest time."],
  ["distinct", "How many different values there were. Above 512 it is an estimate."],
  ["percentile", "The median or any other percentile, which you pick when you look. Within 1%."],
]);

/** @param {import("./controls.js").Controls} controls */
export function measureSection({ entries, exists, change, text, choice, fixed }) {
  const meaning = h("span");
  const [fieldChips, formulaChips] = [h("div", "chips"), h("div", "chips")];
  const formula = text("valueExpression", { class: "code", placeholder: "quantity * price" });
  const sources = new Map([
    ["field", "A field"],
    ["formula", "A formula"],
  ]);
  const places = {
    aggregation: field(
      "aggregation",
      "Aggregation",
      choice("aggregation", AGGREGATIONS),
      fixed(meaning),
    ),
    valueFrom: field("valueFrom", "Value from", choice("valueFrom", sources)),
    valueField: field(
      "valueField",
      "Value field",
      text("valueField", { list: FIELD_NAMES }),
      fixed(null),
      fieldChips,
    ),
    valueExpression: field(
      "valueExpression",
      "Formula",
      formula,
      fixed(
        "Fields and numbers with + - * / and brackets, and round(x, places), ceil, floor, abs, min and max. A name with spaces goes in double quotes.",
      ),
      formulaChips,
    ),
  };

  /** At the caret. @param {string} name */
  function insert(name) {
    const end = formula.value.length;
    formula.setRangeText(
      inFormula(name),
      formula.selectionStart ?? end,
      formula.selectionEnd ?? end,
      "end",
    );
    formula.focus();
    change({ valueExpression: formula.value });
  }

  /** @param {Api.Field} offered */
  function formulaChip({ name, examples }) {
    const inserter = chip(name, false, () => insert(name), "", examples.join(", "));
    inserter.ariaPressed = null;
    return inserter;
  }

  return {
    element: section(
      "Measure what?",
      h("div", "pair", places.aggregation.element, places.valueFrom.element),
      places.valueField.element,
      places.valueExpression.element,
    ),
    places,
    /** @param {Api.Field[]} known */
    refresh(known) {
      const { aggregation, valueField } = entries;
      const valueFrom = aggregation === "count" ? null : entries.valueFrom;
      fill(meaning, MEANINGS.get(aggregation));
      places.valueFrom.element.hidden = !valueFrom || exists;
      places.valueField.element.hidden = valueFrom !== "field";
      places.valueExpression.element.hidden = valueFrom !== "formula";
      if (exists) return;
      fill(
        fieldChips,
        valuesToOffer(known, aggregation === "distinct").map(({ name, examples }) =>
          chip(
            name,
            name === nameOf(valueField),
            () => change({ valueField: nameText(name) }),
            "",
            examples.join(", "),
          ),
        ),
      );
      fill(formulaChips, valuesToOffer(known, false).map(formulaChip));
    },
  };
}
