/** @typedef {{millis: number, processed?: number | null, lag?: number | null, rate?: number | null}} Reading */

/** The job records its position once a checkpoint, so a shorter window would only show the steps. */
const WINDOW_MILLIS = 20_000;
const KEPT_READINGS = 100;

/**
 * Records a second, up to the last of the readings. Null until two of them are known.
 * @param {Reading[]} readings oldest first
 */
export function rate(readings) {
  const last = readings.at(-1);
  if (typeof last?.processed !== "number") return null;
  const known = readings.slice(0, -1).filter(({ processed }) => typeof processed === "number");
  const first = known.findLast(({ millis }) => last.millis - millis >= WINDOW_MILLIS) ?? known[0];
  if (!first) return null;
  const perSecond =
    (1000 * (last.processed - Number(first.processed))) / (last.millis - first.millis);
  return Math.max(0, perSecond < 100 ? Math.round(perSecond * 10) / 10 : Math.round(perSecond));
}

/**
 * The readings after one more status. A rate is of the present: there is none while the job is not
 * running, and none is taken across an outage or a time in which the page did not look.
 * @param {Reading[]} readings @param {Api.Status | null} status @param {number} millis
 * @returns {Reading[]}
 */
export function withReading(readings, status, millis) {
  if (!status) return [];
  const last = readings.at(-1);
  const recent = last && millis - last.millis <= WINDOW_MILLIS ? readings : [];
  const processed = status.state === "running" ? status.processed : null;
  const reading = { millis, processed, lag: status.lag };
  const unbroken = recent.slice(recent.findLastIndex((each) => each.processed === null) + 1);
  return [...recent, { ...reading, rate: rate([...unbroken, reading]) }].slice(-KEPT_READINGS);
}
