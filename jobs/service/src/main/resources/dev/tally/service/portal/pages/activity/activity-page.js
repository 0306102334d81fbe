/** Why did it not count? For all counters, or for one. */
import { fill, h } from "../kit/dom.js";
import { query, remember } from "../kit/links.js";
import { button, failure, heading, loading, options } from "../kit/widgets.js";
import { get, readCounters } from "../service/api.js";
import { poll } from "../service/poll.js";
import { jobState } from "../status/job-state.js";
import { outcomesOfAll, outcomesOfOne } from "./outcomes-panel.js";
import { REJECT_CODES } from "./reject-codes.js";
import { rejectsPanel } from "./rejects-panel.js";
import { eventToTry } from "./trial.js";
import { tryAnEvent } from "./trial-dialog.js";
import { unmatchedPanel } from "./unmatched-panel.js";

/** @import { Narrowing } from "./rejects-panel.js" */

const EXAMPLE_TYPE = "ride";

/** @param {URLSearchParams} params @returns {Narrowing} */
function readNarrowing(params) {
  const code = params.get("code") ?? "";
  return { code: REJECT_CODES.has(code) ? code : "", q: params.get("q") ?? "" };
}

/**
 * The outcomes and the unmatched types, which one answer holds.
 * @param {Visit} visit its name is empty for all counters
 * @param {(counters: Api.Counter[]) => void} [seen]
 */
function numbers({ name, signal, mayEdit }, seen) {
  const title = "What became of the events";
  const outcomes = name ? outcomesOfOne(name) : outcomesOfAll(mayEdit);
  const unmatched = unmatchedPanel(name, mayEdit);
  const state = h("div", {}, loading());
  outcomes.element.hidden = true;

  /** @param {AbortSignal} signal */
  async function load(signal) {
    const [activity, counters] = await Promise.all([
      get("v1/activity", {}, signal),
      readCounters(signal),
    ]);
    fill(state);
    outcomes.element.hidden = false;
    outcomes.show(activity, counters);
    unmatched.show(activity, counters);
    seen?.(counters);
  }

  const reload = poll(signal, 2000, load, (error) => {
    outcomes.element.hidden = unmatched.element.hidden = true;
    fill(state, failure(error, reload));
  });
  const card = h(
    "section",
    { class: "card stack tight", "aria-label": title },
    h("h2", {}, title),
    state,
    outcomes.element,
  );
  return [card, unmatched.element];
}

/** @param {Visit} visit */
function offerToTry({ signal, mayEdit }) {
  return mayEdit
    ? (/** @type {Api.Rejected} */ reject) => tryAnEvent(signal, eventToTry(reject), EXAMPLE_TYPE)
    : null;
}

/** Shows one view at a time in an element, and ends the one before. @param {AbortSignal} signal */
function stage(signal) {
  const element = h("div", "stack");
  let playing = new AbortController();
  /** @param {(signal: AbortSignal) => HTMLElement[]} view */
  function show(view) {
    playing.abort();
    playing = new AbortController();
    element.replaceChildren(...view(AbortSignal.any([signal, playing.signal])));
  }
  return { element, show };
}

/** @param {CounterVisit} visit */
export function activityTab(visit) {
  const { name, signal, mayEdit } = visit;
  const narrowing = readNarrowing(visit.params);
  const keep = () => remember(narrowing);
  const tryOne = () => tryAnEvent(signal, "", visit.counter().eventType ?? EXAMPLE_TYPE);
  const about = h(
    "p",
    "muted",
    "Why did an event not count? For all counters, see ",
    h("a", { href: "#/activity" }, "all activity"),
    ".",
  );
  const subject = { name, exists: true, counters: () => [visit.counter()] };
  const head = h("div", "page-head", about, mayEdit && button("Try an event", tryOne));
  return h(
    "div",
    "stack",
    head,
    jobState(signal),
    numbers(visit),
    rejectsPanel(signal, subject, narrowing, keep, offerToTry(visit)),
  );
}

/** @param {Visit} visit */
export function activityPage(visit) {
  const { params, signal, mayEdit } = visit;
  const narrowing = readNarrowing(params);
  let name = params.get("counter") ?? "";
  /** @type {Api.Counter[] | undefined} */
  let known;
  const [top, bottom] = [stage(signal), stage(signal)];
  const chooser = h("select", { "aria-label": "Counter", change: choose });
  const keep = () => remember({ counter: name, ...narrowing });

  function choose() {
    name = chooser.value;
    remember({ counter: name, ...narrowing }, "pushState");
    open();
  }

  const chosenId = () => known?.find((counter) => counter.name === name)?.id;

  function offerCounters() {
    const names = [...new Set(["", name, ...(known ?? []).map((counter) => counter.name)])].sort();
    fill(chooser, options(names.map((each) => [each, each || "All counters"])));
    if (chooser.value !== name) chooser.value = name;
  }

  /** They do not wait for the counters, which may be out of reach. */
  function showRejects() {
    const exists = !known || chosenId() !== undefined;
    const subject = { name, exists, counters: () => known ?? [] };
    bottom.show((signal) => rejectsPanel(signal, subject, narrowing, keep, offerToTry(visit)));
  }

  /** @param {Api.Counter[]} counters */
  function follow(counters) {
    const [wasKnown, idBefore] = [known !== undefined, chosenId()];
    known = counters;
    offerCounters();
    const isAnother = wasKnown ? chosenId() !== idBefore : chosenId() === undefined;
    if (name && isAnother) showRejects();
  }

  function open() {
    offerCounters();
    top.show((signal) => numbers({ ...visit, name, signal }, follow));
    showRejects();
  }

  history.replaceState(null, "", `#/activity${query({ counter: name, ...narrowing })}`);
  open();
  const about = h(
    "p",
    "muted",
    "What became of the events that Tally got, and what to do about those that did not count.",
  );
  const tryOne = mayEdit && button("Try an event", () => tryAnEvent(signal, "", EXAMPLE_TYPE));
  return h(
    "div",
    "stack",
    h(
      "div",
      "page-head",
      h("div", {}, heading("Why did it not count?"), about),
      h("div", "actions activity-actions", chooser, tryOne),
    ),
    jobState(signal),
    top.element,
    bottom.element,
  );
}
