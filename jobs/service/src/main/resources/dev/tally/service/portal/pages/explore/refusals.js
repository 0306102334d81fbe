/** The service's limits in plain words, each with a way on. */
import { button, failure, notice } from "../kit/widgets.js";
import { refused } from "../service/api.js";

/** @type {[RegExp, string][]} */
const LIMITS = [
  [
    /over 10,000 points/,
    "This range has over 10,000 steps, which is too many to chart. Choose a longer step or a shorter range.",
  ],
  [
    /over 100,000 rows/,
    "This comes to over 100,000 rows, which is more than Tally works out at once. Add a filter, group by fewer fields, or choose a shorter range or a longer step.",
  ],
  [
    /it would take over/,
    "This is more than Tally can work out at once. Add a filter, group by fewer fields, or choose a shorter range or a longer step.",
  ],
];

/**
 * @param {unknown} error @param {() => void} retry
 * @param {(() => void) | false} [automaticStep] offered beside a limit
 */
export function refusal(error, retry, automaticStep) {
  if (refused(error, 414, 431))
    return notice("bad", "The filter has more values than Tally takes at once. Remove some.");
  if (!refused(error, 400, 413)) return failure(error, retry);
  const [, words] = LIMITS.find(([pattern]) => pattern.test(error.message)) ?? [];
  if (!words) return failure(error);
  return notice("bad", words, automaticStep && button("Use the automatic step", automaticStep));
}
