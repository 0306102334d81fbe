/** Small parts that several pages share. */
import { Problem } from "../service/api.js";
import { grouped } from "../words/numbers.js";
import { inPlainWords } from "../words/problems.js";
import { h, svg } from "./dom.js";

/** @import { Child } from "./dom.js" */

const ICONS = {
  plus: "M8 3v10M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  download: "M8 2v8M4.5 7L8 10.5 11.5 7M3 13.5h10",
  outside: "M6.5 3.5h-3v9h9v-3M9.5 2.5h4v4M13.5 2.5l-6 6",
  dark: "M13.5 9.5a5.7 5.7 0 1 1-7-7 4.6 4.6 0 0 0 7 7z",
  light:
    "M8 5.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM8 1v1.5M8 13.5V15M1 8h1.5M13.5 8H15M3 3l1 1M12 12l1 1M3 13l1-1M12 4l1-1",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const path = svg("path", { d: ICONS[name] });
  return svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" }, path);
}

/** @param {Child} label @param {() => unknown} click */
export function button(label, click, className = "") {
  return h("button", { type: "button", class: className, click }, label);
}

/** @param {Iterable<[string, string]>} choices values and their labels */
export function options(choices) {
  return [...choices].map(([value, label]) => h("option", { value }, label));
}

/** Also names the tab. @param {string} title */
export function heading(title) {
  document.title = `${title} · Tally`;
  // On a narrow screen, a long name breaks after an underscore.
  const words = title.split(/(?<=_)/).flatMap((word) => [word, h("wbr")]);
  return h("h1", { tabindex: -1 }, ...words);
}

/**
 * Every digit. Those far behind the point are fainter.
 * @param {Api.Value | null} value @param {boolean} [estimated] as the answer says
 */
export function number(value, estimated) {
  if (value === null) return h("span", { class: "number muted", title: "No data" }, "–");
  const [, lead, tail] = grouped(value).match(/^(-?0\.0*\d\d|.*\.\d\d)(\d{3,})$/) ?? [];
  const about = estimated && h("abbr", { title: "An estimate" }, "≈");
  return h("span", "number", about, lead ?? grouped(value), tail && h("span", "tail", tail));
}

/** @param {Api.Counter} counter */
export function statusBadge({ status, backfillProgress: progress }) {
  const done = progress?.total
    ? ` ${Math.floor(100 - (100 * progress.remaining) / progress.total)}%`
    : "";
  return h("span", `badge ${status}`, status + done);
}

export function loading(what = "Loading…") {
  return h("div", { class: "state loading", role: "status" }, what);
}

/** @param {string} title @param {Child} advice @param {Child} [action] */
export function empty(title, advice, action) {
  return h("div", "state", h("h2", {}, title), h("p", "muted", advice), action);
}

/** @param {"info" | "warning" | "bad"} tone @param {Child[]} children */
export function notice(tone, ...children) {
  return h(
    "div",
    { class: `notice ${tone}`, role: tone === "bad" ? "alert" : "status" },
    ...children,
  );
}

/** @param {unknown} error @param {() => unknown} [retry] */
export function failure(error, retry) {
  if (!(error instanceof Problem)) reportError(error);
  const { text, detail } =
    error instanceof Problem
      ? inPlainWords(error)
      : { text: "This page has a fault. Reloading it may help.", detail: String(error) };
  const cause = detail && h("details", {}, h("summary", {}, "Details"), detail);
  return notice(
    "bad",
    h("div", "said", h("p", {}, text), cause),
    retry && button("Try again", retry),
  );
}

/** @param {string} label @param {Child} value @param {Child} [note] */
export function figure(label, value, note) {
  return h("div", "figure", h("dt", {}, label), h("dd", "value", value), h("dd", "note", note));
}

/**
 * Keys with bars for their values.
 * @param {Api.Key[]} keys
 * @param {(key: Api.Key, ...content: Child[]) => HTMLElement} row wraps one key's content
 * @param {(key: Api.Key) => string} label
 */
export function ranking(keys, row, label) {
  const largest = Math.max(...keys.map(({ value }) => Math.abs(Number(value ?? 0))));
  const items = keys.map((key) => {
    const bar = h("span", "bar");
    bar.style.width = `${(100 * Math.abs(Number(key.value ?? 0))) / (largest || 1)}%`;
    const value = key.value !== undefined && number(key.value, key.estimated);
    return h("li", {}, row(key, bar, h("bdi", "name", label(key)), value));
  });
  return h("ol", "ranking", items);
}

/** Text with a button that copies it. @param {string} text */
export function copyable(text) {
  const code = h("code", {}, text);
  const copy = button("Copy", async () => {
    getSelection()?.selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(text);
      copy.textContent = "Copied";
    } catch {
      // Plain HTTP has no clipboard, except on loopback.
      copy.textContent = "Press Ctrl-C";
    }
    setTimeout(() => copy.replaceChildren("Copy"), 2000);
  });
  copy.dataset.id = "copy";
  return h("div", "copyable", code, copy);
}
