/** What the views of a check and of a send both show. */
import { codeInWords } from "../activity/reject-codes.js";
import { defineFromFile } from "../define/file-sample.js";
import { h } from "../kit/dom.js";
import { query } from "../kit/links.js";
import { plural } from "../words/numbers.js";
import { inFormsTerms } from "../words/warnings.js";
import { mentionInWords } from "./choices.js";
import { typeToCount } from "./suggestions.js";
import { forThePage, progressInWords } from "./wording.js";

/** @import { Child } from "../kit/dom.js" */

/** Keeps the focus when its part of the page is filled again. @param {string} label @param {() => unknown} click */
export const action = (label, click, className = "") =>
  h("button", { type: "button", class: className, "data-id": label, click }, label);

/** @param {Api.FileMention} mention */
const named = (mention) => h("strong", {}, mentionInWords(mention));

/**
 * The reader's sentences.
 * @param {Api.FileText} text @param {string} fileName @param {(mention: Api.FileMention) => Child} show
 */
export function sentences(text, fileName, show = named) {
  const parts = forThePage(text, fileName).map((part) =>
    typeof part === "string" ? part : show(part),
  );
  return h("p", "load-text", ...parts);
}

/** @param {string} title @param {Child[]} items */
export function titledList(title, items) {
  const list = items.map((item) => h("li", {}, item));
  return (
    items.length > 0 && h("div", "stack tight", h("h3", {}, title), h("ul", "load-list", list))
  );
}

/** @param {Api.FileSummary} summary @param {string} verb */
export function rejects({ rejected, reasons }, verb) {
  return titledList(
    `${plural(rejected, "event")} ${verb} rejected`,
    reasons.map(({ code, counter, events, line, message }) => [
      h("strong", {}, codeInWords(code).title),
      `: ${plural(events, "event")}${counter ? ` for ${counter}` : ""}, ${events === 1 ? "on" : "first on"} line ${line}. `,
      h("bdi", {}, inFormsTerms(message)),
    ]),
  );
}

/** It scrolls sideways, also by keyboard. @param {string} label @param {string[]} heads @param {Child[][]} rows */
export function table(label, heads, rows, className = "") {
  const head = h(
    "tr",
    {},
    heads.map((text) => h("th", { scope: "col" }, text)),
  );
  const body = rows.map((cells) =>
    h(
      "tr",
      {},
      cells.map((cell, i) => h("td", { "data-head": heads[i] }, cell)),
    ),
  );
  return h(
    "div",
    {
      class: `load-table ${className}`,
      role: "group",
      "aria-label": label,
      tabindex: 0,
      "data-id": label,
    },
    h("table", {}, h("thead", {}, head), h("tbody", {}, body)),
  );
}

export function progressBar() {
  const bar = h("progress", { "aria-label": "Progress" });
  const words = h("p", "muted");
  /** @param {import("./transfer.js").Progress} progress */
  function show(progress) {
    if (progress.total > 0) bar.value = progress.done / progress.total;
    else bar.removeAttribute("value");
    words.textContent = progressInWords(progress);
  }
  return { element: h("div", "stack tight load-progress", bar, words), show };
}

/** @param {import("./file-load.js").FileLoad} load @param {boolean} primary */
export function defineButton(load, primary) {
  function define() {
    const { checked, choices, file } = load;
    if (!checked) return;
    const eventType = typeToCount(choices.type, checked);
    // Once sent, the events count as they are in Kafka, and are not read again for a new counter.
    if (load.send) location.hash = `#/new${query({ type: eventType })}`;
    else defineFromFile({ fileName: file.name, eventType, events: checked.sample });
  }
  const button = action("Define a counter from this file", define, primary ? "primary" : "");
  button.disabled = !load.checked;
  return button;
}
