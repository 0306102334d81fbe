/** A filter's conditions as people type and read them. */
import { exactly, stringify } from "../service/json.js";

/** @typedef {{field: string, op: string, text: string}} TypedCondition */

/** `missing` stands for `exists` with the value false. */
export const OPS = new Map([
  ["eq", "is"],
  ["ne", "is not"],
  ["in", "is one of"],
  ["notIn", "is none of"],
  ["lt", "<"],
  ["lte", "≤"],
  ["gt", ">"],
  ["gte", "≥"],
  ["prefix", "starts with"],
  ["contains", "contains"],
  ["exists", "is present"],
  ["missing", "is missing"],
]);

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;
const QUOTED = /^"(?:[^"]|"")*"$/;
const LIST_ITEM = /\s*"(?:[^"]|"")*"\s*(?=,|$)|[^,]+/g;

/** @param {string} op */
export const takesValue = (op) => op !== "exists" && op !== "missing";

/** Quotes make anything text, as in CSV. @param {string} typed @returns {Api.Operand} */
export function operand(typed, op = "eq") {
  const text = typed.trim();
  if (QUOTED.test(text)) return text.slice(1, -1).replaceAll('""', '"');
  if (op === "prefix") return text;
  if (text === "true" || text === "false") return text === "true";
  return NUMBER.test(text) ? exactly(text) : text;
}

/** @param {Api.Operand} value */
export function operandText(value, op = "eq") {
  if (typeof value !== "string") return String(value);
  const plain = value !== "" && !/[,"]/.test(value) && operand(value, op) === value;
  return plain ? value : `"${value.replaceAll('"', '""')}"`;
}

/** @param {TypedCondition} typed @returns {Api.Condition} */
export function toCondition({ field, op, text }) {
  if (!takesValue(op)) return { field, op: "exists", value: op === "exists" };
  if (op !== "in" && op !== "notIn") return { field, op, value: operand(text, op) };
  const items = (text.match(LIST_ITEM) ?? []).filter((item) => item.trim());
  return { field, op, value: items.map((item) => operand(item, op)) };
}

/** @param {Api.Condition} condition @returns {TypedCondition} */
export function toTyped({ field, op, value }) {
  if (op === "exists") return { field, op: value === false ? "missing" : op, text: "" };
  const text = [value ?? []].flat().map((item) => operandText(item, op));
  return { field, op, text: text.join(", ") };
}

/** @param {Api.Condition} condition */
export function inWords(condition) {
  const { field, op, text } = toTyped(condition);
  return `${field} ${OPS.get(op) ?? op} ${text}`.trim();
}

/** Such as `region is "none"`, or nothing. @param {Api.Definition["defaults"]} defaults */
export function defaultsInWords(defaults) {
  // An invalid row is shown as it was written, and its defaults may be anything.
  return Object.entries(defaults instanceof Object ? defaults : {})
    .map(([field, value]) => `${field} is ${stringify(value)}`)
    .join(", and ");
}
