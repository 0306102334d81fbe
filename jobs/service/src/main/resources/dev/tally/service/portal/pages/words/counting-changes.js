/** What a counter's totals do not show: an edit of what it counts, and its pauses. */
import { defaultsInWords, inWords } from "./conditions.js";
import { moment } from "./times.js";

/** @param {NonNullable<Api.CountingChanges["edit"]>} edit @param {string} [zone] */
export function editInWords({ time, from, more }, zone) {
  const { eventType, filter, defaults } = from;
  const parts = [
    eventType !== undefined && ["event type", eventType ?? "none"],
    filter && ["filter", filter.map(inWords).join(", and ") || "none"],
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
