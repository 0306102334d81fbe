/** Names and key templates that no other counter has. */
import { fieldsOf, suggestedName } from "../words/templates.js";
import { definitionOf } from "./entries.js";

/** @typedef {Pick<Api.Definition, "name" | "template">[]} Rivals */

const MOST_CHARS = 64;

/** Two templates whose first parts differ cannot conflict. @param {string} template */
const leadOf = (template) => String(template).split(":")[0] ?? "";

/** The first of `stem + ending`, `stem + ending + "_2"`, … that is free. @param {string} stem @param {string[]} taken */
function free(stem, taken, ending = "", most = MOST_CHARS) {
  for (let n = 1; ; n++) {
    const tail = n > 1 ? `${ending}_${n}` : ending;
    const candidate = stem.slice(0, most - tail.length) + tail;
    if (!taken.includes(candidate)) return candidate;
  }
}

/** All literal parts stay, and the first gets an ending. @param {Api.Definition} original @param {Rivals} rivals */
export function copyOf(original, rivals) {
  const names = rivals.map(({ name }) => name);
  const leads = rivals.map(({ template }) => leadOf(template));
  const [lead = "", ...rest] = String(original.template).split(":");
  return {
    ...original,
    name: free(original.name, names, "_copy"),
    template: [free(lead, leads, "_copy", Infinity), ...rest].join(":"),
  };
}

/** The name and the template, as far as they still follow the choices. @param {Entries} entries @param {Rivals} rivals */
export function followingNames(entries, rivals) {
  const grouping = fieldsOf(entries.template);
  const leads = rivals.map(({ template }) => leadOf(template));
  const stem = suggestedName(definitionOf(entries), grouping);
  const suggestion = stem && free(stem, [...rivals.map(({ name }) => name), ...leads]);
  const name = entries.ownName ? entries.name : suggestion;
  const lead = /^\w+$/.test(name) ? free(name, leads) : suggestion;
  const template = [lead, ...grouping.map((field) => `{${field}}`)].join(":");
  return { name, template: entries.ownTemplate ? entries.template : template };
}
