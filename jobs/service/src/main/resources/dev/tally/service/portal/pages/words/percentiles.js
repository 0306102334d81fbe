/** Which value of a percentile counter is shown. An empty `p` is the median, as for the service. */

const COMMON = ["1", "5", "10", "25", "50", "75", "90", "95", "99", "99.9"];
const ENDINGS = new Map([
  ["one", "st"],
  ["two", "nd"],
  ["few", "rd"],
]);
const ordinals = new Intl.PluralRules("en", { type: "ordinal" });

/**
 * Empty for a mangled link, and for other counters, which the service would refuse it for.
 * @param {URLSearchParams} params @param {Api.Aggregation} aggregation
 */
export function readPercentile(params, aggregation) {
  const text = params.get("p") ?? "";
  const fits = aggregation === "percentile" && /^\d+(\.\d{1,6})?$/.test(text) && +text <= 100;
  return fits && +text !== 50 ? String(+text) : "";
}

/** Such as "95th percentile". @param {string} p */
export function percentileName(p) {
  if (!p) return "Median";
  const ending = p.includes(".") ? "th" : (ENDINGS.get(ordinals.select(+p)) ?? "th");
  return `${p}${ending} percentile`;
}

/** For a `select`: the common ones, and the one that is chosen. @param {string} chosen @returns {[string, string][]} */
export function percentileChoices(chosen) {
  return [...new Set([...COMMON, chosen || "50"])]
    .sort((a, b) => +a - +b)
    .map((p) => (p === "50" ? "" : p))
    .map((p) => [p, percentileName(p)]);
}
