/** Finds a counter's largest keys in a range, or if they are too many to rank, its first ones. */

import { boundsOf } from "../range/ranges.js";
import { get, refused } from "../service/api.js";
import { compare, grouped, plural } from "../words/numbers.js";
import { keyMatcher, keyPrefixes } from "./key-search.js";

/** @import { View } from "./view.js" */

/** The service reads every key to rank any, so asking for the most costs little, and counts them. */
const MOST_KEYS = 1000;

/**
 * @typedef {object} FoundKeys
 * @property {Api.Key[]} keys
 * @property {boolean} more whether there are others still
 * @property {Api.Answer} [ranking] missing if they are not ranked
 * @property {boolean} [byStart] whether the search could only look at how keys start
 */

/** @param {Api.Counter} counter @param {View} view @param {AbortSignal} signal @returns {Promise<FoundKeys>} */
export async function findKeys({ name, template }, view, signal) {
  const which = { counter: name, limit: MOST_KEYS };
  const isSearch = view.prefix.trim() !== "";
  const byStart = isSearch && (await get("v1/keys", which, signal)).next !== null;
  const prefixes = byStart ? keyPrefixes(template, view.prefix) : [""];
  /** @param {string} path @param {import("../kit/links.js").Params} params */
  const ask = (path, params) =>
    Promise.all(prefixes.map((prefix) => get(path, { ...which, prefix, ...params }, signal)));

  if (!prefixes.length) return { keys: [], more: false, byStart };
  try {
    /** @type {Api.Top[]} */
    const tops = await ask("v1/top", { ...boundsOf(view), zone: view.zone, p: view.p });
    const keys = union(tops).sort((a, b) => compare(b.value ?? 0, a.value ?? 0));
    return {
      keys: isSearch && !byStart ? keys.filter(keyMatcher(template, view.prefix)) : keys,
      more: tops.some(({ more }) => more),
      ranking: tops[0],
      byStart,
    };
  } catch (error) {
    if (!refused(error, 400) || !error.message.startsWith("prefix: more than")) throw error;
    /** @type {Api.Keys[]} */
    const pages = await ask("v1/keys", {});
    return { keys: union(pages), more: pages.some(({ next }) => next !== null), byStart };
  }
}

/** @param {{keys: Api.Key[]}[]} answers */
function union(answers) {
  return [...new Map(answers.flatMap(({ keys }) => keys).map((key) => [key.key, key])).values()];
}

/** Whether a counter has a key at any time. @param {string} counter @param {AbortSignal} signal */
export async function hasKeys(counter, signal) {
  /** @type {Api.Keys} */
  const { keys, next } = await get("v1/keys", { counter, limit: 1 }, signal);
  return keys.length > 0 || next !== null;
}

/** How many of a list's keys can be shown. Past that, merged lists may have holes. @param {FoundKeys} found */
export const listable = ({ keys }) => Math.min(keys.length, MOST_KEYS);

/** Such as "Top 12 of 340 keys". @param {FoundKeys} found @param {number} shown */
export function countInWords(found, shown) {
  const { keys, more, ranking } = found;
  if (!ranking)
    return `Too many to rank. These are the first ${grouped(shown)} by name, from any time. Search to rank fewer.`;
  if (more) return `Top ${grouped(shown)} of over ${plural(listable(found), "key")}`;
  return (shown < keys.length ? `Top ${grouped(shown)} of ` : "") + plural(keys.length, "key");
}
