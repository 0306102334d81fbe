/** The pickers of a range and its zone. */
import { h } from "../kit/dom.js";
import { options } from "../kit/widgets.js";
import { DAY, now } from "../words/times.js";
import { RANGES, rangeBetween } from "./ranges.js";
import { zoneOptions } from "./zones.js";

/** @import { Range } from "./ranges.js" */

/** A control of a toolbar, with its label before it. @param {string} label @param {HTMLElement} control */
export function labelled(label, control) {
  control.id = `view-${label.toLowerCase().replaceAll(" ", "-")}`;
  return h("div", "inline", h("label", { for: control.id }, label), control);
}

/**
 * @param {Range} view changed in place by `change`, which then calls `refresh`
 * @param {(changes: Partial<Range>) => void} change
 * @param {() => {fromTime: number, toTime: number} | undefined} shown a custom range starts as this
 * @param {HTMLElement[]} others further controls of the same toolbar
 */
export function rangeControls(view, change, shown, ...others) {
  function pick() {
    if (range.value !== "custom") return change({ range: range.value, from: "", to: "" });
    const { fromTime, toTime } = shown() ?? { fromTime: now() - DAY, toTime: now() };
    change(rangeBetween(fromTime, toTime, view.zone));
  }

  /** @param {"from" | "to"} name */
  function bound(name) {
    /** @type {HTMLInputElement} */
    const input = h("input", {
      type: "datetime-local",
      min: "1970-01-01T00:00",
      max: "9999-12-31T23:59",
      // Typing a year passes through 0002, 0020 and 0201.
      change: () => input.validity.valid && change({ [name]: input.value }),
    });
    return input;
  }

  /** @type {HTMLSelectElement} */
  const range = h(
    "select",
    { change: pick },
    options([...RANGES].map(([value, { label }]) => [value, label])),
  );
  const [from, to] = [bound("from"), bound("to")];
  const custom = h("div", "custom", labelled("From", from), labelled("Until", to));
  /** @type {HTMLSelectElement} */
  const zone = h("select", { change: () => change({ zone: zone.value }) }, zoneOptions(view.zone));

  function refresh() {
    range.value = view.range || "7d";
    custom.hidden = view.range !== "custom";
    /** @param {string} text */
    const withTime = (text) => (text.length === 10 ? `${text}T00:00` : text);
    if (from.value !== view.from) from.value = withTime(view.from);
    if (to.value !== view.to) to.value = withTime(view.to);
    zone.value = view.zone;
  }

  refresh();
  const controls = [labelled("Range", range), custom, ...others, labelled("Zone", zone)];
  return { element: h("div", "toolbar", controls), refresh };
}
