/** @type {Map<string, string>} */
export const AGGREGATIONS = new Map([
  ["count", "Count"],
  ["sum", "Sum"],
  ["avg", "Average"],
  ["min", "Minimum"],
  ["max", "Maximum"],
  ["latest", "Latest value"],
  ["distinct", "Distinct values"],
]);

/** Whether no data reads as 0, so that the chart starts from 0. @param {Api.Aggregation} aggregation */
export const isAmount = (aggregation) => ["count", "sum", "distinct"].includes(aggregation);

/** Such as "Sum of fare in ride events". @param {Api.Definition} counter */
export function measureOf({ aggregation, valueField, eventType }) {
  const name = AGGREGATIONS.get(aggregation) ?? aggregation;
  if (!eventType) return `${name} of direct keys`;
  return `${name} of ${valueField ? `${valueField} in ` : ""}${eventType} events`;
}
