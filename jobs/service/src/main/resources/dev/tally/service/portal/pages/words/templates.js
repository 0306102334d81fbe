/** Key templates, such as `rides:{city}`. The service checks them; these take any text. */

/** @param {string} part */
export const isField = (part) => /^\{.+\}$/.test(part);

/** @param {string} template */
export function fieldsOf(template) {
  return template
    .split(":")
    .filter(isField)
    .map((part) => part.slice(1, -1));
}

/** A field's value as a key spells it. @param {string} value */
export const escaped = (value) => value.replaceAll("%", "%25").replaceAll(":", "%3A");

/** @param {string} part */
const unescaped = (part) => part.replace(/%3A/gi, ":").replaceAll("%25", "%");

/** @param {string} template @param {Record<string, string>} dimensions a value for each field */
export function keyOf(template, dimensions) {
  return template
    .split(":")
    .map((part) => (isField(part) ? escaped(dimensions[part.slice(1, -1)] ?? "") : part))
    .join(":");
}

/**
 * The value of each field in a key. Null for a key that the template cannot give.
 * @param {string} template @param {string} key @returns {Record<string, string> | null}
 */
export function dimensionsOf(template, key) {
  const parts = template.normalize().split(":");
  const values = key.normalize().split(":").map(unescaped);
  /** @param {string} part @param {number} index */
  const fits = (part, index) => (isField(part) ? values[index] : values[index] === part);
  if (parts.length !== values.length || !parts.every(fits)) return null;
  const given = values.filter((_, index) => isField(parts[index] ?? ""));
  return Object.fromEntries(fieldsOf(template).map((field, index) => [field, given[index] ?? ""]));
}

/** Adds the field at the end, or takes it out. @param {string} template @param {string} field */
export function toggled(template, field) {
  const parts = template.split(":");
  const others = parts.filter((part) => part !== `{${field}}`);
  return (others.length < parts.length ? others : [...parts, `{${field}}`]).join(":");
}

/**
 * The prefix of the keys that start, from their first part or their first field, as they were typed.
 * @param {string} template @param {string} typed
 */
export function keyPrefix(template, typed) {
  if (!typed) return "";
  const lead = template.replace(/\{.*/, "");
  return (typed.startsWith(lead) ? "" : lead) + typed.replace(/%(?!25|3A)/g, "%25");
}

/** A key by its fields' values, in the template's order. @param {string} template @param {Api.Key} key */
export function keyLabel(template, { key, dimensions }) {
  return (
    fieldsOf(template)
      .map((field) => dimensions[field])
      .join(" · ") || key
  );
}

/**
 * A name for a counter that the service will take.
 * @param {Pick<Api.Definition, "eventType" | "aggregation" | "valueField">} draft
 * @param {string[]} fields
 */
export function suggestedName({ eventType, aggregation, valueField }, fields) {
  if (!eventType && !fields.length) return "";
  const measure = aggregation === "count" ? [] : [aggregation, valueField];
  const name = [eventType, ...measure, fields.length ? "by" : "", ...fields]
    .join("_")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "_")
    .replace(/^[^a-z]+/, "");
  return name.slice(0, 64).replace(/_$/, "") || "counter";
}
