/** The service's refusals, which are written for programmers, in the words of the pages. */

/** The names of parameters and fields, as the pages label them. */
const LABELS = new Map([
  ["fromTime", "start"],
  ["toTime", "end"],
  ["before", "closing time"],
  ["zone", "zone"],
  ["step", "step"],
  ["key", "key"],
  ["prefix", "search"],
  ["p", "percentile"],
  ["groupBy", "grouping"],
  ["dimensions", "filter"],
  ["counter", "counter"],
  ["name", "name"],
  ["template", "key template"],
  ["eventType", "event type"],
  ["valueField", "value field"],
  ["valueExpression", "formula"],
  ["retentionDays", "retention"],
  ["cacheMillis", "cache"],
  ["closedBefore", "closing time"],
  ["atLeast", "thresholds"],
  ["body", "request"],
]);

/** Refusals whose advice is for a program. @type {[RegExp, string][]} */
const REWORDED = [
  [/^toTime: .* is before fromTime/s, "The range ends before it starts."],
  [
    /^(groupBy: this comes to over|query: it would take over)/,
    "This is more than one answer can hold. Choose a shorter range, a longer step or a narrower filter.",
  ],
  [/^prefix: more than/, "There are too many keys to compare. Search for the start of one."],
];

/** What a user can do about each kind of failure. Its cause is then only a detail. */
const ADVICE = new Map([
  ["overloaded", "Tally is busy. Try again in a moment."],
  ["unavailable", "A server that Tally needs is not answering. Try again in a moment."],
  ["internal", "Something went wrong in Tally. Its operator can find the cause in the log."],
  ["forbidden", "You are not allowed to do this."],
  [
    "precondition_failed",
    "Someone changed this counter meanwhile, so nothing was done. Look at it again first.",
  ],
  ["not_found", "This copy of Tally does not offer that. Tell its operator."],
  ["method_not_allowed", "This copy of Tally does not offer that. Tell its operator."],
]);

/** @param {string} text */
export const sentence = (text) =>
  text.charAt(0).toUpperCase() + text.slice(1).replace(/(?<![.?!])$/, ".");

/** Users' text comes in quotes, and stays as it is. @param {string} text */
export const relabelled = (text) =>
  text.replace(/"(?:[^"\\]|\\.)*"|\b[a-z]+[A-Z]\w*/g, (word) => LABELS.get(word) ?? word);

/**
 * @param {{code: string, message: string}} problem
 * @returns {{text: string, detail?: string}} the detail is for whoever is asked for help
 */
export function inPlainWords({ code, message }) {
  const advice = ADVICE.get(code);
  if (advice) return { text: advice, detail: message };
  const reworded = REWORDED.find(([pattern]) => pattern.test(message));
  if (reworded) return { text: reworded[1] };
  const [, field, problem] = message.match(/^([a-z]\w*)\S*: (.*)$/s) ?? [];
  if (!field || !problem) return { text: sentence(relabelled(message)) };
  if (problem.startsWith("another ")) return { text: sentence(relabelled(problem)) };
  const label = LABELS.get(field) ?? (field === "dim" ? "filter" : field);
  const continues = /^("|(is|has|must|needs|cannot|could|stands)\b)/.test(problem);
  return { text: sentence(`the ${label}${continues ? "" : ":"} ${relabelled(problem)}`) };
}
