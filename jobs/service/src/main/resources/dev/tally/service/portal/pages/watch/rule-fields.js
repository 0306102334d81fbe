/** The controls of one rule. They write into a typed rule as the user types. */
import { fill, h } from "../kit/dom.js";
import { field, textInput } from "../kit/fields.js";
import { button, icon, options } from "../kit/widgets.js";
import { zoneOptions } from "../range/zones.js";
import { PERIODS, WINDOW_UNITS } from "../words/alerts.js";
import { isPeriod, keyFields, MAX_THRESHOLDS } from "./typed-rules.js";

/** @import { TypedRule, Watched } from "./typed-rules.js" */
/** @typedef {{control: HTMLElement, error: HTMLElement}} Place */

/** @type {[string, string][]} */
const SPANS = [
  ["window", "The last…"],
  ...[...PERIODS].map(
    ([period, name]) => /** @type {[string, string]} */ ([period, `Each calendar ${name}`]),
  ),
  ["all", "All time"],
];

/** @param {string} label @param {() => void} click */
function removeButton(label, click) {
  const attributes = { type: "button", class: "quiet square", "aria-label": label, title: label };
  return h("button", { ...attributes, click }, icon("close"));
}

/** @param {string} id unique on the page @param {TypedRule} typed changed in place @param {() => void} changed */
export function ruleFields(id, typed, changed) {
  /**
   * @template {HTMLInputElement | HTMLSelectElement} Control
   * @param {Control} control @param {string} value @param {(value: string) => void} write
   */
  function bound(control, value, write) {
    control.value = value;
    control.addEventListener("input", () => {
      write(control.value);
      changed();
    });
    return control;
  }

  /** @param {"name" | "span" | "length" | "unit" | "zone" | "p"} name @param {HTMLInputElement | HTMLSelectElement} control */
  const own = (name, control) =>
    bound(control, typed[name], (value) => Object.assign(typed, { [name]: value }));

  const name = field(`${id}-name`, "Rule name", own("name", textInput()));
  const span = field(`${id}-span`, "Measured over", own("span", h("select", {}, options(SPANS))));
  const zone = field(
    `${id}-zone`,
    "On the clock of",
    own("zone", h("select", {}, zoneOptions(typed.zone))),
  );
  const length = own("length", textInput({ inputmode: "numeric" }));
  const window = field(`${id}-window`, "Window", length);
  const units = options([...WINDOW_UNITS].map(([unit, name]) => [unit, `${name}s`]));
  const lengthAndUnit = h("div", "joined");
  length.replaceWith(lengthAndUnit);
  lengthAndUnit.append(length, own("unit", h("select", { "aria-label": "Window unit" }, units)));
  const p = field(
    `${id}-p`,
    "Percentile",
    own("p", textInput({ inputmode: "decimal", placeholder: "50, the median" })),
  );

  const thresholdList = h("div", "thresholds");
  /** @type {Place[]} */
  let thresholds = [];
  const addThreshold = button(
    [icon("plus"), "Add a threshold"],
    () => setThresholds([...typed.thresholds, ""], typed.thresholds.length),
    "quiet add",
  );

  /** @param {string[]} texts @param {number} focused */
  function setThresholds(texts, focused) {
    typed.thresholds = texts;
    drawThresholds();
    thresholds[focused]?.control.focus();
    changed();
  }

  function drawThresholds() {
    const parts = typed.thresholds.map((text, index) => {
      const input = bound(textInput(), text, (value) => typed.thresholds.splice(index, 1, value));
      const label = index ? `Threshold ${index + 1}` : "Threshold";
      const part = field(`${id}-threshold-${index}`, label, input);
      const others = () => typed.thresholds.filter((_, other) => other !== index);
      const remove = removeButton(`Remove threshold ${index + 1}`, () =>
        setThresholds(others(), Math.max(0, index - 1)),
      );
      const joined = h("div", "joined");
      input.replaceWith(joined);
      fill(joined, input, typed.thresholds.length > 1 && remove);
      return part;
    });
    thresholds = parts;
    thresholdList.replaceChildren(...parts.map(({ element }) => element));
    addThreshold.hidden = parts.length >= MAX_THRESHOLDS;
  }

  const whereList = h("div", "pair");
  /** @type {Map<string, Place>} */
  let wheres = new Map();
  /** @type {string | undefined} */
  let drawnFields;

  /** A field that the keys have lost stays while it has a value, so that the user can clear it. @param {string[]} fields */
  function drawWheres(fields) {
    if (drawnFields === fields.join(":")) return;
    drawnFields = fields.join(":");
    const given = new Map(typed.where.filter(([, value]) => value !== ""));
    const parts = [...new Set([...fields, ...given.keys()])].map((name, index) => {
      const input = bound(textInput({ placeholder: "any" }), given.get(name) ?? "", (value) => {
        typed.where = [...new Map(typed.where).set(name, value)];
      });
      return { name, ...field(`${id}-where-${index}`, `Only keys where ${name} is`, input) };
    });
    wheres = new Map(parts.map((part) => [`where.${part.name}`, part]));
    whereList.replaceChildren(...parts.map(({ element }) => element));
  }

  drawThresholds();

  return {
    elements: [
      h("div", "pair", name.element, p.element),
      h("div", "stack tight", thresholdList, addThreshold),
      h("div", "pair", span.element, window.element, zone.element),
      whereList,
    ],
    name,
    /** By the paths of `problemsOf`. @returns {Map<string, Place>} */
    places: () =>
      new Map([
        ["name", name],
        ["p", p],
        ...thresholds.map((place, i) => /** @type {const} */ ([`atLeast[${i}]`, place])),
        ["period", span],
        ["window", window],
        ["zone", zone],
        ...wheres,
      ]),
    /** Shows the controls that apply. @param {Watched} counter */
    fit({ template, aggregation }) {
      window.element.hidden = typed.span !== "window";
      zone.element.hidden = !isPeriod(typed);
      p.element.hidden = aggregation !== "percentile";
      drawWheres(keyFields(template));
    },
  };
}
