/** Key templates, such as `rides:{city}`. The service checks them; these take any text. */

/** @param {string} part */
const isField = (part) => /^\{.+\}$/.test(part);

/** @param {string} template */
export function fieldsOf(template) {
  return template
    .split(":")
    .filter(isField)
    .map((part) => part.slice(1, -1));
}

/** Adds the field at the end, or takes it out. @param {string} template @param {string} field */
export function toggled(template, field) {
  const parts = template.split(":");
  const others = parts.filter((part) => part !== `{${field}}`);
  return (others.length < parts.length ? others : [...parts, `{${field}}`]).join(":");
}

/**
 * The prefix of the keys whose first field starts with what was typed.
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
