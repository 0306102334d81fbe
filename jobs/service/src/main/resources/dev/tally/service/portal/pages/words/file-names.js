/** The names of downloads. */
import { END_OF_TIME, localText } from "./times.js";

const LONGEST_PART = 64;

/**
 * Such as `fares_Oslo_2025-03-01_until_2025-04-01`.
 * @param {string[]} names @param {Api.Answer} range @param {string} zone
 */
export function fileName(names, { fromTime, toTime }, zone) {
  /** @param {number} time */
  const stamp = (time) => localText(time, zone).replace("T00:00", "").replace(":", "");
  const parts = names.map((name) =>
    [...name.replace(/[^\p{L}\p{N}_-]+/gu, "-")].slice(0, LONGEST_PART).join(""),
  );
  const end = toTime < END_OF_TIME ? `until_${stamp(toTime)}` : fromTime ? "onwards" : "all-time";
  return [...parts, fromTime && stamp(fromTime), end].filter(Boolean).join("_");
}
