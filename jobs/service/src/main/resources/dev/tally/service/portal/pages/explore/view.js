/** What the Explore tab shows. All of it is in the URL. */
import { MOST_LINES } from "../chart/symbols.js";
import { readRange } from "../range/ranges.js";
import { stepsOf } from "../range/steps.js";
import { readPercentile } from "../words/percentiles.js";
import { fieldsOf } from "../words/templates.js";
import { groupId, nextGrouping, TOGETHER, valuesOf } from "./groups.js";

/**
 * An empty `step` suits the range, an empty `compare` stands for the largest groups, and a `top`
 * of 0 for the first of `TOPS`.
 * @typedef {Map<string, string[]>} Filter the wanted values of some fields
 * @typedef {import("../range/ranges.js").Range & {groupBy: string[], filter: Filter,
 *   compare: string[], step: string, p: string, top: number}} View
 */

/** How many groups the table lists, at first and after each "Show more". */
export const TOPS = /** @type {const} */ ([20, 100, 1000]);

const DIMENSION = "dim.";
const SINGLE = ["groupBy", "grouped", "range", "from", "to", "zone", "step", "p", "top"];

/** Whether a date picker can show it. @param {string} text */
function isBound(text) {
  const time = /^\d{4}-\d\d-\d\d(T\d\d:\d\d)?$/.test(text) && `${text}T00:00`.slice(0, 16);
  return Boolean(time && new Date(`${time}Z`).toJSON()?.startsWith(time) && time >= "1970");
}

/** @param {URLSearchParams} params @param {string[]} fields @returns {Filter} */
function readFilter(params, fields) {
  /** @type {Filter} */
  const filter = new Map();
  for (const field of fields) {
    const values = params.getAll(DIMENSION + field).map((value) => value.normalize());
    if (values.some(Boolean)) filter.set(field, [...new Set(values.filter(Boolean))]);
  }
  return filter;
}

/** @param {string} id @param {string[]} groupBy @param {Filter} filter */
function isGroup(id, groupBy, filter) {
  if (id === TOGETHER) return true;
  const values = valuesOf(id);
  /** @param {string} value @param {number} index */
  const passes = (value, index) =>
    value && filter.get(groupBy[index] ?? "")?.includes(value) !== false;
  return groupId(values) === id && values.length === groupBy.length && values.every(passes);
}

/**
 * What a link gets wrong falls back to its default, and `faults` has a sentence on each.
 * @param {URLSearchParams} params
 * @param {Pick<Api.Definition, "template" | "aggregation" | "resolution">} counter
 * @returns {{view: View, faults: string[]}}
 */
export function readView(params, { template, aggregation, resolution }) {
  /** @type {string[]} */
  const faults = [];
  /** @param {string} name */
  const given = (name) => params.get(name) ?? "";
  const fields = fieldsOf(template);

  for (const name of new Set(params.keys())) {
    const field = name.startsWith(DIMENSION) ? name.slice(DIMENSION.length) : null;
    if (field === null) {
      if (!SINGLE.includes(name) && name !== "compare")
        faults.push(`“${name}” means nothing here.`);
      else if (name !== "compare" && params.getAll(name).length > 1)
        faults.push(`It gives “${name}” more than once. The first is used.`);
    } else if (!fields.includes(field))
      faults.push(`There is no field “${field}”, so its filter is not applied.`);
    else if (params.getAll(name).includes(""))
      faults.push(`The filter on “${field}” has an empty value, which is left out.`);
  }
  const filter = readFilter(params, fields);

  const asked = fields.includes(given("groupBy"))
    ? [given("groupBy")]
    : given("groupBy").split(",");
  for (const field of asked.filter((one) => one && !fields.includes(one)))
    faults.push(`There is no field “${field}” to group by.`);
  const known = [...new Set(asked)].filter((field) => fields.includes(field));
  const groupBy = known.length || given("grouped") === "no" ? known : nextGrouping(fields, filter);

  const picked = [...new Set(params.getAll("compare").map((id) => id.normalize()))];
  const compare = picked.filter((id) => isGroup(id, groupBy, filter)).slice(0, MOST_LINES);
  if (compare.length < picked.length) faults.push("Some of its groups cannot be charted.");

  const range = readRange(params);
  if (given("range") && range.range !== given("range"))
    faults.push(`“${given("range")}” is not a range.`);
  if (given("zone") && range.zone !== given("zone"))
    faults.push(`“${given("zone")}” is not a time zone, so times are in ${range.zone}.`);
  const bounds = [given("from"), given("to")].filter(Boolean);
  const unread = bounds.find((bound) => !isBound(bound));
  if (unread) faults.push(`“${unread}” is not a date, so another range is shown.`);
  else if (bounds.length && range.range !== "custom")
    faults.push("It has both a named range and dates. The dates are left out.");
  if (unread && range.range === "custom") range.range = "";
  if (range.range !== "custom") range.from = range.to = "";

  const step = stepsOf(resolution).has(given("step")) ? given("step") : "";
  if (step !== given("step")) faults.push(`This counter has no step “${given("step")}”.`);
  const p = readPercentile(params, aggregation);
  if (given("p") && !p && !(aggregation === "percentile" && Number(given("p")) === 50))
    faults.push(`This counter has no percentile “${given("p")}”.`);
  const top = TOPS.find((most) => most >= Number(given("top"))) ?? 0;

  const view = { ...range, groupBy, filter, compare, step, p, top: top > TOPS[0] ? top : 0 };
  return { view, faults };
}

/** As both a link and the service take it. @param {Filter} filter */
export function filterParams(filter) {
  return Object.fromEntries([...filter].map(([field, values]) => [DIMENSION + field, values]));
}

/** @param {View} view @returns {import("../kit/links.js").Params} */
export function linkParams({ groupBy, filter, top, ...others }) {
  const grouping = groupBy.length ? { groupBy: groupBy.join(",") } : { grouped: "no" };
  return { ...grouping, ...filterParams(filter), ...others, top: top || undefined };
}
