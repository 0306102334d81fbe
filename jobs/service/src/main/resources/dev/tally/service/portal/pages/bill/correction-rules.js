/** Where a void or an amend goes, and what came of it. */
import { exactly } from "../service/json.js";
import { grouped } from "../words/numbers.js";
import { isSameLine, negated, standing } from "./lines.js";
import { zonedMoment } from "./periods.js";

/** @typedef {"void" | "amend"} Action */

/** Without a source it would name another event. @param {Action} action @param {Api.Counter} counter @param {string} key @param {Api.Line} line */
export function correctionOf(action, { eventType }, key, { id, source }) {
  const address = eventType ? { type: eventType } : { key };
  return { ...address, id, source: source ?? undefined, tallyaction: action };
}

/** @param {Api.Counter} counter @param {Api.Line} line */
const isClosed = ({ closedBefore }, { time }) => time < (closedBefore ?? 0);

/** Why the counter would not take a correction of the line, or empty. @param {Api.Counter} counter @param {Api.Line} line @param {string} zone */
export function obstacle(counter, line, zone) {
  if (counter.paused)
    return "This counter is paused, and would skip the correction. Resume it first.";
  if (!isClosed(counter, line) || counter.late === "carry") return "";
  const carry =
    counter.aggregation === "avg"
      ? ""
      : ", or edit the counter to carry late corrections into the open period";
  return `This line is in the time closed before ${zonedMoment(counter.closedBefore ?? 0, zone)}, so a correction would be rejected. Reopen the period${carry}.`;
}

/**
 * What has become of a line that no longer counts, and the line that says so. Null if it counts.
 * A credit that was carried is on a later bill, so the line is not marked on its own.
 * @param {Api.Line} line @param {Api.Line[]} lines all of its event in this key @param {string} zone
 */
export function supersession(line, lines, zone) {
  const counting = standing(lines);
  if (counting.some((other) => isSameLine(other, line))) return null;
  const last = counting.at(-1) ?? lines.findLast(({ kind }) => kind === "void");
  if (!last) return { text: `This key no longer has a line for ${line.id}.` };
  const when = zonedMoment(last.time, zone);
  const stays = last.time > line.time ? " This line stays, since its period was closed then." : "";
  const text = counting.length
    ? `${line.id} has already been amended, and its new value counts on ${when}. Correct that line instead.`
    : `${line.id} has already been taken back from this key, by a credit on ${when}.`;
  return { text: text + stays, last };
}

/** The other counters that get its events. @param {Api.Counter} counter @param {Api.Counter[]} all */
export function siblingsOf({ id, eventType }, all) {
  const type = eventType?.normalize();
  return all.filter((other) => type && other.id !== id && other.eventType?.normalize() === type);
}

/** What a counter will do with a correction of the line. @param {Action} action @param {Api.Counter} counter @param {Api.Line} line @param {string} zone */
export function effectIn(action, counter, line, zone) {
  if (!counter.itemized) return "keeps no lines, so its totals stay as they are.";
  if (counter.paused) return "is paused, so it keeps the event, also after it is resumed.";
  const elements = counter.each ? `, for every element of ${counter.each} and under any key` : "";
  // An amend counts also in a counter that never had the event.
  const anew = action === "amend" ? ", and counts the new values" : "";
  if (!isClosed(counter, line)) return `takes back what the event added${elements}${anew}.`;
  if (counter.late !== "carry") return "is closed for that time, so it keeps the event.";
  const edge = zonedMoment(counter.closedBefore ?? 0, zone);
  return `is closed for that time, so it gives a credit on ${edge}${elements}${anew && `${anew} there`}. The closed bill stays as it is.`;
}

/** @param {Pick<Api.Rejected, "code" | "message">} reject */
function causeOf({ code, message }) {
  if (code === "closed") return "the event is in a closed period.";
  if (code !== "unknown_event") return message;
  return "it does not know this id. A counter forgets an id after a time, 35 days by default, and never knew one that it did not count.";
}

/**
 * Kafka's accepting a correction proves nothing. Only a new line or a reject does.
 * @param {Action} action @param {string} name the counter's @param {Api.Line} line
 * @param {Api.Line[]} added the id's new lines in this key
 * @param {Pick<Api.Rejected, "code" | "counter" | "message">[]} rejects of this very correction
 * @param {string} zone
 * @returns {import("./report-area.js").Outcome}
 */
export function outcomeOf(action, name, line, added, rejects, zone) {
  const own = rejects.find(({ counter }) => (counter ?? name) === name);
  const others = rejects
    .filter(({ counter, code }) => (counter ?? name) !== name && code !== "not_itemized")
    .map((reject) => `Nothing changed in ${reject.counter}: ${causeOf(reject)}`);
  /** @param {"info" | "warning" | "bad"} tone @param {string[]} sentences */
  const outcome = (tone, ...sentences) => ({
    tone: tone === "info" && others.length ? /** @type {const} */ ("warning") : tone,
    sentences: [...sentences.filter(Boolean), ...new Set(others)],
  });
  const done = action === "void" ? "voided" : "amended";
  if (own) {
    const credit = "To mend the bill, load an event with a new id that makes up the difference.";
    const wayOn = own.code === "unknown_event" ? credit : "";
    return outcome("bad", `${line.id} was not ${done} in ${name}: ${causeOf(own)}`, wayOn);
  }
  if (!added.length) {
    const same = action === "amend" ? "The amend changes nothing here, or the" : "The";
    const why = `${same} event had already been voided or moved, or the counter was paused.`;
    return outcome("warning", `This key got no new line for ${line.id}.`, why);
  }
  const back = added.filter(({ kind }) => kind === "void").map(({ value }) => negated(value));
  const counted = added.filter(({ kind }) => kind === "amend").map(({ value }) => String(value));
  /** @param {string[]} values */
  const listed = (values) => values.map((value) => grouped(exactly(value))).join(" and ");
  if (!back.length) {
    return outcome(
      "bad",
      `The old value of ${line.id} was not taken back, and ${listed(counted)} now counts on top of it.`,
      "The counter no longer knew the id. Void the new line to undo the amend.",
    );
  }
  return outcome(
    "info",
    `${line.id} was ${done}: ${listed(back)} taken back from this key${counted.length ? `, and ${listed(counted)} counted` : ""}.`,
    whereElse(line, added, zone),
  );
}

/** Empty if the new lines are beside the old one. @param {Api.Line} line @param {Api.Line[]} added @param {string} zone */
function whereElse(line, added, zone) {
  const [carried, earlier] = [
    added.find(({ time }) => time > line.time),
    added.find(({ time }) => time < line.time),
  ];
  if (earlier)
    return `The event's own period is open again, so the new value counts on ${zonedMoment(earlier.time, zone)}, in an earlier bill.`;
  return carried
    ? `Its period is closed, so that counts on ${zonedMoment(carried.time, zone)}, in a later bill.`
    : "";
}

/** What was typed for a field of that kind. Anything else stays text, for the service to judge. @param {string} text @param {string} kind */
export function operandOf(text, kind) {
  const bare = text.trim();
  if (kind === "number" && /^-?(0|[1-9]\d*)(\.\d+)?$/.test(bare)) return exactly(bare);
  return kind === "boolean" && /^(true|false)$/.test(bare) ? bare === "true" : text;
}
