/** Takes up what a warning suggests. */
import {
  nameOf,
  nameText,
  operand,
  operandText,
  toCondition,
  toTyped,
} from "../words/conditions.js";
import { inFormula, withFields } from "./formulas.js";

/**
 * The entries that change if what was given becomes the nearest.
 * @param {Entries} entries @param {Api.SampleWarning} warning
 * @param {boolean} exists whether the fixed fields are locked
 * @returns {Partial<Entries>} empty if there is nothing to mend
 */
export function mendsFor(entries, { code, field, given, nearest }, exists) {
  if (given === undefined || nearest === undefined) return {};
  /** @type {Partial<Entries>} */
  let mends = {};
  if (code === "unknown_event_type") mends = { eventType: nameText(nearest) };
  if (code === "unknown_field") mends = renamed(entries, given, nearest, exists);
  if (code === "unmatched_value") {
    const filter = entries.filter.map((row) =>
      nameOf(row.field) === field ? withValue(row, given, nearest) : row,
    );
    mends = { filter };
  }
  const before = new Map(Object.entries(entries));
  return Object.fromEntries(
    Object.entries(mends).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(before.get(name)),
    ),
  );
}

/** @param {Entries} entries @param {string} given @param {string} nearest @param {boolean} exists */
function renamed(entries, given, nearest, exists) {
  /** @param {string} field */
  const mend = (field) => (nameOf(field) === given ? nameText(nearest) : field);
  const rows = {
    filter: entries.filter.map((row) => ({ ...row, field: mend(row.field) })),
    defaults: entries.defaults.map((row) => ({ ...row, field: mend(row.field) })),
  };
  if (exists) return rows;
  return {
    ...rows,
    each: mend(entries.each),
    valueField: mend(entries.valueField),
    valueExpression: withFields(entries.valueExpression, (field) =>
      field === given ? inFormula(nearest) : undefined,
    ),
    template: entries.template
      .split(":")
      .map((part) => (part === `{${given}}` ? `{${nearest}}` : part))
      .join(":"),
  };
}

/** @param {Entries["filter"][number]} row @param {string} given @param {string} nearest */
function withValue(row, given, nearest) {
  const condition = toCondition(row);
  const isBoolean = nearest === "true" || nearest === "false";
  const meant = operand(isBoolean ? nearest : operandText(nearest, row.op), row.op);
  const values = [condition.value ?? []].flat();
  if (!values.some((value) => String(value) === given)) return row;
  const value = values.map((each) => (String(each) === given ? meant : each));
  return toTyped({ ...condition, value });
}
