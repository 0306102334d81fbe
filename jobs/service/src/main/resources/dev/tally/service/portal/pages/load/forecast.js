/** What each counter would take of a file. */
import { h } from "../kit/dom.js";
import { counterLink } from "../kit/links.js";
import { number, statusBadge } from "../kit/widgets.js";
import { grouped } from "../words/numbers.js";
import { table } from "./parts.js";
import { gainInWords, UNKNOWN_IDS } from "./wording.js";

const KNOWN_IDS =
  "Rows that were sent before show as counted here. A counter drops them while it remembers their ids, by default for a day.";

/** @param {Api.FileForecast} forecast */
function adds({ total, corrections }) {
  if (total === undefined)
    return h("span", { class: "muted", title: "Only counts and sums add up" }, "–");
  return corrections > 0 ? h("span", "muted", "Known afterwards") : number(total);
}

/** @param {Api.FileChecked} checked @param {Api.Counter[]} counters */
export function forecast({ counters: forecasts, unidentified, events }, counters) {
  const corrects = forecasts.some(({ corrections }) => corrections > 0);
  const heads = [
    "Counted",
    ...(corrects ? ["Corrections"] : []),
    "Filtered",
    "Repeated",
    "Rejected",
  ];
  const rows = forecasts.map((each) => {
    const { name, counted, corrections, filtered, repeated, rejected } = each;
    const counter = counters.find((one) => one.name === name);
    const badge = counter && counter.status !== "active" && statusBadge(counter);
    return [
      [h("a", { href: counterLink(name), "data-id": name }, name), " ", badge],
      ...[counted, ...(corrects ? [corrections] : []), filtered, repeated, rejected].map(grouped),
      adds(each),
    ];
  });
  const remarks = forecasts
    .filter(({ paused, corrections }) => paused || corrections > 0)
    .map((each) => h("p", {}, `${each.name} ${gainInWords(each)}`));
  const mayRepeat = unidentified < events && forecasts.some(({ counted }) => counted > 0);
  return h(
    "div",
    "stack tight",
    table("What each counter would take", ["Counter", ...heads, "Adds"], rows, "load-forecast"),
    remarks,
    corrects && h("p", "note", UNKNOWN_IDS),
    mayRepeat && h("p", "note", KNOWN_IDS),
  );
}
