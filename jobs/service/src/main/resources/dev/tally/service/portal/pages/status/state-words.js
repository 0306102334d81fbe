/** The job's state and warnings in plain words. */
import { plural } from "../words/numbers.js";

const WARNINGS = new Map([
  ["compacted_source", "Events may be lost before they are counted"],
  ["source_unreadable", "Some events cannot be read"],
  ["source_lost", "Some events are no longer there to read"],
  ["compacted_rejects", "Rejected events cannot be kept"],
  ["expiring_counters", "Counters may be forgotten"],
  ["missing_topic", "A part of Tally is not set up"],
  ["compacted_alerts", "Alerts may be lost before they are delivered"],
  ["webhook_failing", "Alerts are not being delivered"],
  ["webhook_gave_up", "Some alerts were never delivered"],
]);

/** @param {string} code */
export const warningTitle = (code) => WARNINGS.get(code) ?? "Totals or alerts are at risk";

/** @param {Api.Status | null} status null while the service does not answer */
export function stateInWords(status) {
  if (!status)
    return {
      tone: "stopped",
      title: "Not connected",
      meaning:
        "Tally does not answer, so it is not known whether events are being counted. This page keeps trying.",
    };
  const { state, lag } = status;
  const waiting = lag
    ? ` Up to ${plural(lag, "record")} may still be on the way to the totals.`
    : "";
  const [title, meaning] = {
    running: ["Running", `Events are being counted.${lag === 0 ? " None is waiting." : waiting}`],
    stalled: [
      "Stalled",
      "Counting is not advancing. New events wait, and count once it goes on. If this lasts, tell whoever runs Tally.",
    ],
    stopped: [
      "Stopped",
      "The job has stopped, and new events are not counted. Tell whoever runs Tally.",
    ],
  }[state];
  return { tone: state, title, meaning };
}
