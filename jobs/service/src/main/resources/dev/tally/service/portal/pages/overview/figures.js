/** The figures above a key's chart. */
import { stepMark } from "../chart/values-table.js";
import { figure, number } from "../kit/widgets.js";
import { valueName } from "../words/aggregations.js";
import { stepName } from "../words/times.js";
import { extremes, marked } from "./points.js";

/** As a noun and as an adjective. @type {Record<Api.Step, [string, string]>} */
const STEP_WORDS = {
  "1m": ["minute", "1-minute"],
  "5m": ["5 minutes", "5-minute"],
  "15m": ["quarter hour", "15-minute"],
  "1h": ["hour", "hourly"],
  "1d": ["day", "daily"],
  "1w": ["week", "weekly"],
  "1mo": ["month", "monthly"],
};

/**
 * @param {import("./series.js").Charted} charted @param {Api.Aggregation} aggregation
 * @param {string} p
 */
export function figuresOf(charted, aggregation, p) {
  const { series, whole, hasData, stepsWithData } = charted;
  const { zone } = charted.params;
  const { step } = series;
  const [noun, adjective] = STEP_WORDS[step];
  // All time is charted in whole days, but the hours around its data are no part of it.
  const [first = -Infinity, last = Infinity] = [stepsWithData?.[0], stepsWithData?.at(-1)];
  const compared = marked(series, zone).filter(({ time }) => first <= time && time <= last);
  const { highest, lowest } = extremes(hasData ? compared : [], aggregation);

  /** @param {string} label @param {typeof highest} point */
  const extreme = (label, point) =>
    point &&
    figure(label, number(point.value, point.estimated), [
      stepName(point.time, step, zone),
      stepMark(point.gap || (point.ofWholeSteps ? "partial ones left out" : "")),
    ]);

  /** @param {typeof highest} [point] where the value is found */
  const overall = (point) =>
    figure(valueName(aggregation, p), number(whole.value, whole.estimated), [
      whole.estimated ? "Estimated, over the whole range" : "Over the whole range",
      point && `: ${stepName(point.time, step, zone)}`,
    ]);

  // The lowest of a minimum's steps is the minimum itself, which must not have two names.
  if (aggregation === "min")
    return [overall(lowest), extreme(`Highest ${adjective} minimum`, highest)];
  if (aggregation === "max")
    return [overall(highest), extreme(`Lowest ${adjective} maximum`, lowest)];
  return [overall(), extreme(`Highest ${noun}`, highest), extreme(`Lowest ${noun}`, lowest)];
}
