/** What the overview says about a view, each with the change of view that leads on. */
import { counterLink } from "../kit/links.js";
import { ALL_TIME } from "../range/refusals.js";

/** @import { View } from "./view.js" */

/**
 * @typedef {object} Remark
 * @property {string} text
 * @property {string} [title] for one that stands in place of the chart
 * @property {[string, string][]} [links] to other pages, each with its label
 * @property {{label: string, changes: Partial<View>}} [way]
 */

const LARGEST_KEY = { label: "Show the largest key", changes: { key: "", prefix: "" } };

/** @type {Remark} */
export const KEY_WITHOUT_DATA = {
  title: "This key has no data",
  text: "Nothing is counted for it so far, or its data was erased or voided, or has expired.",
  way: LARGEST_KEY,
};

/** @type {Remark} */
export const FOREIGN_KEY = {
  title: "This is not a key of this counter",
  text: "The key in the address does not fit the counter's template.",
  way: LARGEST_KEY,
};

/** @param {import("./series.js").Charted} charted @returns {Remark[]} */
export function dataRemarks({ hasData, remarks }) {
  const none = { text: "This key has no data in this range.", way: ALL_TIME };
  return [...(hasData ? [] : [none]), ...remarks.map((text) => ({ text }))];
}

/**
 * Why there is no key to chart.
 * @param {Api.Counter} counter @param {View} view @param {boolean} hasKeys at any time
 * @param {boolean} mayEdit @returns {Remark}
 */
export function whyNoKey(
  { name, status, eventType, backfill },
  { prefix, range },
  hasKeys,
  mayEdit,
) {
  if (hasKeys && prefix)
    return {
      title: "No key to chart",
      text: "The search finds none.",
      way: { label: "Clear the search", changes: { prefix: "" } },
    };
  if (hasKeys && range && range !== "all")
    return { title: "No data in this range", text: "It has data at other times.", way: ALL_TIME };
  if (status === "backfilling")
    return { title: "Reading past events", text: "The chart appears with the first key." };
  const events = eventType ? `events of the type ${eventType}` : "direct keys";
  const past = backfill ? "" : " Those from before it was created need a backfill.";
  /** @type {[string, string][]} */
  const links = [[counterLink(name, "activity"), "See what became of its events"]];
  if (mayEdit) links.push(["#/load", "Load a file"]);
  return { title: "Nothing to chart yet", text: `This counter takes ${events}.${past}`, links };
}
