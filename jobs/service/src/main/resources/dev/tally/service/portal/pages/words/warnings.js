/** The service's warnings about a counter, in the words of the form. */
import { ruleWarnings } from "./alerts.js";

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
