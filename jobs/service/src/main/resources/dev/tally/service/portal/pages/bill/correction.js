/** What voiding and amending share: the checks before the question, and the proof after it. */
import { h } from "../kit/dom.js";
import { counterLink } from "../kit/links.js";
import { exchange, get, getCounter, refused, send } from "../service/api.js";
import { effectIn, obstacle, outcomeOf, siblingsOf } from "./correction-rules.js";
import { isSameEvent, newLines, readLines, standing } from "./lines.js";

/**
 * @import { Bill } from "./bill-tab.js"
 * @import { Outcome } from "./report-area.js"
 * @typedef {{counter: Api.Tagged, siblings: Api.Counter[], lines: Api.Line[]}} Situation
 */

const QUARTER_HOUR = 900;
const REJECTS_SEARCHED = 1000;

/** The event's lines in this key, with any credit that was carried. @param {Bill} bill @param {Api.Line} line */
async function linesOf({ visit, view }, line) {
  const toTime = Math.max(line.time, visit.counter().closedBefore ?? 0) + QUARTER_HOUR;
  const range = { fromTime: line.time, toTime };
  return (await readLines(view.key, range, (other) => isSameEvent(other, line), visit.signal))
    .lines;
}

/**
 * Looks at how things stand now. It says why the line cannot be corrected, or else calls `ask`.
 * @param {Bill} bill @param {Api.Line} line
 * @param {(situation: Situation) => Promise<Outcome | null>} ask
 */
export function prepare(bill, line, ask) {
  const { visit, view, report } = bill;
  return report.prepare(async () => {
    const counter = await getCounter(visit.name, visit.signal);
    if (counter.id !== visit.counter().id) return changedMeanwhile;
    visit.update(counter);
    const why = obstacle(counter, line, view.zone);
    if (why) return { tone: "warning", sentences: [why] };
    const [{ counters }, lines] = await Promise.all([
      get("v1/counters", {}, visit.signal),
      linesOf(bill, line),
    ]);
    if (standing(lines).length)
      return ask({ counter, siblings: siblingsOf(counter, counters), lines });
    const later = `${line.id} has already been taken back. If that was after the closing, the credit is on a later bill.`;
    return { tone: "info", sentences: [later] };
  });
}

/** @type {Outcome} */
const changedMeanwhile = {
  tone: "bad",
  sentences: ["Nothing was sent, since the counter has been changed meanwhile. Look again first."],
};

/** Each counter that the correction reaches, and what it does there. @param {Situation} situation @param {Api.Line} line @param {string} zone */
export function reachList({ counter, siblings }, line, zone) {
  // Another counter has its own closings, so it would not have carried the event as this one did.
  const asSent = { ...line, time: line.eventTime ?? line.time };
  const items = [counter, ...siblings].map((one) =>
    h(
      "li",
      {},
      h("strong", {}, one.name),
      ` ${effectIn(one, one === counter ? line : asSent, zone)}`,
    ),
  );
  return h("ul", "bill-list", items);
}

/**
 * The rejects of the event with this mark, and whether the search reached back to all of them.
 * @param {string} mark @param {string} newestBefore as JSON @param {AbortSignal} signal
 */
async function rejectsOf(mark, newestBefore, signal) {
  /** @type {{rejected: Api.Rejected[], exhaustive: boolean}} */
  const { rejected, exhaustive } = await get("v1/rejected", { limit: REJECTS_SEARCHED }, signal);
  const reachedBack = rejected.some((reject) => JSON.stringify(reject) === newestBefore);
  return {
    rejects: rejected.filter(({ event }) => event.includes(mark)),
    areAll: reachedBack || (exhaustive && rejected.length < REJECTS_SEARCHED),
  };
}

/**
 * Sends the correction, and reports what the counters made of it.
 * @param {Bill} bill @param {Situation} situation @param {Api.Line} line
 * @param {{tallyaction: import("./correction-rules.js").Action}} correction
 */
export function correct(bill, { counter }, line, correction) {
  const { visit, view, report } = bill;
  const { name, signal } = visit;
  const action = correction.tallyaction;
  const link = h("a", { href: counterLink(name, "activity") }, "See the rejected events");
  report.follow(`Sending the ${action} of ${line.id}…`, async (say) => {
    const [latest, before, { rejected }] = await Promise.all([
      getCounter(name, signal),
      linesOf(bill, line),
      get("v1/rejected", { limit: 1 }, signal),
    ]);
    if (latest.tag !== counter.tag) return changedMeanwhile;
    // It tells this try's rejects from those of an earlier one, which would read the same.
    const mark = crypto.getRandomValues(new Uint32Array(3)).join("-");
    try {
      /** @type {Api.CorrectionReceipt} */
      const { reasons = [] } = await send("POST", "v1/events", {
        tallyrequest: mark,
        ...correction,
      });
      say(`The ${action} of ${line.id} is sent, and waits to be counted…`);
      while ((await exchange("POST", "v1/events?wait=true", [], signal)).status !== 200) {
        say(
          `The ${action} of ${line.id} is sent, but counting is behind. It applies even if you leave.`,
        );
      }
      const added = newLines(before, await linesOf(bill, line));
      const { rejects, areAll } = await rejectsOf(mark, JSON.stringify(rejected[0]), signal);
      const outcome = outcomeOf(action, name, line, added, [...reasons, ...rejects], view.zone);
      const doubt = "There are too many rejected events to tell whether a counter rejected it.";
      return areAll ? outcome : { ...outcome, sentences: [...outcome.sentences, doubt], link };
    } catch (error) {
      if (!refused(error, 0, 502, 503, 504)) throw error;
      const doubt = `Tally did not answer, so it is not known whether the ${action} of ${line.id} applied. The lines will show it, and it is safe to try again.`;
      return { tone: "warning", sentences: [doubt] };
    } finally {
      bill.reload();
    }
  });
}
