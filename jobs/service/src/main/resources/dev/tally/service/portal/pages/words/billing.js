/** A counter's fields for billing, and its closings. */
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

/**
 * Why a closing or a reopening did not happen, with a way on. Empty for a cause that is not foreseen.
 * @param {{status: number, message: string}} problem
 */
export function closingRefusal({ status, message }) {
  if (status === 0 || status > 500)
    return "Tally could not confirm it. This page shows how the period stands, and it is safe to try again.";
  if (status === 412)
    return "Nothing was done, since the counter was changed or replaced after you were asked. Look at it again first.";
  /** @type {[RegExp, string][]} */
  const causes = [
    [/not in the past/, "That period has not ended yet by Tally's clock. Close it once it has."],
    [
      /is not on a/,
      "A period must end on the edge of the counter's resolution. Choose a quarter hour.",
    ],
    [/is backfilling/, "The counter is still counting past events. Close it once that has ended."],
    [/is invalid/, "The counter's definition is invalid. Edit it first."],
    [
      /has not passed the last/,
      "Counting is too far behind to take another closing. Try again once it has caught up.",
    ],
    [/set reopen/, "Someone has closed a later time meanwhile, so this period is closed already."],
    [/has reopened/, "Someone has reopened the period meanwhile."],
  ];
  return causes.find(([cause]) => cause.test(message))?.[1] ?? "";
}
