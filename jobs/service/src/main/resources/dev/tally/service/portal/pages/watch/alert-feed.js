/** The card of alerts as they fire, of one counter or of all. */
import { fill, h } from "../kit/dom.js";
import { button, empty, failure, loading, notice } from "../kit/widgets.js";
import { get, refused } from "../service/api.js";
import { followPipeline } from "../service/pipeline.js";
import { poll } from "../service/poll.js";
import { grouped, plural } from "../words/numbers.js";
import { localZone } from "../words/times.js";
import { alertList } from "./alert-list.js";
import { extended, KEPT_ALERTS, matching, notIn, UNREAD } from "./alert-log.js";
import { blindSpots, hasRules } from "./blind-spots.js";

/** @import { AlertLog, Logged } from "./alert-log.js" */

const PAGE = 50;

/**
 * @param {AbortSignal} signal
 * @param {Api.Counter | null} only the counter, or null for all
 * @param {(signal: AbortSignal) => Promise<Api.Counter[]>} readCounters those whose alerts it shows, as they are now
 */
export function alertFeed(signal, only, readCounters) {
  let log = UNREAD;
  /** What stays on show while the user holds the list. @type {AlertLog | null} */
  let held = null;
  /** Null until the first answer. @type {Api.Counter[] | null} */
  let counters = null;
  /** @type {Api.Status | null | undefined} */
  let status;
  let failing = false;
  let search = "";
  let rows = PAGE;

  const list = alertList(!only);
  const [problem, doubts, nothing] = [h("div"), h("div"), h("div", {}, loading())];
  const [state, tally] = [h("span"), h("p", "note")];
  const announcement = h("p", { class: "spoken", role: "status" });
  const hold = button("Hold the list", () => {
    held = held ? null : log;
    draw();
  });
  const older = button(
    "Show older",
    () => {
      const first = rows;
      rows += PAGE;
      draw();
      if (older.hidden) list.element.children[first]?.querySelector("a")?.focus();
    },
    "quiet add",
  );
  hold.hidden = older.hidden = true;

  /** @param {AbortSignal} signal */
  async function readOn(signal) {
    try {
      const params = { counter: only?.name, limit: KEPT_ALERTS, after: log.cursor };
      return extended(log, await get("v1/alerts", params, signal));
    } catch (error) {
      // A counter that is not in force yet has no alerts, and its status says why.
      if (refused(error, 404) && error.code === "unknown_counter") return { ...log, behind: false };
      throw error;
    }
  }

  /** @param {AbortSignal} signal */
  async function load(signal) {
    const { cursor } = log;
    const next = await readOn(signal);
    // After the alerts, so that a counter made in between does not pass for deleted.
    const latest = await readCounters(signal);
    if (signal.aborted) return;
    const fresh = counters ? matching(notIn(log, next.alerts), search) : [];
    [log, counters, failing] = [next, latest, false];
    fill(problem);
    // The row that has the focus must not drop off the end.
    if (!held && list.element.contains(document.activeElement)) rows += fresh.length;
    draw(fresh);
    if (!held) announce(fresh);
    if (log.behind && log.cursor !== cursor) refresh();
  }

  /** @param {Logged[]} fresh */
  function announce(fresh) {
    const data = fresh[0]?.data;
    if (!data) return;
    const latest = `${data.alert}, for ${data.key}, reached ${grouped(data.threshold)}`;
    announcement.replaceChildren(`${plural(fresh.length, "new alert")}. The latest: ${latest}.`);
  }

  /** @param {boolean} inDoubt */
  function liveness(inDoubt) {
    if (failing) return ["warning", "Not updating"];
    if (held) {
      const waiting = matching(notIn(held, log.alerts), search).length;
      return ["info", `Held, ${grouped(waiting)}${waiting === KEPT_ALERTS ? " or more" : ""} new`];
    }
    if (log.behind) return ["warning", "Catching up"];
    if (inDoubt) return ["warning", "May be incomplete"];
    return status && counters?.some(hasRules) ? ["active", "Live"] : [];
  }

  /** @param {AlertLog} shown @param {boolean} inDoubt */
  function whyNone({ alerts, cut }, inDoubt) {
    if (alerts.length)
      return empty("No alert matches", "Try a part of a key, or of a rule's or a counter's name.");
    if (cut)
      return empty("No recent alert", "There were too many of other counters to search all.");
    if (!counters?.some(hasRules))
      return empty("Nothing is watched", "Without a rule, no alert can fire.");
    return inDoubt
      ? empty("No alerts, but some may be missing", "See the warning above.")
      : empty("No alerts", "One shows here when an event leaves a key at or past a threshold.");
  }

  /** @param {Logged[]} fresh */
  function draw(fresh = []) {
    if (!counters) return;
    const shown = held ?? log;
    const found = matching(shown.alerts, search);
    const spots = blindSpots(status, counters);
    const lines = spots.map((spot) => h("p", {}, spot));
    fill(doubts, spots.length > 0 && notice("warning", h("div", {}, lines)));
    const [tone, label] = liveness(spots.length > 0);
    fill(state, label && h("span", `badge ${tone}`, label));
    list.show(found.slice(0, rows), counters, new Set(fresh.map(({ id }) => id)));
    fill(nothing, !found.length && whyNone(shown, failing || spots.length > 0));
    fill(hold, held ? "Follow again" : "Hold the list");
    hold.hidden = !held && !log.alerts.length;
    older.hidden = found.length <= rows;
    fill(tally, extent(shown, found.length, search.trim() !== ""));
  }

  const refresh = poll(signal, 2000, load, (error) => {
    failing = true;
    fill(problem, failure(error, refresh));
    if (counters) draw();
    else fill(nothing);
  });
  followPipeline(signal, (latest) => {
    status = latest;
    draw();
  });

  const title = h("div", "titled", h("h2", {}, "Latest alerts"), state);
  return {
    element: h(
      "section",
      "card stack tight feed",
      h("div", "card-head", h("div", {}, title, tally), hold),
      problem,
      doubts,
      list.element,
      nothing,
      older,
      announcement,
    ),
    /** @param {string} text */
    search(text) {
      search = text;
      rows = PAGE;
      draw();
    },
  };
}

/** @param {AlertLog} log @param {number} found @param {boolean} searching */
function extent({ alerts, cut }, found, searching) {
  if (!alerts.length) return "";
  const all = plural(alerts.length, "alert");
  const count = searching
    ? `${grouped(found)} of ${cut ? "the latest " : ""}${all}`
    : cut
      ? `The latest ${all}`
      : all;
  const left = cut ? ` Older ones are not ${searching ? "searched" : "listed"}.` : "";
  return `${count}.${left} Times are in ${localZone().replaceAll("_", " ")}.`;
}

/** What an alert is not, said once on each page. */
export const smallPrint = () =>
  h(
    "p",
    "note",
    "An alert follows its events, so it is no hard cap: it stops nothing. ",
    "Your operator sets how long alerts are kept, usually 7 days, and the webhooks that send them elsewhere.",
  );
