/** The range and zone that go along from one of a counter's tabs to the next. */
import { localZone } from "../words/times.js";
import { readRange } from "./ranges.js";

/** @import { Range } from "./ranges.js" */

/** By a tab's address, the range that it chose by itself. Other tabs have defaults of their own. @type {Map<string, string>} */
const defaults = new Map();

const openTab = () => location.hash.replace(/\?.*/, "");

/** @param {Omit<Range, "zone">} range */
const spelled = ({ range, from, to }) => [range, from, to].join(" ");

/** The open tab has chosen a range for lack of the user's. @param {Range} range */
export function choseByDefault(range) {
  defaults.set(openTab(), spelled(range));
}

/** The user has chosen the open tab's range. */
export function userChose() {
  defaults.delete(openTab());
}

/** @param {URLSearchParams} params those of the open tab */
export function carried(params) {
  const { zone, ...range } = readRange(params);
  const isChosen = spelled(range) !== defaults.get(openTab());
  return { ...(isChosen ? range : {}), zone: zone === localZone() ? "" : zone };
}
