import { percentileName } from "./percentiles.js";

/**
 * Minimum and Maximum name only these. Highest and Lowest compare the steps of a chart.
 * @type {Map<string, string>}
 */
export const AGGREGATIONS = new Map([
  ["count", "Count"],
  ["sum", "Sum"],
  ["avg", "Average"],
  ["min", "Minimum"],
  ["max", "Maximum"],
  ["latest", "Latest value"],
  ["distinct", "Distinct values"],
  ["percentile", "Percentile"],
]);

/** What one of a counter's values is, such as "Sum" or "Median". @param {Api.Aggregation} aggregation */
export function valueName(aggregation, p = "") {
  if (aggregation === "percentile") return percentileName(p);
  return AGGREGATIONS.get(aggregation) ?? aggregation;
}

/** Whether no data reads as 0, so that the chart starts from 0. @param {Api.Aggregation} aggregation */
export const isAmount = (aggregation) => ["count", "sum", "distinct"].includes(aggregation);

/** Such as "Sum of fare in ride events". @param {Api.Definition} counter */
export function measureOf({ aggregation, valueField, valueExpression, each, eventType }) {
  const name = AGGREGATIONS.get(aggregation) ?? aggregation;
  if (!eventType) return `${name} of direct keys`;
  const value = valueExpression || valueField;
  const elements = each ? `the elements of ${each} in ` : "";
  return `${name} of ${value ? `${value} in ` : ""}${elements}${eventType} events`;
}
