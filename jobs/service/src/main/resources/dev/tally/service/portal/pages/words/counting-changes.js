/** What a counter's totals do not show, such as edits and pauses, and what counting again changes. */
import { defaultsInWords, filterOf } from "./conditions.js";
import { moment } from "./times.js";

/** @param {NonNullable<Api.CountingChanges["edit"]>} edit @param {string} [zone] */
export function editInWords({ time, from, more }, zone) {
  const { eventType, filter, defaults } = from;
  const parts = [
    eventType !== undefined && ["event type", eventType ?? "none"],
    filter && ["filter", filterOf(from) || "none"],
    defaults && ["defaults", defaultsInWords(defaults) || "none"],
  ].filter((part) => Array.isArray(part));
  const names = new Intl.ListFormat("en").format(parts.map(([name = ""]) => name));
  const verb = parts.length > 1 || defaults ? "apply" : "applies";
  const earlier = parts.map(([name, was]) => `Earlier ${name}: ${was}.`).join(" ");
  return {
    since: `Its ${names} ${verb} from ${moment(time, zone)}.`,
    before: `What was counted before then is still in the totals. ${earlier}${more ? " The history has further changes." : ""}`,
  };
}

/** @param {Api.CountingChanges} changes @param {string} [zone] */
export function pausesInWords({ pauses, morePauses }, zone) {
  const spans = pauses.map(({ fromTime, toTime }) => {
    const [from, to] = [moment(fromTime, zone), moment(toTime, zone)];
    return from === to ? `for a moment on ${from}` : `from ${from} until ${to}`;
  });
  const list = spans.join("; ") + (morePauses ? "; and earlier" : "");
  return spans.length ? `It was paused ${list}. The totals lack the events of that time.` : "";
}

/**
 * How the totals that are counted again may differ, beyond the edit that they are for.
 * @param {Api.Counter} counter @param {Api.CountingChanges} changes
 * @param {Api.RecountProspect} prospect @param {string} [zone]
 */
export function recountInWords({ paused, itemized, alerts }, changes, { whole, oldest }, zone) {
  // Each partition is trimmed by itself, so only the one with the oldest event reaches that far.
  const lack = oldest
    ? `all that was sent before ${moment(oldest, zone)}, and may lack some that came after`
    : "all that has been sent";
  const skipped = new Intl.ListFormat("en", { type: "disjunction" }).format(
    [
      "before it was created",
      (paused || changes.pauses.length > 0) && "during a pause",
      changes.furthestClosing && "for a period that was closed then",
    ].filter((when) => typeof when === "string"),
  );
  const differences = [
    `Events that came ${skipped} count too.`,
    "Events with one id count once. Those without count each time that they were sent, so a file that was loaded for all counters, and again for this one, counts twice.",
    changes.renamed && "What was loaded for this counter alone, under an earlier name, is lost.",
    itemized &&
      "Voids and amends apply again. An amend from the Bill tab has only the fields that were read then, so a filter on another field may drop its event.",
    "Erased customers stay erased.",
    Boolean(alerts?.length) && "Its alerts may fire again.",
    paused && "It is paused, so its totals stay empty until it is resumed.",
  ].filter((difference) => typeof difference === "string");
  return {
    loss: whole ? "" : `Kafka has dropped its older events. The new totals will lack ${lack}.`,
    differences,
  };
}
