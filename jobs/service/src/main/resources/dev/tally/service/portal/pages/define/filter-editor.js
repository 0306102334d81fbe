/** The rows of a filter. */

import { fill, h } from "../kit/dom.js";
import { textInput } from "../kit/fields.js";
import { button, icon, options } from "../kit/widgets.js";
import { OPS, takesValue, toCondition, toTyped } from "../words/conditions.js";

/** @param {Api.Condition[]} initial @param {() => void} changed called when a row comes or goes */
export function filterEditor(initial, changed) {
  let made = 0;
  /** @type {ReturnType<typeof conditionRow>[]} */
  let rows = [];
  const list = h("div", "stack tight");
  const names = h("datalist", { id: "filter-fields" });
  const add = button(
    [icon("plus"), "Add a condition"],
    () => {
      append({ field: "", op: "eq", text: "" }).field.focus();
      changed();
    },
    "quiet add",
  );

  /** @param {import("../words/conditions.js").TypedCondition} typed */
  function conditionRow(typed) {
    const id = `condition-${made++}`;
    const field = textInput({
      list: names.id,
      placeholder: "field",
      "aria-label": "Field",
      value: typed.field,
    });
    const op = h("select", { "aria-label": "Comparison" }, options(OPS));
    op.value = typed.op;
    const examples = h("datalist", { id });
    const control = textInput({
      list: id,
      "aria-label": "Value",
      "aria-describedby": `${id}-error`,
      value: typed.text,
    });
    const error = h("p", { id: `${id}-error`, class: "error", role: "alert" });
    const remove = h(
      "button",
      {
        type: "button",
        class: "quiet square",
        "aria-label": "Remove the condition",
        click: () => drop(element),
      },
      icon("close"),
    );
    /** @type {HTMLElement} */
    const element = h("div", "condition", field, op, control, remove, examples, error);
    const read = () => ({ field: field.value.trim(), op: op.value, text: control.value });
    return { element, field, control, examples, error, read };
  }

  /** @param {import("../words/conditions.js").TypedCondition} typed */
  function append(typed) {
    const row = conditionRow(typed);
    rows.push(row);
    list.append(row.element);
    return row;
  }

  /** @param {HTMLElement} element */
  function drop(element) {
    rows = rows.filter((row) => row.element !== element);
    element.remove();
    add.focus();
    changed();
  }

  /** @param {(typeof rows)[number]} row */
  function isComplete(row) {
    const { field, op, text } = row.read();
    return field !== "" && (text.trim() !== "" || !takesValue(op));
  }

  for (const condition of initial) append(toTyped(condition));

  return {
    element: h(
      "div",
      { class: "stack tight", role: "group", "aria-label": "Filter" },
      list,
      add,
      names,
    ),
    /** In the order of `conditions()`. */
    complete: () => rows.filter(isComplete),
    /** Begun and not finished. */
    incomplete: () =>
      rows.filter((row) => !isComplete(row) && (row.read().field || row.read().text)),
    conditions: () => rows.filter(isComplete).map((row) => toCondition(row.read())),
    /** @param {Api.Field[]} fields */
    suggest(fields) {
      fill(
        names,
        fields.map(({ name }) => h("option", { value: name })),
      );
      for (const row of rows) {
        const { field, op } = row.read();
        const examples = fields.find(({ name }) => name === field)?.examples ?? [];
        fill(
          row.examples,
          examples.map((value) => h("option", { value })),
        );
        row.control.disabled = !takesValue(op);
        row.control.placeholder = !takesValue(op)
          ? ""
          : op === "in" || op === "notIn"
            ? "a, b, c"
            : "value";
      }
    },
  };
}
