/** What each part of a draft does to the sample, in words. */
import { stringify } from "../service/json.js";
import { inWords } from "../words/conditions.js";
import { grouped, plural } from "../words/numbers.js";
import { DAY, moment, now } from "../words/times.js";

/** @param {Api.Preview} preview @param {Api.Definition} draft @returns {[part: string, effect: string][]} */
export function effectsOf(preview, draft, current = now()) {
  const { tested, held, counted, withoutId, additionCount, fromTime, toTime } = preview;
  const all =
    (preview.untested ? "the first " : "") + plural(tested, draft.each ? "element" : "event");
  const among = preview.untested ? "" : ` of ${all}`;
  const defaulted = new Map(Object.entries(preview.defaulted));
  /** @type {[string, string][]} */
  const effects = [];
  if (draft.each)
    effects.push([`Each element of ${draft.each}`, `${grouped(additionCount)}${among} counted`]);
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
