/** Alert rules as sentences. */
import { stringify } from "../service/json.js";
import { grouped, plural } from "./numbers.js";
import { percentileName } from "./percentiles.js";
import { moment } from "./times.js";

export const PERIODS = new Map([
  ["1h", "hour"],
  ["1d", "day"],
  ["1w", "week"],
  ["1mo", "month"],
]);

export const WINDOW_UNITS = new Map([
  ["m", "minute"],
  ["h", "hour"],
  ["d", "day"],
  ["w", "week"],
]);

const VALUES = new Map([
  ["avg", "average"],
  ["min", "minimum"],
  ["max", "maximum"],
  ["latest", "latest value"],
  ["distinct", "number of distinct values"],
  ["percentile", "estimated median"],
]);

/** @param {string} window */
function windowInWords(window) {
  const [, length, unit = ""] = String(window).match(/^(\d+)([mhdw])$/) ?? [];
  return length ? plural(Number(length), WINDOW_UNITS.get(unit) ?? unit) : String(window);
}

/** @param {Api.AlertRule} rule */
function rangeInWords({ window, period, zone }) {
  if (window) return `within ${windowInWords(window)}`;
  return period
    ? `in a calendar ${PERIODS.get(period) ?? period} (${zone || "UTC"})`
    : "in all time";
}

/** Thresholds are not joined by commas, which stand between thousands. @param {Api.AlertRule} rule */
function conditionInWords(rule) {
  const only = Object.entries(rule.where ?? {}).map(
    ([field, is]) => `${field} is ${stringify(is)}`,
  );
  const thresholds = [rule.atLeast].flat().map(grouped).join(" or ");
  return `${thresholds} ${rangeInWords(rule)}${only.length ? `, where ${only.join(" and ")}` : ""}`;
}

/** A line for each. An invalid row is shown as it was written, so they may be anything. @param {unknown} rules */
export function rulesInWords(rules) {
  if (!Array.isArray(rules)) return [];
  return rules.filter(Boolean).map((/** @type {Api.AlertRule} */ rule) => {
    const percentile =
      (rule.p ?? null) === null ? "" : `${percentileName(String(rule.p)).toLowerCase()} `;
    return `${rule.name}: ${percentile}at least ${conditionInWords(rule)}`;
  });
}

/** @param {Api.AlertRule} rule @param {number | null | undefined} retentionDays */
function repeatsInWords({ window, period }, retentionDays) {
  if (window) return `no more than once in ${windowInWords(window)}`;
  if (period) return `once in each ${PERIODS.get(period) ?? period}`;
  return retentionDays
    ? `no more than once in the ${plural(retentionDays, "day")} that the counter keeps`
    : "only once";
}

/**
 * When a rule fires, and how often.
 * @param {Api.AlertRule} rule @param {{aggregation: Api.Aggregation, retentionDays?: number | null}} counter
 */
export function ruleSentence(rule, { aggregation, retentionDays }) {
  const value =
    (rule.p ?? null) === null
      ? (VALUES.get(aggregation) ?? aggregation)
      : `estimated ${percentileName(String(rule.p)).toLowerCase()}`;
  const which = [rule.atLeast].flat().length > 1 ? "each threshold" : "it";
  return [
    `Fires when a key's ${value} is at least ${conditionInWords(rule)}.`,
    `For one key, ${which} fires ${repeatsInWords(rule, retentionDays)}.`,
  ].join(" ");
}

/** The range that a rule judges. @param {{fromTime: number, toTime: number}} range @param {string} [zone] */
export function judgedRange({ fromTime, toTime }, zone) {
  if (!fromTime) return "All time";
  const [from, to] = [moment(fromTime, zone), moment(toTime, zone)];
  const day = from.slice(0, from.indexOf(",") + 2);
  return `${from} until ${to.startsWith(day) ? to.slice(day.length) : to}`;
}

/** The end of the service's sentence names fields of the API. Its start names the rules. */
const WARNINGS = new Map([
  [
    "coarse_window",
    {
      from: /For a closer one, [^"]*$/,
      say: "A counter with a resolution of 1 minute follows a short window closely.",
    },
  ],
  [
    "range_over_retention",
    {
      from: /than retentionDays, which is \d+(?=[^"]*$)/,
      say: "than the counter keeps its totals",
    },
  ],
  [
    "unmatched_rule",
    {
      from: /^No key of the sample matches the where of/,
      say: "No key of the recent events is watched by",
    },
  ],
]);

/** Those of the service's warnings that are about rules. @param {Api.Counter["warnings"]} warnings */
export function ruleWarnings(warnings = []) {
  return warnings.flatMap(({ code, message }) => {
    const wording = WARNINGS.get(code);
    return wording ? [message.replace(wording.from, wording.say)] : [];
  });
}
