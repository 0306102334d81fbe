/** What a dry run of one event comes to, in words. */
import { parse, stringify } from "../service/json.js";
import { conditionsOf, inWords } from "../words/conditions.js";
import { grouped } from "../words/numbers.js";
import { codeInWords } from "./reject-codes.js";

/** @typedef {{counter: string | null, label: string, tone: string, why: string[]}} Verdict */

const LONGEST_VALUE = 120;

/**
 * Whether a dry run would read what the job read. A source has fields of its own for the type and
 * the time, and bytes that were no text do not reach the page.
 * @param {Api.Rejected} reject
 */
export function canBeTried({ origin, event, truncated }) {
  return /\.events-\d+@\d+$/.test(origin) && !truncated && !event.includes("\ufffd");
}

/** The event as one JSON text, with any attributes that it had as headers. @param {Api.Rejected} reject */
export function eventToTry({ event, attributes }) {
  if (!attributes) return event;
  const data = event.trim() && `,"data":${event}`;
  return `${JSON.stringify(attributes).slice(0, -1)}${data}}`;
}

/** `a.b` is a member of that very name, or else `b` inside `a`. @param {any} object @param {string} path @returns {unknown} */
function member(object, path) {
  if (!object || Object.getPrototypeOf(object) !== Object.prototype) return undefined;
  if (Object.hasOwn(object, path) && object[path] !== null) return object[path];
  for (let dot = path.indexOf("."); dot >= 0; dot = path.indexOf(".", dot + 1)) {
    const outer = path.slice(0, dot);
    const found = Object.hasOwn(object, outer)
      ? member(object[outer], path.slice(dot + 1))
      : undefined;
    if (found !== undefined) return found;
  }
  return undefined;
}

/** What the event has for a filter's field. Empty where only the job can tell. @param {any} event @param {string} field @param {Api.Counter} counter */
function valueInWords(event, field, counter) {
  if (!event || counter.each || typeof event.data === "string" || event.data_base64) return "";
  const isOwn = ["type", "time", "id", "source", "tallyaction"].includes(field);
  const value = (isOwn ? undefined : member(event.data, field)) ?? member(event, field);
  if (value === undefined)
    return Object.hasOwn(counter.defaults ?? {}, field) ? "" : " The event has no such field.";
  const text = [...stringify(value)];
  return ` The event has ${text.slice(0, LONGEST_VALUE).join("")}${text.length > LONGEST_VALUE ? "…" : "."}`;
}

/** @param {string | null} counter @param {string} code @param {string} message @returns {Verdict} */
function rejection(counter, code, message) {
  const { title, advice } = codeInWords(code);
  return { counter, label: "Rejected", tone: "bad", why: [`${title}. ${message}.`, advice] };
}

/** The service refuses a request whose event no counter could use. Null for other refusals. @param {string} detail */
export function refusalVerdict(detail) {
  const [, code, message] =
    detail.match(/^event \d+: (\w+): (.*)\. No event of this request was taken\.$/s) ?? [];
  return code && message ? rejection(null, code, message) : null;
}

/** @param {string} text */
function parsed(text) {
  try {
    return [parse(text)].flat()[0];
  } catch {
    return undefined;
  }
}

/** @param {Api.Trial["counters"][number]} share @param {any} event @param {Api.Counter | undefined} counter @returns {Omit<Verdict, "counter">} */
function outcome({ paused, counted, corrections, total }, event, counter) {
  if (paused) return { label: "Skipped", tone: "warning", why: ["The counter is paused."] };
  if (corrections > 0)
    return {
      label: "Corrects",
      tone: "info",
      why: [
        "It corrects the event with the same source and id, if the counter knows one and its period is open.",
      ],
    };
  if (counted > 0) {
    const adds = total === undefined ? "The counter takes it." : `It adds ${grouped(total)}.`;
    const repeat =
      "If the counter has already counted this source and id, it drops it as a repeat.";
    return {
      label: "Counted",
      tone: "active",
      why: (event?.id ?? "") === "" ? [adds] : [adds, repeat],
    };
  }
  const conditions = counter
    ? conditionsOf(counter).map(
        (each) => `The filter needs: ${inWords(each)}.${valueInWords(event, each.field, counter)}`,
      )
    : [];
  const noElement = counter?.each
    ? [`It counts the elements of ${counter.each}, and takes none of this event's.`]
    : [];
  return { label: "Filtered out", tone: "warning", why: [...conditions, ...noElement] };
}

/** One for each counter that the event reaches. @param {Api.Trial} trial @param {string} text @param {Api.Counter[]} counters @returns {Verdict[]} */
export function verdicts(trial, text, counters) {
  const event = parsed(text);
  const reasons = trial.reasons ?? [];
  const others = trial.counters
    .filter(({ name }) => !reasons.some(({ counter }) => counter === name))
    .map((share) => ({
      counter: share.name,
      ...outcome(
        share,
        event,
        counters.find(({ name }) => name === share.name),
      ),
    }));
  return [
    ...reasons.map(({ counter, code, message }) => rejection(counter, code, message)),
    ...others,
  ];
}
