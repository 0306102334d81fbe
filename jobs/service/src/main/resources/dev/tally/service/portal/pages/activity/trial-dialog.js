/** Shows what each counter would do with one event. Nothing is sent. */
import { fill, h } from "../kit/dom.js";
import { field } from "../kit/fields.js";
import { counterLink } from "../kit/links.js";
import { button, failure, loading, notice } from "../kit/widgets.js";
import { accepted, readCounters, refused } from "../service/api.js";
import { parse } from "../service/json.js";
import { debounced } from "../service/poll.js";
import { refusalVerdict, verdicts } from "./trial.js";
import { nearMissHint, newCounterLink } from "./unmatched-panel.js";

/** @import { Verdict } from "./trial.js" */

/** @param {Verdict} verdict */
function verdictRow({ counter, label, tone, why }) {
  const who = counter ? h("a", { href: counterLink(counter) }, counter) : "Every counter";
  const head = h("div", "titled", h("span", `badge ${tone}`, label), who);
  return h(
    "li",
    {},
    head,
    why.map((line) => h("p", "muted", line)),
  );
}

/** @param {string} type @param {Api.Counter[]} counters */
function unmatchedRow(type, counters) {
  return h(
    "li",
    {},
    h("div", "titled", h("span", "badge warning", "Unmatched")),
    h("p", "muted", "No counter wants the type ", h("bdi", "code", type), "."),
    nearMissHint(type, counters),
    h("div", "actions", newCounterLink(type)),
  );
}

/** The text goes as it was typed, so that its faults are the ones found. @param {string} text @param {AbortSignal} signal */
async function resultOf(text, signal) {
  const headers = { "Content-Type": "application/json" };
  const [response, counters] = await Promise.all([
    accepted("v1/events?dryRun=true", { method: "POST", headers, body: text, signal }),
    readCounters(signal),
  ]);
  /** @type {Api.Trial} */
  const trial = parse(await response.text());
  if (trial.accepted !== 1)
    return [notice("info", "Paste exactly one event. To check many, load them as a file.")];
  const rows = [
    ...verdicts(trial, text, counters).map(verdictRow),
    ...(trial.unmatched ?? []).map(({ type }) => unmatchedRow(type, counters)),
  ];
  const skipped = notice("warning", "It would be skipped: the counter of its key is paused.");
  return [
    rows.length > 0 ? h("ul", "verdicts", rows) : skipped,
    ...(trial.notes ?? []).map((note) => notice("warning", note)),
  ];
}

/** @param {AbortSignal} signal closes it @param {string} event @param {string} type for the example */
export function tryAnEvent(signal, event, type) {
  let asking = new AbortController();
  const result = h("div", { class: "stack tight", role: "status" });
  const judgeSoon = debounced(signal, judge);
  const placeholder = `{"type": ${JSON.stringify(type)}, "city": "Oslo", "fare": 12.5}`;
  const text = h(
    "textarea",
    { class: "code", rows: 6, spellcheck: "false", placeholder, input: edited },
    event,
  );

  function edited() {
    asking.abort();
    result.ariaBusy = "true";
    judgeSoon();
  }

  async function judge() {
    asking.abort();
    asking = new AbortController();
    const mine = AbortSignal.any([signal, asking.signal]);
    try {
      const shown = text.value.trim() ? await resultOf(text.value, mine) : [];
      if (mine.aborted) return;
      fill(result, shown);
    } catch (error) {
      if (mine.aborted) return;
      const verdict = refused(error, 400, 413) && refusalVerdict(error.message);
      fill(result, verdict ? h("ul", "verdicts", verdictRow(verdict)) : failure(error, judge));
    }
    result.ariaBusy = null;
  }

  const hint =
    "Paste or type one event as JSON. Nothing is sent or counted. The counters judge it as they are now.";
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "event-trial", "aria-labelledby": "trial-title" },
    h(
      "div",
      "stack",
      h("h2", { id: "trial-title" }, "Try an event"),
      field("trial-event", "Event", text, hint).element,
      result,
      h(
        "div",
        "actions",
        button("Close", () => dialog.close()),
      ),
    ),
  );
  dialog.addEventListener("close", () => dialog.remove());
  signal.addEventListener("abort", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  if (!event) return;
  fill(result, loading());
  judge();
}
