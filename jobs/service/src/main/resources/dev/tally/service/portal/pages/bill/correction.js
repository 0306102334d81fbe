/** What voiding and amending share: the checks before the question, and the proof after it. */
import { countingChanges } from "../counter/recount.js";
import { h } from "../kit/dom.js";
import { counterLink } from "../kit/links.js";
import { exchange, get, getCounter, Problem, readCounters, refused, send } from "../service/api.js";
import { stringify } from "../service/json.js";
import { effectIn, obstacle, outcomeOf, siblingsOf, supersession } from "./correction-rules.js";
import { isSameEvent, newLines, readLines } from "./lines.js";
import { monthAt } from "./periods.js";
import { billLink } from "./view.js";

/**
 * @import { Bill } from "./bill-tab.js"
 * @import { Action } from "./correction-rules.js"
 * @import { Outcome } from "./report-area.js"
 * @typedef {{counter: Api.Tagged, siblings: Api.Counter[], lines: Api.Line[]}} Situation
 */

const QUARTER_HOUR = 900;
const REJECTS_SEARCHED = 1000;

/**
 * The event's lines in this key. What was carried stays at the closing of that time, also once
 * that has been reopened. An amend of a carried line may then count at the event's own time.
 * @param {Bill} bill @param {Api.Line} line
 */
async function linesOf({ visit, view }, line) {
  const { furthestClosing = 0 } = await countingChanges(visit.name, visit.signal);
  const last = Math.max(line.time, furthestClosing, visit.counter().closedBefore ?? 0);
  const range = { fromTime: line.eventTime ?? line.time, toTime: last + QUARTER_HOUR };
  return (await readLines(view.key, range, (other) => isSameEvent(other, line), visit.signal))
    .lines;
}

/** @param {Bill} bill @param {Api.Line} line @returns {Promise<Situation>} */
async function situationOf(bill, line) {
  const { name, signal } = bill.visit;
  const [counter, counters, lines] = await Promise.all([
    getCounter(name, signal),
    readCounters(signal),
    linesOf(bill, line),
  ]);
  return { counter, siblings: siblingsOf(counter, counters), lines };
}

/** All that the question rests on. @param {Situation} situation */
const gistOf = ({ counter, siblings, lines }) =>
  stringify([
    counter.tag,
    siblings.map(({ id, paused, closedBefore, late }) => [id, paused, closedBefore, late]),
    lines,
  ]);

/**
 * Looks at how things stand now. It says why the line cannot be corrected, or else calls `ask`.
 * @param {Bill} bill @param {Api.Line} line
 * @param {(situation: Situation) => Promise<Outcome | null>} ask
 */
export function prepare(bill, line, ask) {
  const { visit, view, report } = bill;
  return report.prepare(async () => {
    const situation = await situationOf(bill, line);
    // If another counter has the name now, this opens the page anew.
    visit.update(situation.counter);
    if (visit.signal.aborted) return null;
    const past = supersession(line, situation.lines, view.zone);
    if (past) {
      const month = past.last && monthAt(past.last.time, view.zone);
      const there = month && { ...month, key: view.key, find: line.id ?? "" };
      const link = there && h("a", { href: billLink(visit.name, view, there) }, "See that line");
      bill.reload();
      return { tone: "info", sentences: [past.text], link };
    }
    const why = obstacle(situation.counter, line, view.zone);
    return why ? { tone: "warning", sentences: [why] } : ask(situation);
  });
}

/** Each counter that the correction reaches, and what it does there. @param {Action} action @param {Situation} situation @param {Api.Line} line @param {string} zone */
export function reachList(action, { counter, siblings }, line, zone) {
  // Another counter has its own closings, so it would not have carried the event as this one did.
  const asSent = { ...line, time: line.eventTime ?? line.time };
  const items = [counter, ...siblings].map((one) =>
    h(
      "li",
      {},
      h("strong", {}, one.name),
      ` ${effectIn(action, one, one === counter ? line : asSent, zone)}`,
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
 * Sends the correction, and then reports what the counters made of it. It ends with the sending:
 * until then the question must stay open, or a user could leave and take it for sent.
 * @param {Bill} bill @param {Situation} situation @param {Api.Line} line
 * @param {{tallyaction: Action}} correction
 */
export async function correct(bill, situation, line, correction) {
  const { visit, view, report } = bill;
  const { name, signal } = visit;
  const action = correction.tallyaction;
  const link = h("a", { href: counterLink(name, "activity") }, "See the rejected events");
  const [latest, { rejected }] = await Promise.all([
    situationOf(bill, line),
    get("v1/rejected", { limit: 1 }, signal),
  ]);
  if (gistOf(latest) !== gistOf(situation)) {
    const changed =
      "Nothing was sent, since the event or a counter has been changed meanwhile. Cancel, and look again.";
    throw new Problem(409, "", changed);
  }
  // It tells this try's rejects from those of an earlier one, which would read the same.
  const mark = crypto.getRandomValues(new Uint32Array(3)).join("-");
  /** @type {Promise<Api.CorrectionReceipt>} */
  const receipt = send("POST", "v1/events", { tallyrequest: mark, ...correction });
  await Promise.allSettled([receipt]);
  report.follow(`The ${action} of ${line.id} is sent, and waits to be counted…`, async (say) => {
    try {
      const { reasons = [] } = await receipt;
      while ((await exchange("POST", "v1/events?wait=true", [], signal)).status !== 200) {
        say(
          `The ${action} of ${line.id} is sent, but counting is behind. It applies even if you leave.`,
        );
      }
      const added = newLines(latest.lines, await linesOf(bill, line));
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
