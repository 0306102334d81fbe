/** Shows and compares values by their digits, never through a double. */

/** @param {Api.Value} value @returns {[string, string]} */
function split(value) {
  const [whole = "", fraction = ""] = String(value).split(".");
  return [whole, fraction];
}

/** Every digit, with commas between thousands. @param {Api.Value} value */
export function grouped(value) {
  const [whole, fraction] = split(value);
  return whole.replace(/\B(?=(\d{3})+$)/g, ",") + (fraction && `.${fraction}`);
}

/** @param {Api.Value} a @param {Api.Value} b */
export function compare(a, b) {
  const places = Math.max(split(a)[1].length, split(b)[1].length);
  /** @param {[string, string]} parts */
  const scaled = ([whole, fraction]) => BigInt(whole + fraction.padEnd(places, "0"));
  return Math.sign(Number(scaled(split(a)) - scaled(split(b))));
}

/** @param {number} count @param {string} noun */
export function plural(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Short labels for an axis, with as many digits as it takes to tell them apart.
 * @param {(number | null)[]} marks null for one without a label
 */
export function axisLabels(marks) {
  const largest = Math.max(...marks.map((mark) => Math.abs(mark ?? 0)));
  const format = new Intl.NumberFormat("en", {
    notation:
      largest >= 1e15 || largest < 1e-6 ? "scientific" : largest >= 1e5 ? "compact" : "standard",
    maximumSignificantDigits: 12,
    signDisplay: "negative",
  });
  return marks.map((mark) => (mark === null ? "" : mark ? format.format(mark) : "0"));
}
