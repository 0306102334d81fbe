/** A rule as it stands in its controls, and the rule that this means. */
import { exactly, stringify } from "../service/json.js";
import { compare } from "../words/numbers.js";
import { fieldsOf } from "../words/templates.js";

/**
 * `span` is `window`, `all` or a period. `origin` is the place of the saved rule that it began as.
 * @typedef {Record<"name" | "span" | "length" | "unit" | "zone" | "p", string>
 *   & {thresholds: string[], where: [string, string][], origin?: number}} TypedRule
 * @typedef {Pick<Api.Definition, "template" | "aggregation" | "resolution"> & {retentionDays?: number | null}} Watched
 */

export const MAX_RULES = 16;
export const MAX_THRESHOLDS = 100;
const MAX_NAME_CHARS = 64;
const MAX_DIGITS = 38;
const MAX_WINDOW_MINUTES = 366 * 24 * 60;
const MINUTES = new Map([
  ["m", 1],
  ["h", 60],
  ["d", 24 * 60],
  ["w", 7 * 24 * 60],
]);

/** @param {string} length @param {string} unit */
const minutesOf = (length, unit) => Number(length) * (MINUTES.get(unit) ?? 0);

/** A comma counts only between thousands, as the pages write them. `1,5` is refused, not guessed. */
const NUMBER = /^(-?)(\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d*))?$/;

/** Null if it is no number. @param {string} text @returns {Api.Value | null} */
export function readNumber(text) {
  const [, sign = "", digits = "", decimals = ""] = text.trim().match(NUMBER) ?? [];
  if (!digits && !decimals) return null;
  const whole = digits.replaceAll(",", "").replace(/^0+/, "") || "0";
  const fraction = decimals.replace(/0+$/, "");
  if (whole.length > MAX_DIGITS || fraction.length > MAX_DIGITS) return null;
  const plain = whole + (fraction && `.${fraction}`);
  return exactly(plain === "0" ? plain : sign + plain);
}

/** The fields by which a rule can pick keys. @param {string} template */
export const keyFields = (template) => [
  ...new Set(fieldsOf(template).map((field) => field.replace(/^(\$\.)+(?=\S)/, ""))),
];

/** An invalid row is shown as it was written, so they may be anything. @param {unknown} rules @returns {Api.AlertRule[]} */
export const ruleList = (rules) =>
  Array.isArray(rules) ? rules.filter((rule) => rule instanceof Object) : [];

/** @param {string} zone @returns {TypedRule} */
export function blankRule(zone) {
  const window = { span: "window", length: "1", unit: "h" };
  return { name: "", thresholds: [""], ...window, zone, where: [], p: "" };
}

/** @param {Api.AlertRule} rule @param {number} origin @param {string} zone offered if it has no period @returns {TypedRule} */
export function toTyped(rule, origin, zone) {
  const window = String(rule.window || "1h");
  const thresholds = [rule.atLeast ?? []].flat().map(String);
  return {
    name: String(rule.name ?? ""),
    thresholds: thresholds.length ? thresholds : [""],
    span: rule.window ? "window" : String(rule.period || "all"),
    length: window.slice(0, -1),
    unit: window.slice(-1),
    zone: rule.period ? String(rule.zone || "UTC") : zone,
    where: Object.entries(rule.where ?? {}).map(([field, value]) => [field, String(value)]),
    p: String(rule.p ?? ""),
    origin,
  };
}

/** @param {TypedRule} typed */
export const isPeriod = ({ span }) => span !== "window" && span !== "all";

/** @param {TypedRule} typed */
const givenWhere = ({ where }) => where.filter(([, value]) => value !== "");

/**
 * What is wrong, by the place of its control: `name`, `atLeast[0]`, `window`, `where.plan` or `p`.
 * @param {TypedRule} typed @param {Watched} counter @param {string[]} namesTaken
 */
