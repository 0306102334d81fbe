import { fill, h } from "../kit/dom.js";
import { counterLink, remember } from "../kit/links.js";
import { button, empty, failure, heading, loading, options } from "../kit/widgets.js";
import { get } from "../service/api.js";
import { grouped, plural } from "../words/numbers.js";
import { ago, moment } from "../words/times.js";

const LIMIT = 1000;

/** Each code's title, and what to do about it. */
const REASONS = new Map([
  ["malformed_event", ["Not an event", "Send one JSON object a record, with a type or a key."]],
  ["bad_time", ["Unusable time", "Use RFC 3339 or a Unix time, from 1971 to 24 hours ahead."]],
  [
    "missing_field",
    [
      "Missing field",
      "A counter needs a field that is absent, null or empty. If that is expected, give the counter the condition “is present”.",
    ],
  ],
  [
    "bad_field",
    ["Unusable field", "A key takes text, numbers and booleans. A value must be a number."],
  ],
  [
    "unknown_counter",
    ["No counter for the key", "Create a counter whose template matches the key."],
  ],
  ["expired", ["Older than the retention", "The counter does not keep totals that far back."]],
  [
    "too_large",
    [
      "Too large",
      "An event may have 1 MiB and 64 levels, and a key 1,024 bytes. An itemized counter takes 1,024 characters of source and id.",
    ],
  ],
  [
    "closed",
    [
      "In a closed period",
      "The counter is closed for that time. Have it carry late events into the open period, or reopen it, and then send the event again.",
    ],
  ],
  [
    "unknown_event",
    [
      "Nothing to void",
      "The counter does not know that source and id: it never counted the event, or no longer remembers it. If the event comes later, it will not count.",
    ],
  ],
  [
    "not_itemized",
    [
      "Counter takes no corrections",
      "Only an itemized counter can void or amend an event. This one is unchanged.",
    ],
  ],
]);

/**
 * The largest group first.
 * @param {Api.Rejected[]} rejects @param {(reject: Api.Rejected) => string} by
 */
function groups(rejects, by) {
  return [...Map.groupBy(rejects, by).values()].sort((a, b) => b.length - a.length);
}

/** A few items, and a button for more. @template T @param {T[]} items @param {number} first @param {(item: T) => HTMLElement} render */
function some(items, first, render) {
  const list = h("div", {}, items.slice(0, first).map(render));
  const more = button(
    "Show more",
    () => {
      list.append(...items.slice(list.children.length, list.children.length * 4).map(render));
      more.hidden = list.children.length === items.length;
    },
    "quiet more",
  );
  more.hidden = items.length <= first;
  return [list, more];
}

/** @param {Api.Rejected} reject */
function example(reject) {
  const { origin, time, truncated, counter } = reject;
  const link = counter && [" · ", h("a", { href: counterLink(counter) }, counter)];
  const note = h("p", "note", `${moment(time)} · ${origin}`, link, truncated && " · cut short");
  return h("div", "example", note, h("pre", {}, recordText(reject)));
}

/** The event, below the attributes that it had as headers. @param {Api.Rejected} reject */
function recordText({ event, attributes = {} }) {
  const headers = Object.entries(attributes).map(([name, value]) => `ce_${name}: ${value}`);
  return [...headers, event].join("\n");
}

/** Rejects with one message, newest first. @param {Api.Rejected[]} alike */
function cause(alike) {
  const { message = "", counter, time = 0 } = alike[0] ?? {};
  const summary = h(
    "summary",
    {},
    h("span", "message", message),
    h("span", "note", counter && `${counter} · `, ago(time)),
    h("span", "badge", grouped(alike.length)),
  );
  return h("details", "reject", summary, some(alike, 3, example));
}

/** @param {Api.Rejected[]} rejects with one code */
function reason(rejects) {
  const code = rejects[0]?.code ?? "";
  const [title = code, advice] = REASONS.get(code) ?? [];
  return h(
    "section",
    "card stack tight",
    h(
      "div",
      "card-head",
      h("div", "titled", h("h2", {}, title), h("code", "muted", code)),
      h("span", "badge paused", plural(rejects.length, "reject")),
    ),
    h("p", "muted", advice),
    h(
      "div",
      {},
      some(
        groups(rejects, ({ counter, message }) => `${counter} ${message}`),
        5,
        cause,
      ),
    ),
  );
}

/** It loads on request, so that an event does not move while it is being read. @param {Visit} visit */
export function rejectedPage({ params, signal }) {
  /** @type {{rejected: Api.Rejected[], exhaustive: boolean} | null} */
  let found = null;
  let asking = new AbortController();
  const list = h("div", "stack");
  const scope = h("p", { class: "note", role: "status" });
  const search = h("input", {
    type: "search",
    placeholder: "Search these events",
    "aria-label": "Search these events",
    value: params.get("q") ?? "",
    input: show,
  });
  const code = h(
    "select",
    { "aria-label": "Reason", change: load },
    options([["", "All reasons"]]),
  );
  code.append(...options([...REASONS].map(([value, [title = value]]) => [value, title])));
  code.value = REASONS.has(params.get("code") ?? "") ? (params.get("code") ?? "") : "";
  const counter = h("select", { "aria-label": "Counter", change: load });

  /** @param {string[]} names @param {string} chosen */
  function offerCounters(names, chosen) {
    const all = [...new Set(["", chosen, ...names])].sort();
    counter.replaceChildren(...options(all.map((name) => [name, name || "All counters"])));
    counter.value = chosen;
  }

  function show() {
    remember({ counter: counter.value, code: code.value, q: search.value });
    if (!found) return;
    const { rejected, exhaustive } = found;
    const text = search.value.toLowerCase();
    const shown = rejected.filter((reject) =>
      `${reject.message} ${recordText(reject)} ${reject.origin}`.toLowerCase().includes(text),
    );
    const partial = rejected.length === LIMIT || !exhaustive;
    fill(
      scope,
      partial &&
        `Only the latest rejects were searched. Older ones are in the topic tally.rejected.`,
    );
    const none =
      counter.value || code.value || text
        ? empty("No reject matches", "Try all reasons and all counters, or another search.")
        : empty(
            "No rejected events",
            "An event that cannot be counted appears here, with the reason.",
          );
    list.replaceChildren(
      ...(shown.length ? groups(shown, (each) => each.code).map(reason) : [h("div", "card", none)]),
    );
  }

  async function load() {
    asking.abort();
    asking = new AbortController();
    const mine = AbortSignal.any([signal, asking.signal]);
    found = null;
    list.replaceChildren(loading());
    try {
      found = await get(
        "v1/rejected",
        { counter: counter.value, code: code.value, limit: LIMIT },
        mine,
      );
      show();
    } catch (error) {
      if (!mine.aborted) list.replaceChildren(failure(error, load));
    }
  }

  offerCounters([], params.get("counter") ?? "");
  get("v1/counters", {}, signal).then(
    (/** @type {{counters: Api.Counter[]}} */ { counters }) =>
      offerCounters(
        counters.map(({ name }) => name),
        counter.value,
      ),
    () => {}, // The rejects can be read without the names.
  );
  load();

  const about = h(
    "p",
    "muted",
    "Events that did not count, by reason. One that a counter refused may have counted for others.",
  );
  return h(
    "div",
    "stack",
    h("div", "page-head", h("div", {}, heading("Rejected events"), about), button("Refresh", load)),
    h("div", "toolbar", search, code, counter),
    list,
    scope,
  );
}
