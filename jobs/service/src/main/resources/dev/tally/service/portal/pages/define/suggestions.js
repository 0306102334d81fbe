/** Which of the sample's types and fields to offer where. */

const MOST_CHIPS = 24;

/** @param {Api.EventType[]} types @param {string} typed */
export function typesToOffer(types, typed) {
  const wanted = typed.trim().toLowerCase();
  return types
    .filter(({ type }) => types.length <= MOST_CHIPS || type.toLowerCase().includes(wanted))
    .slice(0, MOST_CHIPS);
}

/**
 * The fields that a counter can read: with `each`, the element's before the event's.
 * @param {Api.Field[]} fields @param {string} each @returns {Api.Field[]}
 */
export function readable(fields, each) {
  const array = fields.find(({ name, kind }) => name === each && kind === "array");
  if (!array) return fields;
  const numbers = array.examples.every((example) => Number.isFinite(Number(example)));
  /** @type {Api.Field[]} */
  const own = array.fields ?? [{ ...array, kind: numbers ? "number" : "string" }];
  const hidden = [each, ...own.map(({ name }) => name)];
  return [...own, ...fields.filter(({ name }) => !hidden.includes(name))];
}

/** An array can be filtered on, and is neither a value nor a part of a key. @param {Api.Field[]} fields */
const single = (fields) => fields.filter(({ name, kind }) => name !== "type" && kind !== "array");

/** Such as 2.5, $950 or 1.200,50, all of which are read as numbers in a file. */
const AMOUNT = /^\(?-?\p{Sc}? ?-?\d+([.,]\d{3})*([.,]\d+)? ?\p{Sc}?\)?$/u;

/** With those that have some text among their numbers, which the preview then warns of. @param {Api.Field[]} fields @param {boolean} takesText */
export function valuesToOffer(fields, takesText) {
  /** @param {Api.Field} field */
  const hasNumbers = ({ kind, examples }) =>
    kind === "number" || examples.some((example) => AMOUNT.test(example));
  return single(fields)
    .filter((field) => takesText || hasNumbers(field))
    .slice(0, MOST_CHIPS);
}

/** A template has no way to name a field with one of these. */
const UNFIT_FOR_KEYS = /^\s|\s$|[:{}\p{Cc}]/u;

/** Those with the fewest values first. @param {Api.Field[]} fields */
export function groupsToOffer(fields) {
  return single(fields)
    .filter(({ name }) => !UNFIT_FOR_KEYS.test(name))
    .toSorted((a, b) => a.distinct - b.distinct)
    .slice(0, MOST_CHIPS);
}
