/** Which points of a series cover their whole step, and which stand out. */

import { whyPartial } from "../chart/partial.js";
import { isAmount } from "../words/aggregations.js";
import { compare } from "../words/numbers.js";
import { now } from "../words/times.js";

/** @typedef {Api.Point & {gap: "" | "not over yet" | "in the future" | "cut by the range"}} MarkedPoint */

/**
 * Each point, with why it does not stand for its whole step.
 * @param {Api.Series} series @param {string} zone @returns {MarkedPoint[]}
 */
export function marked(series, zone, current = now()) {
  const gaps = whyPartial(series, zone, current);
  return series.points.map((point, index) => ({ ...point, gap: gaps[index] ?? "" }));
}

/**
 * The highest and the lowest of the points, if there are several to compare. A part of a step has
 * less than a whole one, so among amounts it can only win by being further from 0.
 * @param {MarkedPoint[]} points @param {Api.Aggregation} aggregation
 */
export function extremes(points, aggregation) {
  const known = points.flatMap(({ value, ...rest }) => (value === null ? [] : { value, ...rest }));

  /** @param {1 | -1} direction */
  function furthest(direction) {
    if (known.length < 2) return undefined;
    /** @param {typeof known} among */
    const best = (among) =>
      among[0] && among.reduce((a, b) => (compare(b.value, a.value) === direction ? b : a));
    const point = best(
      known.filter(
        ({ gap, value }) => !gap || !isAmount(aggregation) || compare(value, 0) === direction,
      ),
    );
    const beaten = point && known.some(({ value }) => compare(value, point.value) === direction);
    return point && { ...point, ofWholeSteps: Boolean(beaten) };
  }

  return { highest: furthest(1), lowest: furthest(-1) };
}