export function problemsOf(typed, counter, namesTaken) {
  /** @type {Map<string, string>} */
  const problems = new Map();
  const name = typed.name.trim();
  if (!name) problems.set("name", "Give the rule a name. Its alerts carry it.");
  else if ([...name].length > MAX_NAME_CHARS)
    problems.set("name", `Use ${MAX_NAME_CHARS} characters at most.`);
  else if (namesTaken.includes(typed.name)) problems.set("name", "Another rule has this name.");

  const numbers = typed.thresholds.map((text) => (text.trim() ? readNumber(text) : undefined));
  if (numbers.every((number) => number === undefined))
    problems.set("atLeast[0]", "Give the value at which it fires.");
  numbers.forEach((number, index) => {
    if (number === null)
      problems.set(
        `atLeast[${index}]`,
        (typed.thresholds[index]?.length ?? 0) > MAX_DIGITS
          ? `Write one number, of up to ${MAX_DIGITS} digits on each side of the point.`
          : "Write one number, such as 1500 or 2.5. Decimals follow a point.",
      );
    else if (number !== undefined && numbers.slice(0, index).map(String).includes(String(number)))
      problems.set(`atLeast[${index}]`, "This threshold is given twice.");
  });

  if (typed.span === "window") {
    const minutes = minutesOf(typed.length, typed.unit);
    if (!/^\d{1,9}$/.test(typed.length.trim()) || !minutes)
      problems.set("window", "Write a whole number, from 1 on.");
    else if (minutes > MAX_WINDOW_MINUTES)
      problems.set("window", "A window is 366 days at most. For more, choose All time.");
  }

  const fields = keyFields(counter.template);
  for (const [field] of givenWhere(typed).filter(([field]) => !fields.includes(field))) {
    problems.set(`where.${field}`, "The keys do not have this field. Group by it, or clear this.");
  }

  if (counter.aggregation === "percentile" && typed.p.trim()) {
    const p = readNumber(typed.p);
    if (p === null || compare(p, 0) < 0 || compare(p, 100) > 0)
      problems.set("p", "Write a number from 0 to 100.");
  }
  return problems;
}

/**
 * The rule that is meant, if it has no problems. What the user left alone stays as it was saved,
 * since the job would take another spelling for another rule.
 * @param {TypedRule} typed @param {Watched} counter @param {Api.AlertRule} [saved] @returns {Api.AlertRule}
 */
export function toRule(typed, { aggregation }, saved) {
  const savedWhere = new Map(Object.entries(saved?.where ?? {}));
  const where = givenWhere(typed).map(([field, text]) => {
    const before = savedWhere.get(field);
    return [field, before !== undefined && String(before) === text ? before : text.trim() || text];
  });
  const impliedZone = saved?.period && !saved.zone && typed.zone === "UTC";
  const p = aggregation === "percentile" ? readNumber(typed.p) : null;
  return {
    name: typed.name === saved?.name ? saved.name : typed.name.trim(),
    ...(typed.span === "window" && { window: typed.length.trim() + typed.unit }),
    ...(isPeriod(typed) && { period: typed.span, ...(!impliedZone && { zone: typed.zone }) }),
    atLeast: typed.thresholds.flatMap((text) => readNumber(text) ?? []),
    ...(where.length > 0 && { where: Object.fromEntries(where) }),
    ...(p !== null && { p }),
  };
}

/** What the job tells rules apart by. @param {Api.AlertRule} rule */
function identity({ name, window = "", period = "", zone, p }) {
  const minutes = minutesOf(String(window).slice(0, -1), String(window).slice(-1));
  return stringify([name, minutes || 0, period, zone ?? "UTC", p ?? 50]);
}

/** What saving would make fire anew, or nothing. @param {Api.AlertRule} rule @param {Api.AlertRule} saved */
export function restartInWords(rule, saved) {
  if (identity(rule) !== identity(saved))
    return "This change starts the rule afresh, so keys that have fired can fire again.";
  const before = [saved.atLeast].flat().map(String);
  return rule.atLeast.some((threshold) => !before.includes(String(threshold)))
    ? "A new or changed threshold starts afresh, so keys that are past it fire at their next event."
    : "";
}
