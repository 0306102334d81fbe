/** How many events had each outcome: for one counter, or for each. */
import { fill, h } from "../kit/dom.js";
import { counterLink } from "../kit/links.js";
import { button, empty, figure, number, statusBadge } from "../kit/widgets.js";
import { grouped } from "../words/numbers.js";
import { meaningOf, OUTCOMES, outcomesOf, sinceInWords, statusInWords } from "./outcomes.js";

const FIRST_COUNTERS = 8;

/** @param {Api.Activity} activity @param {Api.Counter} counter @param {Api.Outcome} outcome */
function events(activity, { name }, outcome) {
  const known = activity.since === null ? undefined : outcomesOf(activity, name);
  return number(known?.[outcome] ?? null);
}

/** @param {string} name */
export function outcomesOfOne(name) {
  const [since, figures, notes] = [
    h("p", "note"),
    h("dl", "outcome-figures"),
    h("div", "stack tight"),
  ];

  /** @param {Api.Activity} activity @param {Api.Counter[]} counters */
  function show(activity, counters) {
    const counter = counters.find((each) => each.name === name);
    if (!counter) {
      fill(since);
      fill(figures);
      return fill(notes, h("p", "muted", "No counter has this name now."));
    }
    const status = statusInWords(counter);
    const takes = counter.eventType
      ? ["It is offered the events of type ", h("code", {}, counter.eventType), "."]
      : ["It takes only events with a key like ", h("code", {}, counter.template), "."];
    fill(since, sinceInWords(activity.since, counter));
    fill(notes, h("p", "muted", takes), status && h("p", "titled", statusBadge(counter), status));
    fill(
      figures,
      OUTCOMES.map(([outcome, label]) =>
        figure(label, events(activity, counter, outcome), meaningOf(outcome, counter)),
      ),
    );
  }

  return { element: h("div", "stack", since, figures, notes), show };
}

/** @param {Api.Activity} activity @param {Api.Counter} counter */
function counterRow(activity, counter) {
  const { name, status } = counter;
  const link = h("a", { href: counterLink(name, "activity"), "data-id": name }, name);
  const marks = status !== "active" && [
    " ",
    statusBadge(counter),
    h("p", "note", statusInWords(counter)),
  ];
  const cells = OUTCOMES.map(([outcome]) => {
    const some = Boolean(outcomesOf(activity, name)?.[outcome]);
    return h("td", some ? outcome : "muted", events(activity, counter, outcome));
  });
  return h("tr", {}, h("th", { scope: "row" }, link, marks), cells);
}

/** @param {boolean} mayEdit */
export function outcomesOfAll(mayEdit) {
  let showsAll = false;
  let redraw = () => {};
  const [since, rows, none] = [h("p", "note"), h("tbody"), h("div")];
  const head = h(
    "tr",
    {},
    h("th", { scope: "col" }, "Counter"),
    OUTCOMES.map(([, label]) => h("th", { scope: "col" }, label)),
  );
  const table = h("table", "outcomes", h("thead", {}, head), rows);
  const legend = h(
    "dl",
    "outcome-legend",
    OUTCOMES.map(([outcome, label]) =>
      h("div", {}, h("dt", {}, label), h("dd", "note", meaningOf(outcome))),
    ),
  );
  const more = button("", toggle, "quiet more");

  function toggle() {
    showsAll = !showsAll;
    redraw();
  }

  /** @param {Api.Activity} activity @param {Api.Counter[]} counters */
  function show(activity, counters) {
    redraw = () => show(activity, counters);
    /** Not by their numbers, or the rows would keep changing places. @param {Api.Counter} counter */
    const isWell = ({ name, status }) =>
      status === "active" && !outcomesOf(activity, name)?.rejected;
    const troubledFirst = counters.toSorted(
      (a, b) => Number(isWell(a)) - Number(isWell(b)) || (a.name < b.name ? -1 : 1),
    );
    const shown = showsAll ? troubledFirst : troubledFirst.slice(0, FIRST_COUNTERS);
    fill(since, sinceInWords(activity.since));
    fill(
      rows,
      shown.map((counter) => counterRow(activity, counter)),
    );
    fill(more, showsAll ? "Show fewer" : `Show all ${grouped(counters.length)} counters`);
    more.hidden = counters.length <= FIRST_COUNTERS;
    table.hidden = legend.hidden = counters.length === 0;
    fill(
      none,
      table.hidden &&
        empty(
          "No counters yet",
          "An event counts only if a counter wants its type or its key.",
          mayEdit && h("a", { class: "button", href: "#/new" }, "New counter"),
        ),
    );
  }

  return { element: h("div", "stack", since, none, table, more, legend), show };
}
