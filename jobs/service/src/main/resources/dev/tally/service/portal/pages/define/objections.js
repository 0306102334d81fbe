/** Finds the part of the form that the service's `<path>: <problem>` is about. */
import { nameOf } from "../words/conditions.js";
import { relabelled, sentence } from "../words/problems.js";
import { isComplete } from "./entries.js";

const DETAIL = /^((\w+)(?:\[(?:(\d+)|"(.*?)")\])?(?:\.\w+|\[(?:\d+|".*?")\])*): (.*)$/s;

/**
 * @param {string} detail @param {Entries} entries those that were sent
 * @returns {import("./entries.js").Objection} for a rule, `field` is its whole path
 */
export function objectionOf(detail, entries) {
  const [, path = "", field = "", index, member, text = detail] = detail.match(DETAIL) ?? [];
  const advice = text.startsWith("could produce") ? " Change this one's first part." : "";
  const problem = sentence(relabelled(text)) + advice;
  if (field === "filter" && index) {
    const sent = entries.filter.flatMap((typed, row) => (isComplete(typed) ? [row] : []));
    return { field, row: sent[Number(index)] ?? -1, problem };
  }
  if (field === "defaults" && member) {
    const row = entries.defaults.findIndex((typed) => nameOf(typed.field) === member);
    return { field, row, problem };
  }
  return { field: field === "alerts" ? path : field, problem };
}
