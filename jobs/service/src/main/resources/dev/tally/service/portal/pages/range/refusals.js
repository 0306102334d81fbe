/** Why the service refuses a view, in plain words, with the change of view that leads on. */
import { refused } from "../service/api.js";

/** @typedef {{label: string, changes: Record<string, string>}} Way */

/** @type {Way} */
export const ALL_TIME = { label: "Show all time", changes: { range: "all", step: "" } };

/** @type {Way} */
const AUTOMATIC_STEP = { label: "Use the automatic step", changes: { step: "" } };

/**
 * Null for an error that no other view would mend.
 * @param {unknown} error @param {Record<"from" | "to" | "step", string>} view
 * @returns {{title: string, text: string, way?: Way} | null}
 */
export function whyRefused(error, { from, to, step }) {
  if (refused(error, 414, 431))
    return { title: "The filter has too many values", text: "Remove some." };
  if (!refused(error, 400, 413)) return null;
  const { message } = error;
  if (/^toTime: .* is before fromTime/s.test(message))
    return to
      ? {
          title: "The range ends before it starts",
          text: "Until must be later than From.",
          way: { label: "Swap them", changes: { from: to, to: from } },
        }
      : { title: "The range starts in the future", text: "Give it an end too.", way: ALL_TIME };
  if (/^(from|to)Time: /.test(message))
    return {
      title: "The range cannot be read",
      text: "Set its start and end anew.",
      way: ALL_TIME,
    };
  if (/^step: .* points/.test(message))
    return {
      title: "Too many points for one chart",
      text: `A chart has up to 10,000. Choose a ${step ? "longer step or a " : ""}shorter range.`,
      way: step ? AUTOMATIC_STEP : ALL_TIME,
    };
  if (/over 100,000 rows|it would take over/.test(message))
    return {
      title: "This is more than Tally works out at once",
      text: "Add a filter, group by fewer fields, or choose a shorter range or a longer step.",
      way: step ? AUTOMATIC_STEP : undefined,
    };
  return null;
}
