/** Saves a counter's rules over those that the user has seen, whatever else of it has changed. */
import { editCounter, getCounter, refused } from "../service/api.js";
import { stringify } from "../service/json.js";

const TRIES = 3;

/** Equal for the same rules of the same counter. @param {Api.Counter} counter */
export const rulesVersion = ({ id, alerts }) => stringify([id, alerts ?? []]);

/**
 * The counter as it is afterwards. Nothing is saved if its rules are no longer of the version seen.
 * @param {Api.Tagged} known @param {string} seen @param {Api.AlertRule[]} alerts @param {AbortSignal} signal
 */
export async function saveRules(known, seen, alerts, signal) {
  let counter = known;
  for (let tries = 1; rulesVersion(counter) === seen; tries++) {
    try {
      return { saved: true, counter: await editCounter(counter, { alerts }) };
    } catch (error) {
      if (!refused(error, 412) || tries === TRIES) throw error;
      counter = await getCounter(counter.name, signal);
    }
  }
  return { saved: false, counter };
}
