/** What each part of a draft does to the sample, in words. */
import { stringify } from "../service/json.js";
import { ruleWarnings } from "../words/alerts.js";
import { inWords } from "../words/conditions.js";
import { grouped, plural } from "../words/numbers.js";
import { DAY, moment, now } from "../words/times.js";

/** @param {Api.Preview} preview @param {Api.Definition} draft @returns {[part: string, effect: string][]} */
export function effectsOf(preview, draft, current = now()) {
  const { tested, held, counted, withoutId, additionCount, fromTime, toTime } = preview;
  const all = plural(tested, draft.each ? "element" : "event");
  const defaulted = new Map(Object.entries(preview.defaulted));
  /** @type {[string, string][]} */
  const effects = [];
  if (draft.each)
    effects.push([`Each element of ${draft.each}`, `${grouped(additionCount)} of ${all} counted`]);
  draft.filter.forEach((condition, index) => {
    effects.push([inWords(condition), `Holds for ${grouped(held[index] ?? 0)} of ${all}`]);
  });
  for (const [field, value] of Object.entries(draft.defaults ?? {})) {
    const count = defaulted.get(field.replace(/^(\$\.)+/, "")) ?? 0;
    effects.push([`${field} is taken as ${stringify(value)}`, `In ${grouped(count)} of ${all}`]);
  }
  if (draft.itemized) {
    const unnamed = `. No id in ${grouped(withoutId)} of ${plural(counted, "event")}, so those cannot be voided`;
    effects.push(["Lines", `${grouped(additionCount)} kept${withoutId ? unnamed : ""}`]);
  }
  if (draft.late === "carry")
    effects.push(["Late events", "Added to the open period, once an earlier one is closed"]);
  if (draft.resolution === "1m" && fromTime !== null && toTime !== null)
    effects.push(["By the minute", `From ${moment(fromTime)} to ${moment(toTime)}`]);
  if (draft.retentionDays) {
    const from = (Math.floor(current / DAY) - draft.retentionDays) * DAY;
    effects.push([
      `Kept for ${plural(draft.retentionDays, "day")}`,
      `Today, events before ${moment(from)} are rejected`,
    ]);
  }
  return effects;
}

/** The service's own names for what the form calls otherwise. @type {[RegExp, string][]} */
const TERMS = [
  [/^valueField /, "The value field "],
  [/define a counter with valueExpression( in its place)?(?=\.?$)/, "take it from a formula"],
  [/^defaults has /, "There is a default for "],
  [/(?<=For an array, use |in it, or |only with )each\b/, "“Count each element of”"],
  [/Use eq for a single value/, "Use “is” for a single value"],
  [/^The filter \w+ on /, "The condition on "],
  [
    /not a finite number with up to \d+ digits on each side of the point/,
    "which is no usable number",
  ],
  [/^The expression /, "The formula "],
];

/** @param {string} message */
export const inFormsTerms = (message) =>
  TERMS.reduce((text, [term, plain]) => text.replace(term, plain), message);

/** @param {Api.SampleWarning} warning */
export const warningInWords = (warning) =>
  ruleWarnings([warning])[0] ?? inFormsTerms(warning.message);
