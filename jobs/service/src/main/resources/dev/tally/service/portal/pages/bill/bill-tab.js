/** A period's total, how final it is, and the table behind it: customers, keys or lines. */
import { fill, h } from "../kit/dom.js";
import { remember } from "../kit/links.js";
import { button, empty, failure, figure, loading, notice, number } from "../kit/widgets.js";
import { answerMarks } from "../range/answer-marks.js";
import { choseByDefault, userChose } from "../range/carried.js";
import { rangeControls } from "../range/range-controls.js";
import { boundsOf } from "../range/ranges.js";
import { poll } from "../service/poll.js";
import { scan } from "../service/totals.js";
import { AGGREGATIONS } from "../words/aggregations.js";
import { plural } from "../words/numbers.js";
import { dimensionsOf, fieldsOf } from "../words/templates.js";
import { DAY, now } from "../words/times.js";
import { closingPanel } from "./closing-panel.js";
import { linesPanel } from "./lines-panel.js";
import { monthAt, monthName } from "./periods.js";
import { reportArea } from "./report-area.js";
import { totalsPanel } from "./totals-panel.js";
import { billLink, paramsOf, readView } from "./view.js";

/** @import { View } from "./view.js" */

/**
 * What the tab's panels share. `change` changes `view` in place.
 * @typedef {object} Bill
 * @property {CounterVisit} visit
 * @property {View} view
 * @property {(changes: Partial<View>, how?: "replaceState") => void} change
 * @property {() => void} reload
 * @property {ReturnType<typeof reportArea>} report
 */

/**
 * Last month, or else the latest with data. Null while the counter has none.
 * @param {string} counter @param {View} view @param {AbortSignal} signal
 */
async function firstPeriod(counter, view, signal) {
  /** @param {Api.Bounds} bounds */
  async function latestIn(bounds) {
    const params = { counter, ...bounds, zone: view.zone, step: "1mo" };
    const { rows } = await scan(params, signal);
    return rows.at(-1)?.time;
  }
  const time = (await latestIn(boundsOf({ ...view, range: "last-month" }))) ?? (await latestIn({}));
  return time === undefined ? null : monthAt(time, view.zone);
}

/** The way back up from a customer or a key. @param {Api.Counter} counter @param {View} view */
function trail({ name, template }, view) {
  const { by, customer, key } = view;
  if (!customer) return null;
  const dimensions = key && fieldsOf(template).length > 1 && dimensionsOf(template, key);
  const others = fieldsOf(template).filter((field) => field !== by);
  const here = dimensions ? others.map((field) => dimensions[field]).join(" · ") : customer;
  const above = h("a", { href: billLink(name, view, { customer }) }, h("bdi", {}, customer));
  const steps = [
    h("a", { href: billLink(name, view, {}) }, "Every ", h("bdi", {}, by)),
    dimensions && above,
    h("bdi", { "aria-current": "true" }, here),
  ];
  return steps.map((step) => step && h("li", {}, step));
}

/** @param {Api.Counter} counter @param {Api.Answer} answer */
function retentionNotice({ retentionDays }, { fromTime }) {
  if (!retentionDays || fromTime >= now() - retentionDays * DAY) return null;
  const kept = plural(retentionDays, "day");
  return notice("warning", `This counter keeps ${kept}. What is older is left out of this bill.`);
}

/** @param {CounterVisit} visit */
export function billTab(visit) {
  const { name, signal } = visit;
  const { template, aggregation } = visit.counter();
  const view = readView(visit.params, template);
  if (view.key && !dimensionsOf(template, view.key)) {
    const all = h("a", { class: "button", href: billLink(name, view, {}) }, "See the whole bill");
    const advice = ["Its keys look like ", h("code", {}, template), "."];
    return h("div", "card", empty("That is not a key of this counter", advice, all));
  }

  /** The total on the page. Null until the present view has one. @type {Api.Count | null} */
  let shown = null;
  /** Where the previous and next month count from, also while an answer is on its way. */
  let start = monthAt(now(), view.zone, -1).from;

  /** @type {Bill["change"]} */
  function change(changes, how) {
    Object.assign(view, { page: 1 }, changes);
    if (view.range !== "custom") view.from = view.to = "";
    if (changes.range && !how) userChose();
    remember(paramsOf(view), how ?? "pushState");
    showControls();
    if (["range", "from", "to", "zone"].some((part) => part in changes)) clear(loading());
    table.expectChange();
    reload();
  }

  function showControls() {
    Object.assign(picked, view, { range: view.range || "last-month" });
    controls.refresh();
    fill(crumbs, trail(visit.counter(), view));
  }

  /** @param {HTMLElement} state stands in for the numbers */
  function clear(state) {
    shown = null;
    summary.hidden = table.element.hidden = true;
    fill(placeholder, state);
  }

  /** @param {number} months */
  function step(months) {
    const month = monthAt(Date.parse(start) / 1000, "UTC", months);
    start = month.from;
    change(month);
  }

  /** @param {AbortSignal} signal */
  async function load(signal) {
    const first = !view.range && (await firstPeriod(name, view, signal));
    if (first) {
      choseByDefault({ ...view, ...first });
      return change(first, "replaceState");
    }
    const { zone, key, by, customer } = view;
    const range = { ...boundsOf({ ...view, range: view.range || "last-month" }), zone };
    const dimensions = key ? dimensionsOf(template, key) : customer && { [by]: customer };
    const whose = Object.entries(dimensions || {}).map(([field, value]) => [`dim.${field}`, value]);
    // Also for one key, since a lookup may come from the cache and so disagree with its lines.
    const params = { counter: name, ...Object.fromEntries(whose), ...range };
    const answer = await scan(params, signal);
    /** @type {Api.Count} */
    const total = { value: null, ...answer, ...answer.rows[0] };
    shown = total;
    start = monthAt(total.fromTime || Math.min(total.toTime - 1, now()), zone).from;
    fill(title, monthName(total, zone) || "The period");
    const label = aggregation === "sum" ? "Total" : (AGGREGATIONS.get(aggregation) ?? "");
    fill(amount, figure(label, number(total.value, total.estimated)));
    marks.show(total, zone);
    fill(expiry, retentionNotice(visit.counter(), total));
    closing.show(total);
    fill(placeholder);
    summary.hidden = table.element.hidden = false;
    await table.load(total, signal);
  }

  const reload = poll(signal, 3000, load, (error) => clear(failure(error, reload)));
  /** @type {Bill} */
  const bill = { visit, view, change, reload, report: reportArea(signal) };
  const table = view.key ? linesPanel(bill) : totalsPanel(bill);
  const closing = closingPanel(bill);
  const marks = answerMarks(visit, change);
  // Until there is data no period is chosen, and the controls name the one that stands in.
  const picked = { ...view };
  const controls = rangeControls(picked, change, () => shown ?? undefined);
  controls.element.prepend(
    h(
      "div",
      "actions bill-months",
      button("‹ Previous month", () => step(-1)),
      button("Next month ›", () => step(1)),
    ),
  );
  const [title, amount, expiry] = [h("h2"), h("dl", "figures"), h("div")];
  const [crumbs, placeholder] = [h("ol", { class: "bill-trail", "aria-label": "Level" }), h("div")];
  const summary = h(
    "section",
    { class: "card stack bill-summary", "aria-label": "Total" },
    h("div", "card-head", h("div", {}, title, marks.line), amount),
    marks.notes,
    expiry,
    closing.element,
  );
  showControls();
  clear(loading());
  const parts = [
    controls.element,
    crumbs,
    placeholder,
    summary,
    bill.report.element,
    table.element,
  ];
  return h("div", "stack", parts);
}
