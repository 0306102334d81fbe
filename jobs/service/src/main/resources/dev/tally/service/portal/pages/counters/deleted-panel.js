/** The deleted counters whose totals are kept. It is hidden while there are none. */

import { askToPurge, keptCounters, restore } from "../counter/deletion.js";
import { fill, h } from "../kit/dom.js";
import { button } from "../kit/widgets.js";
import { poll } from "../service/poll.js";
import { filterOf } from "../words/conditions.js";
import { moment } from "../words/times.js";

/** @param {boolean} mayEdit @param {AbortSignal} signal */
export function deletedPanel(mayEdit, signal) {
  const progress = h("div");
  const list = h("ul", "stack");
  const element = h(
    "section",
    { class: "card stack", "aria-label": "Deleted counters", hidden: true },
    h("h2", {}, "Deleted counters"),
    progress,
    list,
  );

  /** @param {Api.Kept} counter */
  function row(counter) {
    const until = `Its totals are kept until ${moment(counter.purgeAt)}.`;
    const filter = filterOf(counter);
    /** Rows of one name differ by it, so `fill` keeps no button of another row. @param {HTMLElement} control */
    const named = (control) => {
      control.dataset.id = `${control.textContent}-${counter.id}`;
      return control;
    };
    return h(
      "li",
      "card-head",
      h(
        "div",
        "about",
        h("strong", {}, counter.name),
        h("span", "muted", until),
        h("code", {}, counter.template),
        filter && h("span", "note", `Only where ${filter}`),
      ),
      mayEdit &&
        h(
          "div",
          "actions",
          named(button("Restore", () => restore(counter, progress, signal))),
          named(button("Purge", () => askToPurge(counter, refresh, signal), "danger")),
        ),
    );
  }

  const refresh = poll(
    signal,
    3000,
    async (signal) => {
      const kept = await keptCounters(signal);
      element.hidden = !kept.length;
      fill(list, kept.map(row));
    },
    // The list of counters reports an outage.
    () => {},
  );
  return element;
}
