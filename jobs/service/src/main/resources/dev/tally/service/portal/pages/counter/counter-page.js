/** What stands around each of a counter's tabs: its name, its state and what can be done to it. */
import { confirm } from "../kit/confirm.js";
import { fill, h } from "../kit/dom.js";
import { counterLink, query, reopen } from "../kit/links.js";
import { button, failure, heading, notice, statusBadge } from "../kit/widgets.js";
import { carried } from "../range/carried.js";
import { editCounter, getCounter, refused } from "../service/api.js";
import { stringify } from "../service/json.js";
import { poll } from "../service/poll.js";
import { measureOf } from "../words/aggregations.js";
import { grouped } from "../words/numbers.js";
import { warningInWords } from "../words/warnings.js";
import { askToDelete } from "./deletion.js";
import { countingNotice } from "./recount.js";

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

/** A backfill's progress changes at every poll, and some followers ask the service. @param {Api.Counter} counter */
const withoutProgress = (counter) => stringify({ ...counter, backfillProgress: null });

/** It takes the range and the zone along. @param {Visit} visit @param {CounterTab} tab @param {boolean} isOpen */
function tabLink({ name, params }, { slug, label }, isOpen) {
  // A tab changes its address without a word, so the link looks before each use.
  function aim() {
    const present = new URLSearchParams(location.hash.replace(/^[^?]*/, ""));
    link.href = counterLink(name, slug) + query(carried(present.has("zone") ? present : params));
  }
  /** @type {HTMLAnchorElement} */
  const link = h(
    "a",
    { "aria-current": isOpen && "page", pointerenter: aim, focus: aim, click: aim },
    label,
  );
  aim();
  return link;
}

/** @param {Visit} visit @param {CounterTab} tab the one that is open @param {CounterTab[]} tabs */
export async function counterPage(visit, tab, tabs) {
  const { name, signal, mayEdit } = visit;
  let counter = await getCounter(name, signal);
  /** @type {((counter: Api.Tagged) => void)[]} */
  const followers = [];

  /** @param {Api.Tagged} latest */
  function update(latest) {
    if (signal.aborted) return;
    // Another counter has the name now, and nothing on the page is about it.
    if (latest.id !== counter.id) return reopen();
    if (stringify(latest) === stringify(counter)) return;
    const onlyProgressed = withoutProgress(latest) === withoutProgress(counter);
    counter = latest;
    drawFrame();
    if (!onlyProgressed) for (const follower of followers) follower(counter);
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
      button("Delete", () => askToDelete(counter, signal), "danger"),
    ],
  );

  function drawFrame() {
    fill(badge, statusBadge(counter));
    fill(about, counter.description || measureOf(counter));
    fill(
      state,
      statusNotice(counter),
      counter.warnings?.map((warning) => notice("warning", warningInWords(warning))),
    );
    fill(pause, counter.paused ? "Resume" : "Pause");
  }

  drawFrame();
  const opened = { ...visit, counter: () => counter, follow, update };
  const links = tabs.map((each) => tabLink(visit, each, each.slug === tab.slug));
  const content = h(
    "div",
    "stack",
    h("nav", { class: "tabs", "aria-label": "This counter" }, links),
    await tab.open(opened),
  );

  poll(
    signal,
    2000,
    async (signal) => update(await getCounter(name, signal)),
    // The tab reports an outage.
    (error) => refused(error, 404) && reopen(),
  );

  return h(
    "div",
    "stack",
    h("div", "page-head", h("div", {}, h("div", "titled", heading(name), badge), about), actions),
    problem,
    state,
    countingNotice(opened),
    content,
  );
}
