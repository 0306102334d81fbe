/** Says from when a counter has counted as it does now, and offers to count again. */
import { confirm } from "../kit/confirm.js";
import { fill, h } from "../kit/dom.js";
import { query } from "../kit/links.js";
import { button, failure, notice } from "../kit/widgets.js";
import { exchange, get, tagged } from "../service/api.js";
import { poll } from "../service/poll.js";
import { editInWords, pausesInWords, recountInWords } from "../words/counting-changes.js";

/** @param {string} name */
const privatePath = (name) => `portal/counters/${encodeURIComponent(name)}`;

/** @param {string} name @param {AbortSignal} signal @returns {Promise<Api.CountingChanges>} */
export const countingChanges = (name, signal) => get(`${privatePath(name)}/changes`, {}, signal);

/** @param {CounterVisit} visit */
export function countingNotice({ name, signal, mayEdit, counter, follow, update }) {
  const path = `${privatePath(name)}/recount`;
  const [told, problem] = [h("div"), h("div")];

  async function offer() {
    const seen = counter();
    /** @type {[Api.RecountProspect, Api.CountingChanges]} */
    const [prospect, changes] = await Promise.all([
      get(path, {}, signal),
      countingChanges(name, signal),
    ]);
    const copy = h("a", { href: `#/new${query({ copy: name })}` }, "Duplicate it instead");
    if (prospect.obstacle) {
      const why = h("span", {}, `It cannot be counted again. ${prospect.obstacle}`);
      return fill(problem, notice("warning", why, !prospect.erased && copy));
    }
    const { loss, differences } = recountInWords(seen, changes, prospect);
    const items = differences.map((difference) => h("li", {}, difference));
    confirm(
      `Count ${name} again from the start?`,
      "Its totals start from nothing, and are incomplete until past events have been counted as it is defined now. The present totals stay under Deleted counters for a time, and are then gone for good.",
      "Count again",
      async () => update(tagged(await exchange("POST", path, {}, undefined, seen.tag))),
      signal,
      h(
        "div",
        "stack tight",
        loss && notice("warning", h("span", {}, loss), copy),
        h("ul", "differences muted", items),
      ),
    );
  }

  /** @param {AbortSignal} polled */
  async function load(polled) {
    if (counter().countingSince === null) return;
    const changes = await countingChanges(name, polled);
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
