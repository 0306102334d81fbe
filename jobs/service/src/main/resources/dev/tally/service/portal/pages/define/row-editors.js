/** The rows of a filter, and those of the defaults. */
import { fill, h } from "../kit/dom.js";
import { textInput } from "../kit/fields.js";
import { button, icon, options } from "../kit/widgets.js";
import { nameOf, OPS, operandText, takesValue } from "../words/conditions.js";
import { showValue } from "./controls.js";

/** @import { Controls } from "./controls.js" */
/** @import { Row } from "./entries.js" */

/** The id of the list of the fields that the counter can read. */
export const FIELD_NAMES = "field-names";

const MOST_ROWS = 64;

const KINDS = {
  filter: {
    title: "Filter",
    noun: "condition",
    labels: ["Field", "Value"],
    blank: { field: "", op: "eq", text: "" },
    note: 'All conditions must hold, and case matters. Put commas between the values of a list. Double quotes make anything text, as in "7".',
  },
  defaults: {
    title: "Defaults",
    noun: "default",
    labels: ["Field that may be missing", "Value that stands in"],
    blank: { field: "", text: "" },
    note: "A default stands in where a field is absent or empty: in the key, the value and the filter.",
  },
};

/** @param {keyof typeof KINDS} name @param {Controls} controls */
export function rowEditor(name, { entries, change }) {
  const { title, noun, labels, blank, note } = KINDS[name];
  let made = 0;
  /** In step with the entries' rows. @type {ReturnType<typeof rowView>[]} */
  const views = [];
  /** @returns {Row[]} */
  const rows = () => entries[name];
  const list = h("div", "stack tight");
  const heading = h("h3", "rows-title", title);
  const help = h("p", "note", note);
  const add = button(
    [icon("plus"), `Add a ${noun}`],
    () => {
      change({ [name]: [...rows(), blank] });
      views.at(-1)?.field.focus();
    },
    "quiet add",
  );

  function rowView() {
    const id = `${noun}-${made++}`;
    const described = { "aria-describedby": `${id}-error` };
    const field = textInput({ list: FIELD_NAMES, placeholder: "field", "aria-label": labels[0] });
    const op = name === "filter" && h("select", { "aria-label": "Comparison" }, options(OPS));
    const value = textInput({ list: id, "aria-label": labels[1], ...described });
    const examples = h("datalist", { id });
    const error = h("p", { id: `${id}-error`, class: "error", role: "alert" });
    const remove = button(icon("close"), drop, "quiet square");
    remove.ariaLabel = `Remove the ${noun}`;
    const between = op || h("span", "muted", "is taken as");
    const element = h("div", "condition", field, between, value, remove);
    element.append(examples, error);
    element.addEventListener("input", input);
    const index = () => [...list.children].indexOf(element);

    /** @param {Event} event */
    function input({ target }) {
      // Only what was typed in: a control may be unable to show what its entry holds.
      const typed = {
        ...(target === field && { field: field.value }),
        ...(op && target === op && { op: op.value }),
        ...(target === value && { text: value.value }),
      };
      change({ [name]: rows().map((row, at) => (at === index() ? { ...row, ...typed } : row)) });
    }

    function drop() {
      const at = index();
      views.splice(at, 1);
      element.remove();
      change({ [name]: rows().toSpliced(at, 1) });
      add.focus();
    }

    /** @param {Row} row @param {Api.Field[]} known */
    function show({ field: named, op: chosen = "eq", text }, known) {
      showValue(field, named);
      if (op) showValue(op, chosen);
      showValue(value, takesValue(chosen) ? text : "");
      value.disabled = !takesValue(chosen);
      const hint = chosen === "in" || chosen === "notIn" ? "a, b, c" : "value";
      value.placeholder = value.disabled ? "" : hint;
      const found = known.find((each) => each.name === nameOf(named));
      const typed = (found?.examples ?? []).map((example) =>
        found?.kind === "string" ? operandText(example, chosen) : example,
      );
      fill(
        examples,
        typed.map((example) => h("option", { value: example })),
      );
    }

    list.append(element);
    return { field, value, error, show };
  }

  return {
    element: h(
      "div",
      { class: "stack tight", role: "group", "aria-label": title },
      heading,
      list,
      help,
      add,
    ),
    /** @param {Api.Field[]} known */
    refresh(known) {
      rows().forEach((row, index) => {
        views[index] ??= rowView();
        views[index].show(row, known);
      });
      heading.hidden = help.hidden = !views.length;
      add.hidden = views.length >= MOST_ROWS;
    },
    /** @param {number} row */
    placeOf(row) {
      const view = views[row];
      if (!view) return undefined;
      const lacksField = !view.field.value.trim() || view.value.disabled;
      return { control: lacksField ? view.field : view.value, error: view.error };
    },
  };
}
