/** Asks before an event is voided. */
import { confirm } from "../kit/confirm.js";
import { h } from "../kit/dom.js";
import { grouped } from "../words/numbers.js";
import { correct, prepare, reachList } from "./correction.js";
import { correctionOf } from "./correction-rules.js";
import { standing } from "./lines.js";
import { toTheSecond } from "./periods.js";

/** @param {import("./bill-tab.js").Bill} bill @param {Api.Line} line */
export function askToVoid(bill, line) {
  const { key, zone } = bill.view;
  return prepare(bill, line, async (situation) => {
    const values = standing(situation.lines).map(({ value }) => grouped(value));
    const source = line.source === null ? "" : ` from ${line.source}`;
    const what = `The event${source} at ${toTheSecond(line.eventTime ?? line.time, zone)} adds ${values.join(" and ")} to ${key}. Voiding it reaches these counters:`;
    const spent =
      "Sending the event again does not bring it back while its id is remembered, 35 days by default.";
    const details = h(
      "div",
      "stack tight",
      reachList("void", situation, line, zone),
      h("p", "note", spent),
    );
    const act = () =>
      correct(bill, situation, line, correctionOf("void", situation.counter, key, line));
    confirm(`Void ${line.id}?`, what, "Void", act, bill.visit.signal, details);
    return null;
  });
}
