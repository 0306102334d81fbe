/** Follows an erasure until it is done. */
import { fill, h } from "../kit/dom.js";
import { failure, loading, notice } from "../kit/widgets.js";
import { get, refused } from "../service/api.js";
import { poll } from "../service/poll.js";
import { plural } from "../words/numbers.js";
import { whatRemains } from "./erase-plan.js";
import { eraseLink } from "./view.js";

/** @param {string} id @param {import("./erase-page.js").Target} target @param {AbortSignal} signal */
export function progressCard(id, target, signal) {
  const { field, value, counter } = target;
  const state = h("div", {}, loading());
  const ended = new AbortController();

  poll(
    AbortSignal.any([signal, ended.signal]),
    1000,
    async (signal) => {
      /** @type {Api.Erasure} */
      const erasure = await get(`v1/erasures/${encodeURIComponent(id)}`, {}, signal);
      if (erasure.state === "running") {
        const text = "Erasing. It goes on if you leave, and this address shows when it is done.";
        return fill(state, notice("info", text, h("progress", { "aria-label": "Erasing" })));
      }
      fill(state, notice("info", h("strong", {}, `Done. Erased ${plural(erasure.keys, "key")}.`)));
      ended.abort();
    },
    (error) => {
      if (!refused(error, 400, 404)) return fill(state, failure(error));
      const unknown = "Tally knows no such erasure. It forgets one some time after it is done.";
      fill(state, notice("warning", unknown));
      ended.abort();
    },
  );

  const where = ` in ${counter || "every counter"}`;
  return h(
    "section",
    { class: "card stack", "aria-label": "The erasure", tabindex: -1 },
    value &&
      h("h2", {}, "Keys whose ", h("bdi", {}, field), " is ", h("bdi", "code", value), where),
    state,
    whatRemains(target),
    h(
      "div",
      "actions",
      h("a", { class: "button", href: "#/" }, "See all counters"),
      h("a", { class: "button", href: eraseLink(field, "", counter) }, "Erase another"),
    ),
  );
}
