/** The alerts of all counters, and which counters have rules. */
import { fill, h } from "../kit/dom.js";
import { textInput } from "../kit/fields.js";
import { counterLink, remember } from "../kit/links.js";
import { button, empty, heading, options, statusBadge } from "../kit/widgets.js";
import { labelled } from "../range/range-controls.js";
import { readCounters } from "../service/api.js";
import { poll } from "../service/poll.js";
import { rulesInWords } from "../words/alerts.js";
import { alertFeed, smallPrint } from "./alert-feed.js";
import { hasRules } from "./blind-spots.js";

/** @param {Api.Counter} counter */
function watchedRow(counter) {
  const link = h(
    "a",
    { href: counterLink(counter.name, "alerts"), "data-id": counter.name },
    counter.name,
  );
  return h(
    "li",
    {},
    h("div", "titled", link, counter.status !== "active" && statusBadge(counter)),
    rulesInWords(counter.alerts).map((rule) => h("p", "note", rule)),
  );
}

/** @param {HTMLSelectElement} select @param {string} none @param {string[]} names @param {string} chosen */
function offer(select, none, names, chosen) {
  const sorted = [...new Set(names)].filter(Boolean).sort();
  fill(select, options([["", none]]), options(sorted.map((name) => [name, name])));
  if (select.value !== chosen) select.value = chosen;
}

/** @param {Visit} visit */
export async function alertsPage({ params, signal, mayEdit }) {
  const view = { counter: params.get("counter") ?? "", q: params.get("q") ?? "" };
  let counters = await readCounters(signal);
  let following = new AbortController();
  /** The feed, and the choice and id of the counter that it was made for. */
  let [feed, subject] = [/** @type {ReturnType<typeof alertFeed> | null} */ (null), ""];

  const [place, watched] = [h("div"), h("ul", "stack tight watched")];
  /** @type {HTMLSelectElement} */
  const choice = h("select", { change: () => choose(choice.value) });
  /** @type {HTMLInputElement} */
  const search = textInput({
    type: "search",
    placeholder: "Search by key or rule",
    "aria-label": "Search the alerts",
    value: view.q,
    input() {
      view.q = search.value;
      remember(view);
      feed?.search(view.q);
    },
  });
  /** @type {HTMLSelectElement} */
  const target = h("select", { change: draw });
  const go = h("a", "button", "Open its rules");
  const adding = h("div", "toolbar", labelled("Add a rule to", target), go);

  /** @param {string} name */
  function choose(name) {
    view.counter = name;
    remember(view, "pushState");
    draw();
  }

  function follow() {
    const only = counters.find(({ name }) => name === view.counter) ?? null;
    const wanted = `${view.counter}:${only?.id}`;
    if (subject === wanted) return;
    subject = wanted;
    following.abort();
    following = new AbortController();
    feed = view.counter && !only ? null : feedOf(only);
    feed?.search(view.q);
    place.replaceChildren(feed?.element ?? unknownCounter());
  }

  /** @param {Api.Counter | null} only */
  function feedOf(only) {
    return alertFeed(AbortSignal.any([signal, following.signal]), only, async (signal) => {
      // The feed of all may have an alert of a counter that is newer than this page's list.
      if (!only) await reload(signal);
      return counters.filter(({ id }) => !only || id === only.id);
    });
  }

  function unknownCounter() {
    const all = button("Show all alerts", () => {
      choose("");
      choice.focus();
    });
    const advice = "It may have been renamed or deleted. Its alerts are still among all alerts.";
    return h("div", "card", empty("No counter has this name", advice, all));
  }

  function draw() {
    const names = counters.map(({ name }) => name);
    offer(choice, "All counters", [...names, view.counter], view.counter);
    offer(target, "Choose a counter", names, names.includes(target.value) ? target.value : "");
    go.href = counterLink(target.value, "alerts");
    go.hidden = !target.value;
    adding.hidden = !mayEdit || !names.length;
    const rows = counters.filter(hasRules).map(watchedRow);
    const first = mayEdit && !names.length && h("a", { href: "#/new" }, "Define a counter first.");
    fill(watched, rows.length ? rows : h("li", "muted", "No counter has a rule. ", first));
    follow();
  }

  /** @param {AbortSignal} signal */
  async function reload(signal) {
    counters = await readCounters(signal);
    draw();
  }

  draw();
  // The feed reports an outage.
  const narrowed = async (/** @type {AbortSignal} */ signal) => {
    if (view.counter) await reload(signal);
  };
  poll(signal, 2000, narrowed, () => {});

  return h(
    "div",
    "stack",
    h("div", "page-head", h("div", {}, heading("Alerts"), smallPrint())),
    h("div", "toolbar watch-toolbar", search, labelled("Counter", choice)),
    h(
      "div",
      "watch-columns",
      place,
      h("section", "card stack", h("h2", {}, "Counters with rules"), watched, adding),
    ),
  );
}
