/** JSON whose numbers keep every digit. `JSON.parse` alone rounds them to doubles. */

/** A number that a double would change, kept as it was written. */
export class Exact {
  /** @param {string} digits */
  constructor(digits) {
    this.digits = digits;
  }

  toString() {
    return this.digits;
  }
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** No member of an answer has this name: fields cannot hold control characters. */
const MARK = "\0";

/** @param {string} digits a JSON number @returns {Api.Value} */
export function exactly(digits) {
  return String(Number(digits)) === digits ? Number(digits) : new Exact(digits);
}

/** @param {string} text @returns {any} */
export function parse(text) {
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    token[0] !== '"' && exactly(token) instanceof Exact ? JSON.stringify({ [MARK]: token }) : token,
  );
  return JSON.parse(marked, (_, value) => (value?.[MARK] ? new Exact(value[MARK]) : value));
}

/** @param {unknown} value @returns {string} */
export function stringify(value) {
  if (value instanceof Exact) return value.digits;
  if (Array.isArray(value)) return `[${value.map(stringify).join(",")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const members = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .map(([name, member]) => `${JSON.stringify(name)}:${stringify(member)}`);
  return `{${members.join(",")}}`;
}
