/** Finds rejects so that no flood hides another cause, and knows which counts are only a floor. */
import { grouped } from "../words/numbers.js";

export const LIMIT = 1000;

/** Each costs two more searches. */
const MOST_FLOODS = 3;

/** Nothing tells of the rejects that Kafka has dropped for their age. */
const LONGEST_UNSEARCHED_MILLIS = 30_000;

/**
 * `whole` is false if there may be more. A finding is `cutShort` if some causes may be missing.
 * @typedef {{code: string, rejects: Api.Rejected[], whole: boolean}} Cause
 * @typedef {{causes: Cause[], cutShort: boolean}} Finding
 * @typedef {(params: {code?: string, exceptCodes?: string}) => Promise<Api.RejectSearch>} Search
 */

/**
 * The largest group first, and each in the order that it was given.
 * @param {Api.Rejected[]} rejects @param {(reject: Api.Rejected) => string} keyOf
 * @returns {[string, Api.Rejected[]][]}
 */
export function groups(rejects, keyOf) {
  /** @type {Map<string, Api.Rejected[]>} */
  const byKey = new Map();
  for (const reject of rejects) {
    const group = byKey.get(keyOf(reject)) ?? [];
    group.push(reject);
    byKey.set(keyOf(reject), group);
  }
  return [...byKey].sort(([, a], [, b]) => b.length - a.length);
}

/** @param {Api.RejectSearch} answer @returns {Cause[]} */
function causesOf({ rejected, exhaustive }) {
  const whole = exhaustive && rejected.length < LIMIT;
  return groups(rejected, ({ code }) => code).map(([code, rejects]) => ({ code, rejects, whole }));
}

/**
 * While an answer is full, its largest cause is set apart, and the others are searched for again.
 * @param {Search} search @param {string} onlyCode empty for all
 * @returns {Promise<Finding>}
 */
export async function findRejects(search, onlyCode) {
  let answer = await search({ code: onlyCode });
  if (onlyCode) return { causes: causesOf(answer), cutShort: !answer.exhaustive };
  /** @type {Cause[]} */
  const floods = [];
  for (let round = 0; answer.rejected.length === LIMIT && round < MOST_FLOODS; round++) {
    const [largest, second] = causesOf(answer);
    if (!largest) break;
    const alone = second && causesOf(await search({ code: largest.code }))[0];
    floods.push(alone ?? largest);
    answer = await search({ exceptCodes: floods.map(({ code }) => code).join(",") });
  }
  const cutShort = !answer.exhaustive || answer.rejected.length === LIMIT;
  return { causes: [...floods, ...causesOf(answer)], cutShort };
}

/**
 * What the rejects and their owners were like at some moment.
 * @typedef {{state: string, millis: number}} Glance
 */

/** @param {Api.Rejected[]} newest @param {Api.Counter[]} counters @param {number} millis @returns {Glance} */
export function glance(newest, counters, millis) {
  return { state: JSON.stringify([newest, counters.map(({ id, name }) => [id, name])]), millis };
}

/**
 * A search may read all that Kafka holds, so it is repeated only if it could find something else.
 * @param {Glance} searched the state before the last search, and the time after it @param {Glance} latest
 */
export const isOutdated = (searched, latest) =>
  searched.state !== latest.state || latest.millis - searched.millis >= LONGEST_UNSEARCHED_MILLIS;

/**
 * While the service cannot read the counters it goes by the name alone, and marks none as former.
 * @param {Api.Rejected} reject found under the counter's name @param {number} [id] if it is known
 */
export const isOwn = ({ counterId, formerCounter }, id) =>
  !formerCounter && (id === undefined || (counterId ?? id) === id);

/** @param {Cause[]} causes @param {(reject: Api.Rejected) => boolean} wanted */
export function narrowed(causes, wanted) {
  return causes
    .map((cause) => ({ ...cause, rejects: cause.rejects.filter(wanted) }))
    .filter(({ rejects }) => rejects.length > 0);
}

/** @param {number} count @param {boolean} whole */
export const countInWords = (count, whole) => grouped(count) + (whole ? "" : " or more");

/** The event, below the attributes that it had as headers. @param {Api.Rejected} reject */
export function recordText({ event, attributes = {} }) {
  const headers = Object.entries(attributes).map(([name, value]) => `ce_${name}: ${value}`);
  return [...headers, event].join("\n");
}

/** @param {Api.Rejected} reject @param {string} text */
export function mentions(reject, text) {
  const all = `${reject.message} ${recordText(reject)} ${reject.origin}`;
  return all.toLowerCase().includes(text.toLowerCase());
}

/** Equal for one counter's rejects with one message. @param {Api.Rejected} reject */
export function messageKey({ counter, counterId, formerCounter, message }) {
  return JSON.stringify([counterId ?? [counter, formerCounter], message]);
}
