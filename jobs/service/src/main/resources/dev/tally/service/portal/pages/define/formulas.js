/** Fields' names as a formula spells them. */

const WORD = String.raw`[\p{L}_][\p{L}\p{M}\p{N}_]*(?:\.[\p{L}\p{M}\p{N}_]+)*`;
const PLAIN = new RegExp(`^${WORD}$`, "u");

/** Numbers and functions are matched too, so that the `e` of `1e6` passes for no field. */
const TOKEN = new RegExp(
  String.raw`"(?:[^"]|"")*"|\d[\d.]*(?:[eE][-+]?\d+)?|${WORD}(?:\s*\()?`,
  "gu",
);

/** @param {string} field */
export const inFormula = (field) =>
  PLAIN.test(field) ? field : `"${field.replaceAll('"', '""')}"`;

/** @param {string} formula @param {(field: string) => string | undefined} textOf none leaves it */
export function withFields(formula, textOf) {
  return formula.replace(TOKEN, (token) => {
    if (token.startsWith('"')) return textOf(token.slice(1, -1).replaceAll('""', '"')) ?? token;
    return (PLAIN.test(token) && textOf(token)) || token;
  });
}
