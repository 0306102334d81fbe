/** The types of events that no counter wants. */
import { fill, h } from "../kit/dom.js";
import { counterLink, query } from "../kit/links.js";
import { button } from "../kit/widgets.js";
import { grouped, plural } from "../words/numbers.js";
import { nearMisses } from "./near-miss.js";

const FIRST_TYPES = 6;
const NAMED_COUNTERS = 3;

/** The job's name for all types that it had no room to tell apart. */
const OTHER_TYPES = "(other)";

/** @param {string} type @param {Api.Counter[]} counters */
export function nearMissHint(type, counters) {
  const hints = nearMisses(type, counters).slice(0, NAMED_COUNTERS);
  return hints.map(({ name, eventType }) => {
    const link = h(
      "a",
      { href: counterLink(name, "activity"), "data-id": `${type} ${name}` },
      name,
    );
    return h("p", "note", "Mistyped? ", link, " counts ", h("code", {}, eventType), ".");
  });
}

/** @param {string} type */
export function newCounterLink(type) {
  const attributes = { class: "button", href: `#/new${query({ type })}`, "data-id": type };
  return h("a", attributes, "Count this type");
}

/** @param {Api.Unmatched} unmatched @param {Api.Counter[]} counters @param {boolean} mayEdit */
function typeRow({ type, events }, counters, mayEdit) {
  const count = h("span", "number", plural(events, "event"));
  if (type === OTHER_TYPES)
    return h("li", {}, h("div", "muted", "Types too many or too long to list"), count);
  const about = h("div", {}, h("bdi", "code", type), nearMissHint(type, counters));
  return h("li", {}, about, count, mayEdit && newCounterLink(type));
}

/** @param {string} name of a counter, to list only the types that are like its own @param {boolean} mayEdit */
export function unmatchedPanel(name, mayEdit) {
  let showsAll = false;
  let redraw = () => {};
  const title = name ? "Unmatched events of a similar type" : "Unmatched events";
  const [about, rows] = [h("p", "note"), h("ul", "unmatched")];
  const more = button("", toggle, "quiet more");
  const element = h(
    "section",
    { class: "card stack tight", "aria-label": title, hidden: true },
    h("h2", {}, title),
    about,
    rows,
    more,
  );

  function toggle() {
    showsAll = !showsAll;
    redraw();
  }

  /** @param {Api.Activity} activity @param {Api.Counter[]} counters */
  function show(activity, counters) {
    redraw = () => show(activity, counters);
    const meant = name ? counters.filter((counter) => counter.name === name) : counters;
    const types = activity.unmatched.filter(
      ({ type }) => !name || nearMisses(type, meant).length > 0,
    );
    const shown = showsAll ? types : types.slice(0, FIRST_TYPES);
    element.hidden = activity.since === null || (name !== "" && types.length === 0);
    fill(
      about,
      types.length > 0
        ? "No counter wants these types. The numbers run since the job last started. If a type is mistyped, mend it and send the events again. Otherwise a new counter can count them, with those that Tally still holds."
        : "None since the job last started: each type that came has a counter.",
    );
    fill(
      rows,
      shown.map((each) => typeRow(each, name ? [] : meant, mayEdit)),
    );
    fill(more, showsAll ? "Show fewer" : `Show all ${grouped(types.length)} types`);
    more.hidden = types.length <= FIRST_TYPES;
  }

  return { element, show };
}
