/** The period of a bill: its month, and how much of it can still change. */
import { clockOf, moment, monthOf, now, wallClock } from "../words/times.js";

/**
 * The month in which a time lies, or one so many months later.
 * @param {number} time @param {string} zone
 */
export function monthAt(time, zone, later = 0) {
  const wall = wallClock(time, zone);
  /** @param {number} months */
  const first = (months) =>
    new Date(Date.UTC(wall.getUTCFullYear(), wall.getUTCMonth() + months))
      .toISOString()
      .slice(0, 10);
  return { range: "custom", from: first(later), to: first(later + 1) };
}

/** Such as "Mar 2025". Empty unless the range is just one month. @param {Api.Answer} range @param {string} zone */
export function monthName({ fromTime, toTime }, zone) {
  const [start, end] = [wallClock(fromTime, zone), wallClock(toTime, zone)];
  const isWhole = [start, end].every(
    (wall) => wall.getUTCDate() === 1 && clockOf(wall) === "00:00",
  );
  const isOne = monthAt(fromTime, zone, 1).from === monthAt(toTime, zone).from;
  return isWhole && isOne ? monthOf(start) : "";
}

/** A moment that no reader can take for another zone's. @param {number} time @param {string} zone */
export const zonedMoment = (time, zone) => `${moment(time, zone)} (${zone.replaceAll("_", " ")})`;

/** @param {number} time @param {string} zone */
export const toTheSecond = (time, zone) =>
  `${moment(time, zone)}:${String(time % 60).padStart(2, "0")}`;

/** @param {Api.Counter} counter */
export const lateInWords = ({ late }) =>
  late === "carry"
    ? "Late events and corrections for closed time count at the start of the open time."
    : "Late events and corrections for closed time are rejected.";

/**
 * Only the answer can say that it is final, since the counter is closed before the job has caught up.
 * @param {Api.Answer} answer @param {Api.Counter} counter @param {string} zone
 */
export function standingOf(answer, counter, zone, current = now()) {
  const { fromTime, toTime } = answer;
  const edge = counter.closedBefore ?? 0;
  const closed = `The counter is closed before ${zonedMoment(edge, zone)}.`;
  const mayReopen = fromTime < edge;
  if (edge && toTime <= edge) {
    const [label, tone, why] = answer.final
      ? ["Final", "info", "Only erasing, retention or reopening changes these totals."]
      : [
          "Closed, not yet final",
          "warning",
          "Events from before the closing are still being counted.",
        ];
    return {
      label,
      tone,
      why: `${closed} ${why} ${lateInWords(counter)}`,
      mayReopen,
      mayClose: false,
    };
  }
  const mayClose = 0 < toTime && toTime <= current;
  const unfinished = mayClose ? "" : " A period can be closed once it has ended.";
  if (mayReopen) {
    const why = `${closed} The rest of this period can still change.${unfinished}`;
    return { label: "Partly closed", tone: "warning", why, mayReopen, mayClose };
  }
  const why = `New events and corrections can still change these totals.${edge ? ` ${closed}` : ""}${unfinished}`;
  return { label: "Open", tone: "active", why, mayReopen, mayClose };
}
