/** The costly mistakes that a file which passed its check may still hold. */
import { grouped, plural } from "../words/numbers.js";
import { moment } from "../words/times.js";
import { likelyIds, likelyTimes } from "./suggestions.js";

/**
 * `consent` is what the user ticks to send all the same.
 * @typedef {{title: string, detail: string, consent: string, remedies: Api.FileMention[]}} Risk
 */

/** @param {Api.FileOption} option @param {string[]} values @returns {Api.FileMention[]} */
const picks = (option, values) => [...values.map((value) => ({ option, value })), { option }];

/** @param {number} some @param {number} all @param {string} what */
const lacking = (some, all, what) =>
  some >= all
    ? `The events have no ${what}`
    : `${plural(some, "event")} ${some === 1 ? "has" : "have"} no ${what}`;

/** @param {Api.FileChecked} checked */
export const isTaken = ({ counters }) =>
  counters.some(({ paused, counted, corrections }) => !paused && counted + corrections > 0);

/** @param {Api.FileChecked} checked @param {number | undefined} time @returns {Risk | false} */
function sentBefore({ unidentified }, time) {
  return (
    time !== undefined && {
      title: "This file was sent before",
      detail: `This browser sent it, or a part of it, on ${moment(time)}. ${
        unidentified > 0
          ? "Its events without an id would count twice."
          : "A counter drops the ids that it remembers, by default for a day, if they and their source are as they were then. The figures here do not allow for that."
      }`,
      consent: "Send it although it was sent before",
      remedies: [],
    }
  );
}

/** @param {Api.FileChecked} checked @returns {Risk | false} */
function untimed({ reading: { time, columns }, events }) {
  return (
    time !== null &&
    time.untimed > 0 && {
      title: lacking(time.untimed, events, "time"),
      detail: "An event without a time counts at the moment you send it, and not when it happened.",
      consent: `Count ${plural(time.untimed, "event")} as of now`,
      remedies: picks("timeField", time.columns.length > 0 ? [] : likelyTimes(columns)),
    }
  );
}

/** @param {Api.FileChecked} checked @param {string} chosen @returns {Risk | false} */
function assumedZone({ reading: { time } }, chosen) {
  return (
    !chosen &&
    time !== null &&
    time.inZone > 0 && {
      title: "The time zone is only assumed",
      detail: `The file does not say which clock its times are on. They were read as ${time.zone}, your browser's zone. In a wrong zone, events count in the wrong hours and days.`,
      consent: `The times are in ${time.zone}`,
      remedies: picks("zone", [...new Set([time.zone, "UTC"])]),
    }
  );
}

/** @param {Api.FileChecked} checked @returns {Risk | false} */
function withoutIds({ unidentified, events, reading }) {
  return (
    unidentified > 0 && {
      title: lacking(unidentified, events, "id"),
      detail:
        "Sending them twice counts them twice, and they cannot be corrected later. If a column is different in every row, or several are together, choose it.",
      consent: "These events were not sent before: without ids, they would count twice",
      remedies: picks("idField", unidentified < events ? [] : likelyIds(reading.columns)),
    }
  );
}

/** @param {Api.FileChecked} checked @returns {Risk | false} */
function untaken(checked) {
  const wanted = checked.counters.length > 0 || checked.rejected > 0;
  return (
    !isTaken(checked) && {
      title: wanted ? "None of these events would count" : "No counter takes these events",
      detail: `${
        wanted ? "The reasons are below." : "Define a counter first, or choose a type that has one."
      } A counter that is defined after the send misses them, unless it also counts past events while Tally still holds them.`,
      consent: "Send them although nothing counts them now",
      remedies: [{ option: "type" }],
    }
  );
}

/** @param {Api.FileChecked} checked @returns {Risk | false} */
function leftOut({ skipped, dropped }) {
  const rows = skipped + dropped;
  return (
    rows > 0 && {
      title: `${grouped(rows)} of the rows would be left out`,
      detail: "Totals will lack them.",
      consent: `Leave out ${plural(rows, "row")}`,
      remedies: [],
    }
  );
}

/**
 * @param {Api.FileChecked} checked @param {string} zone as the user chose it, or empty
 * @param {number} [sentAt] when this browser last sent the file
 * @param {boolean} [awaitsCounter] whether a counter that the check may not know is starting
 */
export function risksOf(checked, zone, sentAt, awaitsCounter = false) {
  if (checked.events === 0) return [];
  return [
    sentBefore(checked, sentAt),
    untimed(checked),
    assumedZone(checked, zone),
    withoutIds(checked),
    !awaitsCounter && untaken(checked),
    leftOut(checked),
  ].filter((risk) => risk !== false);
}
