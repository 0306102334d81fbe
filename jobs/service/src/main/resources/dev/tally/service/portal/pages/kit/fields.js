/** The parts of a form. */
import { h } from "./dom.js";

/** @import { Child } from "./dom.js" */

/** For names and keys, which a phone must not correct. @param {Parameters<typeof h>[1] & object} attributes */
export function textInput(attributes = {}) {
  return h("input", {
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    ...attributes,
  });
}

/**
 * A labelled control with room for its error.
 * @param {string} id @param {string} label @param {HTMLElement} control @param {Child} [hint]
 * @param {Child} [suggestions]
 */
export function field(id, label, control, hint, suggestions) {
  const error = h("p", { id: `${id}-error`, class: "error", role: "alert" });
  control.id = id;
  control.setAttribute("aria-describedby", `${id}-error ${id}-hint`);
  const note = h("p", { id: `${id}-hint`, class: "note" }, hint);
  return {
    element: h("div", "field", h("label", { for: id }, label), control, error, suggestions, note),
    control,
    error,
  };
}

/** The same for a checkbox, which goes before its label. @param {string} id @param {string} label @param {HTMLElement} box @param {Child} hint */
export function checkField(id, label, box, hint) {
  const parts = field(id, label, box, hint);
  parts.element.querySelector("label")?.replaceWith(h("label", "check", box, label));
  return parts;
}

/** @param {string} label @param {boolean} pressed @param {() => void} click @param {string} [note] @param {string} [title] */
export function chip(label, pressed, click, note, title) {
  return h(
    "button",
    {
      type: "button",
      class: "chip",
      "data-id": label,
      "aria-pressed": String(pressed),
      title,
      click,
    },
    h("bdi", {}, label),
    note && h("span", "note", note),
  );
}
