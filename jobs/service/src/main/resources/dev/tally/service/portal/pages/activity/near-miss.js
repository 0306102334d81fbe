/** Which counters an event's type may have been mistyped for. */

/** @param {string} type */
const bare = (type) => [
  ...type
    .normalize("NFC")
    .toLowerCase()
    .replace(/[\s._:/-]+/g, ""),
];

/**
 * Whether that many letters, added, dropped, changed or swapped, turn one into the other.
 * @param {string[]} a @param {string[]} b @param {number} slips @returns {boolean}
 */
function isWithin(a, b, slips) {
  if (Math.abs(a.length - b.length) > slips) return false;
  const at = a.findIndex((letter, i) => letter !== b[i]);
  if (at < 0 || at >= b.length) return true;
  if (slips === 0) return false;
  /** @param {number} ofA @param {number} ofB */
  const skipping = (ofA, ofB) => isWithin(a.slice(at + ofA), b.slice(at + ofB), slips - 1);
  const swapped = a[at] === b[at + 1] && a[at + 1] === b[at];
  return skipping(1, 1) || skipping(1, 0) || skipping(0, 1) || (swapped && skipping(2, 2));
}

/** @template {{eventType: string | null}} C @param {string} type @param {C[]} counters */
export function nearMisses(type, counters) {
  const given = bare(type);
  return counters.filter(({ eventType }) => {
    if (typeof eventType !== "string") return false;
    const wanted = bare(eventType);
    // Short words are all alike.
    const length = Math.max(given.length, wanted.length);
    return isWithin(given, wanted, length < 4 ? 0 : length < 10 ? 1 : 2);
  });
}
