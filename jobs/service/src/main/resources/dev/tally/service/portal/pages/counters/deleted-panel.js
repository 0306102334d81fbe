/** The deleted counters whose totals are kept. It is hidden while there are none. */

import { confirm } from "../kit/confirm.js";
import { fill, h } from "../kit/dom.js";
import { counterLink } from "../kit/links.js";
import { button, failure } from "../kit/widgets.js";
import { call, get, send } from "../service/api.js";
import { poll } from "../service/poll.js";
import { moment } from "../words/times.js";

/** @param {boolean} mayEdit @param {AbortSignal} signal */
export function deletedPanel(mayEdit, signal) {
  const problem = h("div");
  const list = h("ul", "stack");
  const element = h(
    "section",
    { class: "card stack", "aria-label": "Deleted counters", hidden: true },
    h("h2", {}, "Deleted counters"),
    problem,
    list,
  );

  /** @param {Api.Kept} counter */
  async function restore({ id, name }) {
    fill(problem);
    try {
      await send("POST", `v1/deleted/${id}/restore`, {});
      if (!signal.aborted) location.hash = counterLink(name);
    } catch (error) {
      fill(problem, failure(error));
    }
  }

  /** @param {Api.Kept} counter */
  function purge({ id, name }) {
    async function act() {
      await call("DELETE", `v1/deleted/${id}`);
      refresh();
    }
    const loss = "All its totals are deleted. This cannot be undone.";
    confirm(`Purge ${name}?`, loss, "Purge", act, signal);
  }

  /** @param {Api.Kept} counter */
  function row(counter) {
    const until = `Its totals are kept until ${moment(counter.purgeAt)}, under the id ${counter.id}.`;
    return h(
      "li",
      "card-head",
      h(
        "div",
        "about",
        h("strong", {}, counter.name),
        h("span", "summary", until),
        h("code", {}, counter.template),
      ),
      mayEdit &&
        h(
          "div",
          "actions",
          button("Restore", () => restore(counter)),
          button("Purge", () => purge(counter), "danger"),
        ),
    );
  }

  const refresh = poll(
    signal,
    3000,
    async (signal) => {
      /** @type {Api.Kept[]} */
      const kept = (await get("v1/deleted", {}, signal)).counters;
      element.hidden = !kept.length;
      fill(list, kept.map(row));
    },
    // The list of counters reports an outage.
    () => {},
  );
  return element;
}
