/** A filter's conditions as people type and read them. */
import { Exact, exactly, stringify } from "../service/json.js";

/** `saved` is the condition that it began as. @typedef {{field: string, op: string, text: string, saved?: Api.Condition}} TypedCondition */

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

/** An input drops line breaks, so their symbols stand for them. @param {string} text */
const quoted = (text) =>
  `"${text.replaceAll('"', '""').replaceAll("\n", "␊").replaceAll("\r", "␍")}"`;

/** @param {string} text */
const unquoted = (text) =>
  text.slice(1, -1).replaceAll('""', '"').replaceAll("␊", "\n").replaceAll("␍", "\r");

/** The field or event type that is meant. Spaces at its edges count only in quotes. @param {string} typed */
export function nameOf(typed) {
  const text = typed.trim();
  return QUOTED.test(text) ? unquoted(text) : text;
}

/** How a field or an event type is typed. @param {string} name */
export const nameText = (name) =>
  nameOf(name) === name && !/[\r\n]/.test(name) ? name : quoted(name);

/** Quotes make anything text, as in CSV. @param {string} typed @returns {Api.Operand} */
export function operand(typed, op = "eq") {
  const text = typed.trim();
  if (QUOTED.test(text)) return unquoted(text);
  if (op === "prefix") return text;
  if (text === "true" || text === "false") return text === "true";
  return NUMBER.test(text) ? exactly(text) : text;
}

/** Empty for what no operand can be, which an invalid row may hold. @param {Api.Operand} value */
export function operandText(value, op = "eq") {
  if (typeof value === "object" && !(value instanceof Exact)) return "";
  if (typeof value !== "string") return String(value);
  const plain = value !== "" && !/[,"\r\n]/.test(value) && operand(value, op) === value;
  return plain ? value : quoted(value);
}

/** @param {Partial<TypedCondition>} typed */
export function isAsSaved({ field, op, text, saved }) {
  const began = saved && toTyped(saved);
  return Boolean(began && began.field === field && began.op === op && began.text === text);
}

/** One that the user left alone stays as it was saved, even if it cannot be typed. @param {TypedCondition} typed @returns {Api.Condition} */
export function toCondition(typed) {
  if (typed.saved && isAsSaved(typed)) return typed.saved;
  const { op, text } = typed;
  const field = nameOf(typed.field);
  if (!takesValue(op)) return { field, op: "exists", value: op === "exists" };
  if (op !== "in" && op !== "notIn") return { field, op, value: operand(text, op) };
  const items = (text.match(LIST_ITEM) ?? []).filter((item) => item.trim());
  return { field, op, value: items.map((item) => operand(item, op)) };
}

/** @param {Api.Condition} condition @returns {TypedCondition} */
export function toTyped({ field: name, op = "", value }) {
  const field = nameText(String(name ?? ""));
  if (op === "exists") return { field, op: value === false ? "missing" : op, text: "" };
  const text = [value ?? []].flat().map((item) => operandText(item, op));
  return { field, op, text: text.join(", ") };
}

/** @param {Api.Condition} condition */
export function inWords(condition) {
  const { field, op, text } = toTyped(condition);
  return `${field} ${OPS.get(op) ?? op} ${text}`.trim();
}

/** An invalid row is shown as it was written, and its filter may be anything. @param {{filter?: unknown}} counter @returns {Api.Condition[]} */
export const conditionsOf = ({ filter }) => (Array.isArray(filter) ? filter.filter(Boolean) : []);

/** Its filter in words, or nothing. @param {{filter?: unknown}} counter */
export const filterOf = (counter) => conditionsOf(counter).map(inWords).join(", and ");

/** Such as `region is "none"`, or nothing. @param {Api.Definition["defaults"]} defaults */
export function defaultsInWords(defaults) {
  // An invalid row is shown as it was written, and its defaults may be anything.
  return Object.entries(defaults instanceof Object ? defaults : {})
    .map(([field, value]) => `${field} is ${stringify(value)}`)
    .join(", and ");
}
