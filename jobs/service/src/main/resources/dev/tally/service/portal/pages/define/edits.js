/** What an edit changes, and how that stands to someone else's. */
import { Exact, stringify } from "../service/json.js";
import { rulesInWords } from "../words/alerts.js";
import { defaultsInWords, filterOf } from "../words/conditions.js";
import { moment } from "../words/times.js";
import { definitionOf, entriesOf } from "./entries.js";

/** @typedef {Partial<Api.Counter>} Fields */

/** The fields that can change, with their labels and their values in words. @type {[keyof Api.Counter, string, (fields: Fields) => string][]} */
const CHANGEABLE = [
  ["eventType", "Event type", ({ eventType }) => eventType ?? ""],
  ["filter", "Filter", (all) => filterOf(definitionOf(entriesOf(all)))],
  ["defaults", "Defaults", ({ defaults }) => defaultsInWords(defaults)],
  ["description", "Description", ({ description }) => description ?? ""],
  ["backfill", "Count past events", ({ backfill }) => (backfill ? "Yes" : "No")],
  ["late", "Late events", ({ late }) => (late === "carry" ? "Carried forward" : "Rejected")],
  ["alerts", "Alert rules", ({ alerts }) => rulesInWords(alerts).join("; ")],
  ["cacheMillis", "Cache", ({ cacheMillis }) => (cacheMillis ? `${cacheMillis} ms` : "")],
  ["paused", "Paused", ({ paused }) => (paused ? "Yes" : "No")],
  [
    "closedBefore",
    "Closed before",
    ({ closedBefore }) => (closedBefore ? moment(closedBefore) : ""),
  ],
];

/** The order of an object's members is no difference. @param {unknown} value @returns {unknown} */
function sorted(value) {
  if (Array.isArray(value)) return value.map(sorted);
  if (!(value instanceof Object) || value instanceof Exact) return value ?? null;
  const members = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(members.map(([name, member]) => [name, sorted(member)]));
}

/** @param {unknown} a @param {unknown} b */
export const isSame = (a, b) => stringify(sorted(a)) === stringify(sorted(b));

/**
 * Only what the user changed, so that saving undoes nothing of anyone else's.
 * @param {Api.Counter} base as the edit began @param {Api.Definition} draft @returns {Fields}
 */
export function changesOf(base, draft) {
  /** @type {Fields[]} */
  const [untouched = {}, mine = {}] = [definitionOf(entriesOf(base)), draft];
  // What the form could not show of an invalid row is replaced by what it does show.
  const before = base.status === "invalid" ? base : untouched;
  const changed = CHANGEABLE.filter(([name]) => name in mine && !isSame(mine[name], before[name]));
  return Object.fromEntries(changed.map(([name]) => [name, mine[name]]));
}

/** Such as "the filter and the defaults", or nothing. @param {Fields} changes */
export function countingChanges(changes) {
  const counted = CHANGEABLE.filter(
    ([name]) => ["eventType", "filter", "defaults"].includes(name) && name in changes,
  );
  return new Intl.ListFormat("en").format(counted.map(([, label]) => `the ${label.toLowerCase()}`));
}

/**
 * A row for each field that either has changed. A side that left it alone is null.
 * @param {Api.Counter} base @param {Api.Counter} theirs @param {Fields} changes mine
 */
export function comparison(base, theirs, changes) {
  return CHANGEABLE.flatMap(([name, label, words]) => {
    const [byThem, byMe] = [!isSame(base[name], theirs[name]), name in changes];
    if (!byThem && !byMe) return [];
    return {
      label,
      before: words(base) || "None",
      theirs: byThem ? words(theirs) || "None" : null,
      mine: byMe ? words(changes) || "None" : null,
      clashes: byThem && byMe && !isSame(theirs[name], changes[name]),
    };
  });
}
