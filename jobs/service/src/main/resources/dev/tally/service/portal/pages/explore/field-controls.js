/** Groups by a counter's fields, and filters on them. */
import { fill, h } from "../kit/dom.js";
import { chip } from "../kit/fields.js";
import { button, icon } from "../kit/widgets.js";
import { fieldsOf } from "../words/templates.js";
import { filterPicker } from "./filter-picker.js";
import { refiltered, regrouped } from "./groups.js";

/** @import { View } from "./view.js" */

/**
 * @param {CounterVisit} visit @param {View} view changed in place by `change`, which then calls `refresh`
 * @param {(changes: Partial<View>) => void} change
 */
export function fieldControls(visit, view, change) {
  const fields = fieldsOf(visit.counter().template);
  const grouping = h("div", { class: "chips", role: "group", "aria-label": "Group by" });
  const filters = h("div", { class: "chips", role: "group", "aria-label": "Filter" });

  /** @param {string} field @param {string} value */
  const flip = (field, value) => change({ filter: refiltered(view.filter, field, value) });
  const picker = filterPicker(visit, view, flip, () => pick(picker.field()));

  /** For when the control that had the focus is gone. @param {number} index of a field */
  function focusOpener(index) {
    const opener = filters.querySelectorAll("[aria-expanded]")[index];
    if (opener instanceof HTMLElement) opener.focus();
  }

  /** Opens a field's values, or closes them if they are open. @param {string} field */
  function pick(field) {
    picker.open(picker.field() === field ? "" : field);
    refresh();
    if (!picker.field()) focusOpener(fields.indexOf(field));
  }

  /** @param {string} field @param {number} index */
  function filterOf(field, index) {
    const opener = button([icon("plus"), h("bdi", {}, field)], () => pick(field), "chip");
    opener.ariaLabel = `Filter on ${field}`;
    opener.ariaExpanded = String(picker.field() === field);
    const values = (view.filter.get(field) ?? []).map((value) => {
      function remove() {
        flip(field, value);
        focusOpener(index);
      }
      const remover = button([h("bdi", {}, value), icon("close")], remove, "chip chosen");
      remover.ariaLabel = `Remove ${value} from the filter on ${field}`;
      return remover;
    });
    return h("span", "chips", opener, values);
  }

  function clear() {
    change({ filter: new Map() });
    picker.reload();
    focusOpener(0);
  }

  /** @param {string} field */
  function groupChip(field) {
    const regroup = () => change({ groupBy: regrouped(fields, view.groupBy, field) });
    return chip(field, view.groupBy.includes(field), regroup);
  }

  function refresh() {
    fill(grouping, fields.map(groupChip));
    fill(
      filters,
      fields.map(filterOf),
      view.filter.size > 0 && button("Clear the filter", clear, "chip quiet"),
    );
    picker.show();
  }

  refresh();
  const rows = h(
    "div",
    "by-field",
    h("span", "muted", "Group by"),
    grouping,
    h("span", "muted", "Filter"),
    filters,
  );
  return {
    element: fields.length
      ? h("section", { class: "card stack tight", "aria-label": "Fields" }, rows, picker.element)
      : h(
          "p",
          "muted",
          "This counter has a single key, so there is nothing to group by or filter on.",
        ),
    refresh,
    rangeChanged: picker.reload,
  };
}
