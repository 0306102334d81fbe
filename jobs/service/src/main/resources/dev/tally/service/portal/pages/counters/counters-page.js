import { fill, h } from "../kit/dom.js";
import { counterLink, remember } from "../kit/links.js";
import { empty, failure, heading, icon, loading, statusBadge } from "../kit/widgets.js";
import { readCounters } from "../service/api.js";
import { debounced, poll } from "../service/poll.js";
import { measureOf } from "../words/aggregations.js";
import { filterOf } from "../words/conditions.js";
import { plural } from "../words/numbers.js";
import { deletedPanel } from "./deleted-panel.js";
import { matches, traitsOf } from "./summary.js";
import { trendOf } from "./trend.js";

/** Each costs some five requests, so they are refreshed less often than the list. */
const TREND_MILLIS = 10_000;

/** @param {Api.Counter} counter */
function counterRow(counter) {
  const about = h("div", "about");
  const trend = h("div", "trend", h("div", "skeleton"));
  const status = h("div", "status");
  const element = h("li", "counter", about, trend, status);
  return { element, about, trend, status, counter, isDue: true, drawnAt: 0 };
}

/** @param {Api.Counter} counter */
function aboutCounter(counter) {
  const filter = filterOf(counter);
  return [
    h("a", { class: "title", href: counterLink(counter.name), "data-id": "title" }, counter.name),
    h("span", "summary", counter.statusReason ?? (counter.description || measureOf(counter))),
    filter && h("span", "note filter", `Only where ${filter}`),
    h(
      "div",
      "traits",
      h("code", {}, counter.template),
      traitsOf(counter).map((trait) => h("span", "badge", trait)),
    ),
  ];
}

/** @param {boolean} mayEdit */
function noCounters(mayEdit) {
  const what = "A counter says which events to take, how to group them and what to measure.";
  if (!mayEdit) return empty("No counters yet", `${what} An administrator can define one.`);
  const ways = h(
    "div",
    "actions",
    h("a", { class: "button primary", href: "#/load" }, "Load a file"),
    h("a", { class: "button", href: "#/new" }, "Define a counter"),
  );
  const how = "Start from a CSV, JSON or Excel file, or from events that already arrive.";
  return empty("No counters yet", `${what} ${how}`, ways);
}

/** @param {HTMLElement} element */
function isNearScreen(element) {
  const { top, bottom, height } = element.getBoundingClientRect();
  return height > 0 && bottom > 0 && top < 1.5 * innerHeight;
}

/** @param {Visit} visit */
export function countersPage({ params, signal, mayEdit }) {
  /** @type {Map<number, ReturnType<typeof counterRow>>} */
  let rows = new Map();
  const problem = h("div");
  const list = h("ul", "counters");
  const state = h("div", {}, loading());
  const tally = h("span", { class: "muted", role: "status" });
  const search = h("input", {
    type: "search",
    placeholder: "Search counters",
    "aria-label": "Search counters",
    value: params.get("q") ?? "",
    input() {
      remember({ q: search.value });
      narrow();
      drawSoon();
    },
  });
  const toolbar = h("div", "toolbar", search, tally);
  const create =
    mayEdit && h("a", { class: "button primary", href: "#/new" }, icon("plus"), "New counter");

  /** @param {Api.Counter[]} counters */
  function show(counters) {
    counters.sort((a, b) => a.name.localeCompare(b.name));
    rows = new Map(counters.map((each) => [each.id, rows.get(each.id) ?? counterRow(each)]));
    for (const counter of counters) {
      const row = rows.get(counter.id);
      if (!row) continue;
      if (row.counter.status !== counter.status) row.isDue = true;
      row.counter = counter;
      fill(row.about, aboutCounter(counter));
      fill(row.status, statusBadge(counter));
    }
    const elements = [...rows.values()].map((row) => row.element);
    const same = elements.every((element, index) => list.children[index] === element);
    if (!same || elements.length !== list.children.length) list.replaceChildren(...elements);
    narrow();
  }

  function narrow() {
    for (const row of rows.values()) row.element.hidden = !matches(row.counter, search.value);
    const shown = [...rows.values()].filter((row) => !row.element.hidden).length;
    fill(tally, (shown < rows.size ? `${shown} of ` : "") + plural(rows.size, "counter"));
    toolbar.hidden = !rows.size;
    const advice =
      "The search looks at names, templates, event types, filters, descriptions and status.";
    fill(state, rows.size ? !shown && empty("No counter matches", advice) : noCounters(mayEdit));
  }

  /** One at a time, the longest overdue first, and only for rows that can be seen. @param {AbortSignal} signal */
  async function drawTrends(signal) {
    for (const row of [...rows.values()].sort((a, b) => a.drawnAt - b.drawnAt)) {
      if (!row.isDue || !isNearScreen(row.element)) continue;
      try {
        const trend = row.counter.countingSince !== null && (await trendOf(row.counter, signal));
        fill(row.trend, trend || h("span", "note", "No data yet"));
      } catch {
        signal.throwIfAborted();
        fill(row.trend, h("span", "note", "Values unavailable"));
      }
      Object.assign(row, { isDue: false, drawnAt: Date.now() });
      setTimeout(() => Object.assign(row, { isDue: true }), TREND_MILLIS);
    }
  }

  // Slow answers lengthen the rest between rounds, which rows that come into view must not wait for.
  const drawSoon = debounced(signal, poll(signal, 200, drawTrends, reportError));
  addEventListener("scroll", drawSoon, { signal });
  const reload = poll(
    signal,
    3000,
    async (signal) => {
      show(await readCounters(signal));
      fill(problem);
    },
    (error) => {
      fill(problem, failure(error, reload));
      if (!rows.size) fill(state);
    },
  );

  return h(
    "div",
    "stack",
    h("div", "page-head", heading("Counters"), create),
    toolbar,
    problem,
    h("div", "card flush", list, state),
    deletedPanel(mayEdit, signal),
  );
}
