/** Says from when a counter has counted as it does now, and offers to count again. */
import { confirm } from "../kit/confirm.js";
import { fill, h } from "../kit/dom.js";
import { query } from "../kit/links.js";
import { button, failure, notice } from "../kit/widgets.js";
import { exchange, get, tagged } from "../service/api.js";
import { poll } from "../service/poll.js";
import { editInWords, pausesInWords } from "../words/counting-changes.js";
import { moment } from "../words/times.js";

/** @param {Api.Counter} counter @param {Api.RecountProspect} prospect */
function consequences({ paused, alerts }, { whole, oldest }) {
  const reach = oldest ? `The oldest that is left is from ${moment(oldest)}.` : "None is left.";
  return [
    whole
      ? notice("info", "Kafka has dropped no events, so all that it was sent is counted.")
      : notice(
          "warning",
          `Kafka has dropped its older events, and the new totals will lack them. ${reach}`,
        ),
    h(
      "p",
      "muted",
      "The present totals stay under Deleted counters for a time, and are then gone for good.",
      paused && " It is paused, and counts once it is resumed.",
      Boolean(alerts?.length) && " Its alerts may fire again.",
    ),
  ];
}

/** @param {CounterVisit} visit */
export function countingNotice({ name, signal, mayEdit, counter, follow, update }) {
  const path = `portal/counters/${encodeURIComponent(name)}`;
  const [told, problem] = [h("div"), h("div")];

  async function offer() {
    const seen = counter();
    /** @type {Api.RecountProspect} */
    const prospect = await get(`${path}/recount`, {}, signal);
    const copy = h("a", { href: `#/new${query({ copy: name })}` }, "Duplicate it instead");
    if (prospect.obstacle) {
      const why = h("span", {}, `It cannot be counted again. ${prospect.obstacle}`);
      return fill(problem, notice("warning", why, Boolean(seen.closedBefore) && copy));
    }
    confirm(
      `Count ${name} again from the start?`,
      "Its totals start from nothing, and past events are counted as it is defined now. They are incomplete until that has ended.",
      "Count again",
      async () => update(tagged(await exchange("POST", `${path}/recount`, {}, signal, seen.tag))),
      signal,
      h("div", "stack tight", consequences(seen, prospect), !prospect.whole && copy),
    );
  }

  /** @param {AbortSignal} polled */
  async function load(polled) {
    if (counter().countingSince === null) return;
    /** @type {Api.CountingChanges} */
    const changes = await get(`${path}/changes`, {}, polled);
    const edit = changes.edit && editInWords(changes.edit);
    const pauses = pausesInWords(changes);
    const again = button("Count again from the start", () => {
      fill(problem);
      offer().catch((error) => signal.aborted || fill(problem, failure(error)));
    });
    again.dataset.id = "recount";
    const words = h(
      "div",
      "said",
      edit && h("p", {}, h("strong", {}, edit.since), " ", edit.before),
      pauses && h("p", {}, pauses),
    );
    fill(told, (edit || pauses) && notice("info", words, mayEdit && again));
  }

  // What it last said stays true through an outage, which the tab reports.
  follow(poll(signal, 10_000, load, () => {}));
  return [told, problem];
}
