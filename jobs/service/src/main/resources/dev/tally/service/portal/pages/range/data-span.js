/**
 * Where data begins and ends. A series cannot tell, as it shows no data as 0. Totals by step have a
 * row only where there is data, whatever its value.
 */
import { get } from "../service/api.js";
import { scan } from "../service/totals.js";
import { plural } from "../words/numbers.js";
import { fieldsOf } from "../words/templates.js";
import { DAY, localText, moment, wallClock } from "../words/times.js";
import { boundsOf } from "./ranges.js";
import { stepFor } from "./steps.js";

/** @import { Params } from "../kit/links.js" */

/**
 * @typedef {object} Span
 * @property {Api.Bounds} bounds
 * @property {string} step empty if the length of the range is to decide
 * @property {number} keptFrom what is older has expired. 0 without a retention
 * @property {Api.Totals} [nothing] the answer with no rows, if an open start found no data to move to
 * @property {boolean} [isAhead] whether all time holds data that is dated in the future
 */

/** The service takes some bare numbers for dates, and others for milliseconds. @param {number} time */
export const instant = (time) => new Date(time * 1000).toISOString().replace(".000", "");

/** Names a key of a counter, for a question whose answer is the same for all. @param {Api.Counter} counter */
export const anyKey = ({ name, template }) => ({
  counter: name,
  ...Object.fromEntries(fieldsOf(template).map((field) => [`dim.${field}`, "-"])),
});

/** The start of each step with data. @param {Params} params @param {AbortSignal} signal */
export async function stepsWithData(params, signal) {
  return (await scan(params, signal)).rows.map(({ time }) => Number(time));
}

/**
 * The dates that bound the whole steps around some days, so that no step looks cut.
 * @param {number} first the start of the first day @param {number} last the start of the last
 * @param {string} step @param {string} zone
 */
export function wholeSteps(first, last, step, zone) {
  /** @param {number} time @param {number} later in steps, or in days if those are longer */
  function start(time, later) {
    const wall = wallClock(time, zone);
    if (step === "1mo") wall.setUTCMonth(wall.getUTCMonth() + later, 1);
    const sinceMonday = (wall.getUTCDay() + 6) % 7;
    const days = { "1w": 7 * later - sinceMonday, "1mo": 0 }[step] ?? later;
    return new Date(+wall + days * DAY * 1000).toISOString().slice(0, 10);
  }
  return { fromTime: start(first, 0), toTime: start(last, 1) };
}

/**
 * A view's range, with an open start moved to the first data, and the end of all time to the last.
 * An end that is yet to come is left open, unless there is data ahead of the clock.
 * @param {Api.Counter} counter @param {Params} subject the counter's name, a filter and the zone
 * @param {import("./ranges.js").Range & {step: string}} view @param {AbortSignal} signal
 * @returns {Promise<Span>}
 */
export async function dataSpan(counter, subject, view, signal) {
  const { resolution, retentionDays } = counter;
  const [asked, isAll] = [boundsOf(view), view.range === "all"];
  // The browser's clock may be wrong, and must not decide what is left out.
  const present = isAll || retentionDays ? await presentBucket(counter, signal) : 0;
  const keptFrom = retentionDays ? (Math.floor(present / DAY) - retentionDays) * DAY : 0;
  if (asked.fromTime) return { bounds: asked, step: view.step, keptFrom };

  const days = await scan({ ...subject, ...asked, step: "1d" }, signal);
  const [first, last] = [days.rows[0]?.time, days.rows.at(-1)?.time];
  if (first === undefined || last === undefined)
    return { bounds: asked, step: view.step, keptFrom, nothing: days };
  const step = view.step || stepFor((isAll ? last + DAY : days.toTime) - first, resolution);
  const { fromTime, toTime } = wholeSteps(first, last, step, view.zone);
  if (!isAll) return { bounds: { ...asked, fromTime }, step, keptFrom };
  if (toTime <= localText(present, view.zone))
    return { bounds: { fromTime, toTime }, step, keptFrom };

  const rest = { ...subject, fromTime: instant(present), toTime, step: resolution };
  const latest = (await stepsWithData(rest, signal)).at(-1) ?? present;
  if (latest === present) return { bounds: { fromTime }, step, keptFrom };
  const end = instant(latest + (resolution === "1m" ? 60 : 900));
  return { bounds: { fromTime, toTime: end }, step, keptFrom, isAhead: true };
}

/** @param {Api.Counter} counter @param {AbortSignal} signal @returns {Promise<number>} its start */
async function presentBucket(counter, signal) {
  return (await get("v1/count", { ...anyKey(counter), fromTime: "now" }, signal)).fromTime;
}

/**
 * The part of an answer's range that has not expired. Charted, the rest would pass for steps without events.
 * @param {Api.Answer} answer @param {Span} span
 */
export const retained = ({ fromTime, toTime }, { keptFrom }) => ({
  fromTime: Math.min(Math.max(fromTime, keptFrom), toTime),
  toTime,
});

/**
 * What a reader would not expect of a range.
 * @param {Api.Counter} counter @param {import("./ranges.js").Range} view @param {Span} span
 * @param {Api.Answer} answer to the span's bounds
 */
export function spanRemarks({ retentionDays }, view, { keptFrom, isAhead }, answer) {
  const isCut = keptFrom > (boundsOf(view).fromTime ? answer.fromTime : 0);
  const kept = `This counter keeps ${plural(retentionDays ?? 0, "day")}`;
  return [
    isAhead && "Some events are dated in the future. They are included.",
    isCut && `${kept}, so it has nothing from before ${moment(keptFrom, view.zone)}.`,
  ].flatMap((text) => text || []);
}
