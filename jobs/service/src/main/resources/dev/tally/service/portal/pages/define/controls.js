/** Controls that each show and change one of the form's entries. */
import { h } from "../kit/dom.js";
import { textInput } from "../kit/fields.js";
import { options } from "../kit/widgets.js";

/** @import { Child } from "../kit/dom.js" */
/** @typedef {{control: HTMLElement, error: HTMLElement}} Place */
/** @typedef {ReturnType<typeof controlsOf>} Controls */
/** @typedef {NonNullable<Parameters<typeof textInput>[0]>} Attributes */
/** @template T @typedef {{[K in keyof Entries]-?: Entries[K] extends T ? K : never}[keyof Entries]} EntryOf */

/** Stored totals depend on these. */
const FIXED = [
  "name",
  "template",
  "aggregation",
  "valueFrom",
  "valueField",
  "valueExpression",
  "each",
  "itemized",
  "resolution",
  "retentionDays",
];

/** Setting the same value would move the caret. @param {{value: string}} control @param {string} value */
export function showValue(control, value) {
  if (control.value !== value) control.value = value;
}

/**
 * @param {Entries} entries changed in place
 * @param {boolean} exists whether the fixed fields are locked @param {() => void} changed
 */
export function controlsOf(entries, exists, changed) {
  /** @type {(() => void)[]} */
  const showings = [];

  /** @param {Partial<Entries>} changes */
  function change(changes) {
    Object.assign(entries, changes);
    changed();
  }

  /**
   * @template {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control
   * @param {EntryOf<string>} name @param {Control} control @param {Partial<Entries>} also set when it is typed in
   */
  function bound(name, control, also = {}) {
    control.disabled ||= exists && FIXED.includes(name);
    control.addEventListener("input", () => change({ ...also, [name]: control.value }));
    showings.push(() => showValue(control, entries[name]));
    return control;
  }

  return {
    entries,
    exists,
    change,
    bound,
    /** @param {EntryOf<string>} name @param {Attributes} attributes */
    text: (name, attributes = {}) => bound(name, textInput(attributes)),
    /** @param {EntryOf<string>} name @param {Iterable<[string, string]>} choices */
    choice: (name, choices) => bound(name, h("select", {}, options(choices))),
    /** @param {EntryOf<boolean>} name */
    tick(name) {
      const box = h("input", { type: "checkbox", disabled: exists && FIXED.includes(name) });
      box.addEventListener("input", () => change({ [name]: box.checked }));
      showings.push(() => {
        box.checked = entries[name];
      });
      return box;
    },
    /** The hint of a fixed field. @param {Child} hint for while it can still be chosen */
    fixed: (hint) => (exists ? "Locked." : hint),
    show() {
      for (const show of showings) show();
    },
  };
}

/** @param {string} title @param {Child[]} children */
export const section = (title, ...children) =>
  h("section", "card stack", h("h2", {}, title), ...children);

/** What most counters do without. @param {string} title @param {unknown} isUsed @param {Child[]} children */
export const fold = (title, isUsed, ...children) =>
  h("details", { open: Boolean(isUsed) }, h("summary", {}, title), h("div", "stack", ...children));
