/** A counter's alert rules, which the pages show and keep, and cannot edit. */
import { stringify } from "../service/json.js";

const PERIODS = new Map([
  ["1h", "hour"],
  ["1d", "day"],
  ["1w", "week"],
  ["1mo", "month"],
]);

/** @param {Api.AlertRule} rule */
function rangeInWords({ window, period, zone }) {
  if (window) return `within ${window}`;
  return period
    ? `in a calendar ${PERIODS.get(period) ?? period} (${zone || "UTC"})`
    : "in all time";
}

/** @param {Api.AlertRule} rule */
function ruleInWords(rule) {
  const { name, atLeast, where, p } = rule;
  const only = Object.entries(where ?? {}).map(([field, is]) => `${field} is ${stringify(is)}`);
  return [
    `${name}: ${p === undefined || p === null ? "" : `p${p} `}`,
    `at least ${[atLeast].flat().join(", ")} ${rangeInWords(rule)}`,
    only.length ? `, where ${only.join(" and ")}` : "",
  ].join("");
}

/** A sentence for each. An invalid row is shown as it was written, so they may be anything. @param {unknown} rules */
export function rulesInWords(rules) {
  return Array.isArray(rules) ? rules.filter(Boolean).map(ruleInWords) : [];
}
