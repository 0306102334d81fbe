/** The lines behind one key's total. */
import { h } from "../kit/dom.js";
import { query } from "../kit/links.js";
import { empty, notice, number } from "../kit/widgets.js";
import { downloadCsv } from "../service/download.js";
import { grouped } from "../words/numbers.js";
import { askToAmend } from "./amend-dialog.js";
import { readLines, takenBack } from "./lines.js";
import { toTheSecond } from "./periods.js";
import { pageOf, table, tableCard } from "./table.js";
import { PAGE_ROWS } from "./view.js";
import { askToVoid } from "./void-dialog.js";

/** How far past a page its voids are looked for. They share a second with what they take back. */
const MOST_LINES_AHEAD = 20_000;

const KINDS = { event: "Event", void: "Void", amend: "Amend" };

/** @param {CounterVisit} visit */
function whyNoLines({ name, counter, mayEdit }) {
  const canHave = ["count", "sum", "avg"].includes(counter().aggregation);
  const advice = canHave
    ? "It was not created as itemized, so it keeps only totals, and no event can be voided in it. An itemized copy would keep a line for each event."
    : "Only an itemized count, sum or average keeps a line for each event.";
  const copy = h("a", { class: "button", href: `#/new${query({ copy: name })}` }, "Make a copy");
  return h("div", "card", empty("This counter keeps no lines", advice, canHave && mayEdit && copy));
}

/** @param {import("./bill-tab.js").Bill} bill */
export function linesPanel(bill) {
  const { visit, view } = bill;
  const { name, itemized, aggregation } = visit.counter();
  if (!itemized) return { element: whyNoLines(visit), load() {}, expectChange() {} };
  /** @type {Api.Count} */
  let period;
  /** The total that a long list was read for. It is not read again while that stands. */
  let readFor = "";
  let waiting = true;

  /** @param {Api.Line} line @param {string | undefined} fate */
  function actions(line, fate) {
    if (fate || line.kind === "void") return null;
    if (line.id === null) return h("span", "note", "No id to correct it by");
    /** @param {string} verb @param {typeof askToVoid} ask */
    function act(verb, ask) {
      const named = {
        "aria-label": `${verb} ${line.id}${line.source === null ? "" : ` from ${line.source}`}`,
        "data-id": `${verb} ${line.source} ${line.id}`,
      };
      const click = () => ask({ ...bill, reload }, line);
      return h("button", { type: "button", class: "quiet", ...named, click }, verb);
    }
    return [act("Amend", askToAmend), act("Void", askToVoid)];
  }

  /** @param {Api.Line} line @param {string | undefined} fate */
  function rowOf(line, fate) {
    const { time, eventTime, id, source, kind, value } = line;
    const carried = eventTime !== undefined && `Carried from ${toTheSecond(eventTime, view.zone)}`;
    return h(
      "tr",
      fate ? "taken-back" : {},
      h("td", "when", toTheSecond(time, view.zone), carried && h("p", "note", carried)),
      h("td", "id", id === null ? h("span", "muted", "–") : h("bdi", "code", id)),
      h("td", "source muted", source !== null && h("bdi", {}, source)),
      h("td", "kind", KINDS[kind], fate && h("span", "badge warning", fate)),
      h("td", "amount", number(value)),
      visit.mayEdit && h("td", "acts", actions(line, fate)),
    );
  }

  /** @param {Api.Count} total @param {AbortSignal} signal */
  async function load(total, signal) {
    period = total;
    const state = `${total.value} ${total.fromTime} ${total.toTime} ${total.final}`;
    if (state === readFor) return;
    const wanted = view.find.trim().toLowerCase();
    const end = view.page * PAGE_ROWS;
    /** @param {Api.Line[]} kept */
    const passesThePage = (kept) => kept.length > end && kept.at(-1)?.time !== kept[end - 1]?.time;
    let isLong = false;
    const { lines, more } = await readLines(
      view.key,
      total,
      ({ id }) => (id ?? "").toLowerCase().includes(wanted),
      signal,
      (kept, read) => {
        isLong = true;
        if (waiting) card.wait(`Read ${grouped(read)} lines…`);
        return passesThePage(kept) || kept.length > end + MOST_LINES_AHEAD;
      },
    );
    readFor = isLong ? state : "";
    waiting = false;
    const fates = takenBack(lines);
    const { page, rows } = pageOf(lines, view.page);
    const heads = ["Time", "Id", "Source", "Kind", "Value"];
    const correct = visit.mayEdit ? [h("span", "unseen", "Correct")] : [];
    const nothing = wanted
      ? empty("No such id", "No line of this key in this period has it. Try a wider range.")
      : empty("No lines", "No event of this key counts in this period.");
    const unsure =
      "So many lines share a second that not all voided ones may be marked. Find an id to see all its lines.";
    const content = [
      more && !passesThePage(lines) && notice("warning", unsure),
      rows.length
        ? table(
            "bill-lines",
            [...heads, ...correct],
            rows.map((line) => rowOf(line, fates.get(line))),
          )
        : nothing,
      aggregation === "avg" &&
        rows.length > 0 &&
        h("p", "note", "The average is of the lines that were not taken back."),
    ];
    card.show(content, page, lines.length, more);
  }

  /** A correction can add lines and leave the total as it was. */
  function reload() {
    readFor = "";
    bill.reload();
  }

  function expectChange() {
    readFor = "";
    waiting = true;
    card.wait();
  }

  const card = tableCard(bill, "Lines", "Find an id", () => {
    const { key, zone } = view;
    return downloadCsv("v1/lines", { key, zone }, period, [name, "lines", key], visit.signal);
  });
  card.wait();
  return { element: card.element, load, expectChange };
}
