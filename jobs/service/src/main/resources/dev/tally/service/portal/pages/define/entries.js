/** Between what is typed in the form and the counter that it defines. */
import { billingOf } from "../words/billing.js";
import {
  isAsSaved,
  nameOf,
  nameText,
  operand,
  operandText,
  takesValue,
  toCondition,
  toTyped,
} from "../words/conditions.js";

/** An invalid row is shown as it was written, so a list may be anything. @template T @param {T[] | undefined} list */
const listed = (list) => (Array.isArray(list) ? list.filter(Boolean) : []);

/** @param {unknown} value */
const isRecord = (value) => Object.getPrototypeOf(value ?? 0) === Object.prototype;

/** What an invalid row holds that the form has no controls for. @param {Partial<Api.Definition>} counter @returns {[part: string, written: unknown][]} */
export function unreadableParts({ filter = [], defaults = {}, alerts = [] }) {
  /** @type {[string, unknown, boolean][]} */
  const parts = [
    ["filter", filter, Array.isArray(filter)],
    ["defaults", defaults, isRecord(defaults)],
    ["alert rules", alerts, Array.isArray(alerts)],
  ];
  return parts.flatMap(([part, written, isRead]) =>
    isRead || written === null ? [] : [[part, written]],
  );
}

/** @param {Partial<Api.Definition>} counter @returns {Entries} */
export function entriesOf(counter) {
  const defaults = isRecord(counter.defaults) ? Object.entries(counter.defaults ?? {}) : [];
  return {
    name: counter.name ?? "",
    template: counter.template ?? "",
    ownName: Boolean(counter.name),
    ownTemplate: Boolean(counter.template),
    eventType: nameText(counter.eventType ?? ""),
    filter: listed(counter.filter).map((saved) => ({ ...toTyped(saved), saved })),
    each: nameText(counter.each ?? ""),
    defaults: defaults.map(([field, value]) => ({
      field: nameText(field),
      text: operandText(value),
    })),
    aggregation: counter.aggregation ?? "count",
    valueFrom: counter.valueExpression ? "formula" : "field",
    valueField: nameText(counter.valueField ?? ""),
    valueExpression: counter.valueExpression ?? "",
    description: counter.description ?? "",
    backfill: counter.backfill ?? true,
    itemized: counter.itemized ?? false,
    late: counter.late ?? "reject",
    resolution: counter.resolution ?? "15m",
    retentionDays: String(counter.retentionDays ?? ""),
    cacheMillis: String(counter.cacheMillis || ""),
    alerts: listed(counter.alerts),
  };
}

/** @typedef {{field: string, op?: string, text: string, saved?: Api.Condition}} Row a condition or a default */

/** @param {Row} row */
export function isComplete(row) {
  const { field, op = "eq", text } = row;
  return isAsSaved(row) || (field.trim() !== "" && (text.trim() !== "" || !takesValue(op)));
}

/** What is no whole number goes as text, for the service to refuse. @param {string} typed @returns {any} */
function whole(typed) {
  const text = typed.trim();
  return /^\d+$/.test(text) ? Number(text) : text || null;
}

/** Without unfinished rows, and without what the aggregation cannot have. @param {Entries} entries @returns {Api.Definition} */
export function definitionOf(entries) {
  const { aggregation } = entries;
  const valueFrom = aggregation === "count" ? null : entries.valueFrom;
  const defaults = entries.defaults.filter(isComplete);
  return {
    name: entries.name.trim(),
    template: entries.template.trim(),
    eventType: nameOf(entries.eventType) || null,
    aggregation,
    valueField: (valueFrom === "field" && nameOf(entries.valueField)) || null,
    valueExpression: (valueFrom === "formula" && entries.valueExpression.trim()) || null,
    each: nameOf(entries.each) || null,
    filter: entries.filter.filter(isComplete).map(toCondition),
    defaults: Object.fromEntries(defaults.map(({ field, text }) => [nameOf(field), operand(text)])),
    ...billingOf({ itemized: entries.itemized, late: entries.late }, aggregation),
    resolution: entries.resolution,
    alerts: entries.alerts,
    description: entries.description,
    retentionDays: whole(entries.retentionDays),
    cacheMillis: whole(entries.cacheMillis) ?? 0,
    backfill: entries.backfill,
  };
}

/** What is wrong, and where: a field of `Entries`, and in a list the row. @typedef {{field: string, row?: number, problem: string}} Objection */

/** Rows that `definitionOf` would leave out without a word. @param {Entries} entries @returns {Objection[]} */
export function unfinishedRows({ filter, defaults }) {
  /** @param {string} field @param {Row[]} rows @param {string} noun */
  const begun = (field, rows, noun) =>
    rows.flatMap((typed, row) =>
      !isComplete(typed) && (typed.field.trim() || typed.text.trim())
        ? [{ field, row, problem: `Give a field and a value, or remove the ${noun}.` }]
        : [],
    );
  const names = defaults.map((typed) => (isComplete(typed) ? nameOf(typed.field) : ""));
  const overridden = names.flatMap((name, row) =>
    name && names.lastIndexOf(name) > row
      ? [{ field: "defaults", row, problem: "This field has two defaults. Remove one." }]
      : [],
  );
  return [
    ...begun("filter", filter, "condition"),
    ...begun("defaults", defaults, "default"),
    ...overridden,
  ];
}

/** @param {Api.Definition} draft */
export const lacksValue = ({ eventType, aggregation, valueField, valueExpression }) =>
  Boolean(eventType) && aggregation !== "count" && !valueField && !valueExpression;

/** What stands in the way of saving, whatever the service says. @param {Entries} entries @returns {Objection[]} */
export function omissions(entries) {
  const draft = definitionOf(entries);
  const found = unfinishedRows(entries);
  if (!draft.template && !draft.eventType)
    return [{ field: "eventType", problem: "Pick the type of the events to count." }, ...found];
  if (lacksValue(draft)) {
    found.push(
      entries.valueFrom === "field"
        ? { field: "valueField", problem: "Pick the field to measure." }
        : { field: "valueExpression", problem: "Write the formula to measure." },
    );
  }
  if (!draft.template) found.push({ field: "template", problem: "Give it a key template." });
  if (!draft.name) found.push({ field: "name", problem: "Give it a name." });
  return found;
}
