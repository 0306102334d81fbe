/** @typedef {{millis: number, processed?: number | null}} Reading */

/** The job records its position once a checkpoint, so a shorter window would only show the steps. */
const WINDOW_MILLIS = 20_000;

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
