/** The notes of an answer, which are written for programmers, in the words of the pages. */

const END_OF_DAY = /^toTime is exclusive.*day's last (.*?)\./;

/** @param {string} note @returns {{text: string, dayIsCut: boolean}} */
export function noteInWords(note) {
  const lost = note.match(END_OF_DAY)?.[1];
  const text = lost
    ? `An end at 23:59 leaves out the day's last ${lost}.`
    : note.startsWith("A * is no wildcard")
      ? "A * is no wildcard here. It matches only a * in a key."
      : note;
  return { text, dayIsCut: Boolean(lost) };
}
