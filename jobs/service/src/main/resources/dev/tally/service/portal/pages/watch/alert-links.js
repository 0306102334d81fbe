/** Where to look into what a rule judged. */
import { counterLink, query } from "../kit/links.js";
import { HOUR, localText } from "../words/times.js";
import { ruleList } from "./typed-rules.js";

/** When clocks go back, two moments read alike. @param {number} time @param {string} zone */
const readsTwice = (time, zone) =>
  [-2, -1, -0.5, 0.5, 1, 2].some(
    (hours) => localText(time + hours * HOUR, zone) === localText(time, zone),
  );

/** @param {{fromTime: number, toTime: number}} range @param {string} preferred a zone */
function rangeParams({ fromTime, toTime }, preferred) {
  if (!fromTime) return { range: "all" };
  const zone = readsTwice(fromTime, preferred) || readsTwice(toTime, preferred) ? "UTC" : preferred;
  return { range: "custom", from: localText(fromTime, zone), to: localText(toTime, zone), zone };
}

/**
 * @param {Api.Counter} counter
 * @param {{key: string, fromTime: number, toTime: number, p?: Api.Value | null | undefined}} judged
 * @param {string} zone
 */
export function keyLinks({ name, itemized }, judged, zone) {
  const view = { key: judged.key, ...rangeParams(judged, zone) };
  return {
    chart: counterLink(name) + query({ ...view, p: String(judged.p ?? "") }),
    lines: itemized ? counterLink(name, "bill") + query(view) : "",
  };
}

/**
 * Null if its counter is gone. Only the id tells, since a name can pass to another counter.
 * @param {import("./alert-log.js").Logged} alert @param {Api.Counter[]} counters @param {string} zone
 */
export function alertLinks({ counterId, data }, counters, zone) {
  const counter = counters.find(({ id }) => id === counterId);
  if (!counter) return null;
  const p = ruleList(counter.alerts).find(({ name }) => name === data.alert)?.p;
  return { counter: counter.name, ...keyLinks(counter, { ...data, p }, zone) };
}
