/** The notes of an answer, which are written for programmers, in the words of the pages. */
import { clockOf, now, wallClock } from "./times.js";

const END_OF_DAY = /^toTime is exclusive.*day's last (.*?)\./;

const REWORDED = new Map([
  ["A * is no wildcard", "A * is no wildcard here. It matches only a * in a key."],
  ["Bounds are floored", "This counter counts in quarter hours, so the range starts on one."],
]);

/** @param {string} lost */
const cutDay = (lost) => ({
  text: `An end at 23:59 leaves out the day's last ${lost}.`,
  dayIsCut: true,
});

/**
 * @param {Api.Answer} answer @param {string} zone
 * @returns {{text: string, dayIsCut: boolean}[]}
 */
export function notesInWords({ notes = [], toTime }, zone, current = now()) {
  const words = notes.map((note) => {
    const lost = note.match(END_OF_DAY)?.[1];
    const text = [...REWORDED].find(([start]) => note.startsWith(start))?.[1] ?? note;
    return lost ? cutDay(lost) : { text, dayIsCut: false };
  });
  // A counter of minutes takes 23:59 as it is, so the service has nothing to note.
  const endsEarly =
    clockOf(wallClock(toTime, zone)) === "23:59" && Math.abs(toTime - current) > 120;
  return endsEarly && !words.some(({ dayIsCut }) => dayIsCut)
    ? [...words, cutDay("minute")]
    : words;
}
