/** What stands around each of a counter's tabs: its name, its state and what can be done to it. */
import { confirm } from "../kit/confirm.js";
import { fill, h } from "../kit/dom.js";
import { counterLink, query } from "../kit/links.js";
import { button, failure, heading, notice, statusBadge } from "../kit/widgets.js";
import { deleteCounter, editCounter, getCounter, refused } from "../service/api.js";
import { stringify } from "../service/json.js";
import { poll } from "../service/poll.js";
import { measureOf } from "../words/aggregations.js";
import { grouped } from "../words/numbers.js";

/** @param {Api.Counter} counter */
function statusNotice({ status, statusReason, backfillProgress }) {
  if (status === "invalid") return notice("bad", `Its row in MySQL was refused. ${statusReason}`);
  if (status === "paused")
    return notice("warning", "Paused. New events are skipped, and will not be counted later.");
  if (status === "pending")
    return notice("info", "Waiting for the job to take up the latest change.");
  if (status !== "backfilling") return null;
  const { total = 0, remaining = 0 } = backfillProgress ?? {};
  const done = total - remaining;
  return notice(
    "info",
    `Counting past events${total ? `: ${grouped(done)} of ${grouped(total)} read` : ""}.`,
    h("progress", { "aria-label": "Backfill", ...(total ? { max: total, value: done } : {}) }),
  );
}

/** @param {Visit} visit @param {CounterTab} tab the one that is open @param {CounterTab[]} tabs */
export async function counterPage(visit, tab, tabs) {
  const { name, signal, mayEdit } = visit;
  let counter = await getCounter(name, signal);
  const deleted = new AbortController();
  const whileItExists = AbortSignal.any([signal, deleted.signal]);
  /** @type {((counter: Api.Tagged) => void)[]} */
  const followers = [];

  /** @param {Api.Tagged} latest */
  function update(latest) {
    if (stringify(latest) === stringify(counter)) return;
    counter = latest;
    for (const follower of followers) follower(counter);
  }

  /** @param {(counter: Api.Tagged) => void} follower */
  function follow(follower) {
    followers.push(follower);
    follower(counter);
  }

  /** @param {Api.Tagged} seen @param {boolean} paused */
  async function setPaused(seen, paused) {
    update(await editCounter(seen, { paused }));
  }

  function pauseOrResume() {
    const seen = counter;
    if (seen.paused) return setPaused(seen, false).catch((error) => fill(problem, failure(error)));
    const loss = "Events that arrive during the pause are skipped, and are not counted later.";
    return confirm(`Pause ${name}?`, loss, "Pause", () => setPaused(seen, true), signal);
  }

  function remove() {
    const seen = counter;
    const keep = h("input", { type: "checkbox", checked: true });
    async function act() {
      await deleteCounter(seen, keep.checked);
      if (!signal.aborted) location.hash = "#/";
    }
    const loss =
      "It stops counting and answering. Totals that are not kept cannot be brought back.";
    const choice = h(
      "label",
      "check",
      keep,
      "Keep its totals for a time, so that it can be restored",
    );
    confirm(`Delete ${name}?`, loss, "Delete", act, signal, choice);
  }

  const [badge, about, problem, state] = [
    h("span"),
    h("p", "muted"),
    h("div"),
    h("div", "stack tight"),
  ];
  const pause = button("", pauseOrResume);
  const actions = h(
    "div",
    "actions",
    mayEdit && [
      h("a", { class: "button", href: `${counterLink(name)}/edit` }, "Edit"),
      h("a", { class: "button", href: `#/new${query({ copy: name })}` }, "Duplicate"),
      pause,
      button("Delete", remove, "danger"),
    ],
  );
  follow(() => {
    fill(badge, statusBadge(counter));
    fill(about, counter.description || measureOf(counter));
    fill(
      state,
      statusNotice(counter),
      counter.warnings?.map(({ message }) => notice("warning", message)),
    );
    fill(pause, counter.paused ? "Resume" : "Pause");
  });

  const links = tabs.map(({ slug, label }) => {
    const href = counterLink(name, slug);
    return h("a", { href, "aria-current": slug === tab.slug && "page" }, label);
  });
  const content = h(
    "div",
    "stack",
    h("nav", { class: "tabs", "aria-label": "This counter" }, links),
    await tab.open({ ...visit, signal: whileItExists, counter: () => counter, follow, update }),
  );

  poll(
    whileItExists,
    2000,
    async (signal) => update(await getCounter(name, signal)),
    (error) => {
      // The tab reports an outage.
      if (!refused(error, 404)) return;
      deleted.abort();
      content.hidden = actions.hidden = badge.hidden = true;
      fill(state, notice("warning", "This counter has been deleted or renamed."));
    },
  );

  return h(
    "div",
    "stack",
    h("div", "page-head", h("div", {}, h("div", "titled", heading(name), badge), about), actions),
    problem,
    state,
    content,
  );
}
