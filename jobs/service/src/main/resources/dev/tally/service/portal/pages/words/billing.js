/** A counter's fields for billing, which the pages show and keep, and have no controls for. */
import { moment } from "./times.js";

/**
 * Those of a counter that a copy with this aggregation can have. A closing is never among them.
 * @param {Partial<Api.Definition>} counter @param {string} aggregation
 * @returns {{itemized: boolean, late: Api.Late}}
 */
export function billingOf({ itemized, late }, aggregation) {
  const adds = aggregation === "count" || aggregation === "sum";
  return {
    itemized: Boolean(itemized) && (adds || aggregation === "avg"),
    late: (adds && late) || "reject",
  };
}

/** @param {Partial<Api.Definition>} counter */
export function billingInWords({ itemized, late }) {
  return [
    itemized && "It keeps a line for each event.",
    late === "carry" && "Late events carry into the open period.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** An edit of closedBefore, which is in Unix seconds or null. @param {unknown} from @param {unknown} to */
export function closingInWords(from, to) {
  const [was, is] = [Number(from ?? 0), Number(to ?? 0)];
  if (is > was) return `closed the time before ${moment(is)}`;
  return is ? `reopened the time from ${moment(is)}` : "reopened all time";
}
