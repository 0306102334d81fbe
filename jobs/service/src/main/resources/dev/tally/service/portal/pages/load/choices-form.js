/** A control for each option of the reader. */
import { fill, h } from "../kit/dom.js";
import { checkField, chip, field, textInput } from "../kit/fields.js";
import { options } from "../kit/widgets.js";
import { zoneOptions } from "../range/zones.js";
import { DATE_ORDERS, DECIMAL_MARKS, ENCODINGS, LABELS } from "./choices.js";
import { asThemselves, columnPicker, offer } from "./controls.js";
import { reached } from "./reach.js";
import { countedTypes, fittingTypes, mayNameTypes, typeFromName } from "./suggestions.js";

/** @import { ColumnsOption, SwitchOption, TextOption } from "./choices.js" */
/** @import { Child } from "../kit/dom.js" */

/** @type {Record<Api.FileOption, string>} */
const HINTS = {
  type: "What one row is, such as sale or ride. Counters take the events of their type.",
  sheet: "",
  timeField: "When each row happened. If the date and the clock are apart, choose both.",
  zone: "For times that do not name their own.",
  idField: "Different in every row, alone or with others. A repeated id counts once.",
  dateOrder: "Whether 03/04/2025 is in April or in March.",
  decimalMark: "Whether 1,234 is over a thousand or just over one.",
  encoding: "Change it if letters look wrong.",
  zoneField: "If each row names its own time zone.",
  wholeNumbers: "Reads 13593.0 as 13593, in keys and ids.",
  source: "Where the events come from. Give one if other files use the same ids for other events.",
  counter: "The other counters of this type then get none of the file.",
  skipBroken: "Leaves out rows that cannot be read, and sends the rest.",
  firstWins: "Leaves out later rows that have the same id and differ.",
  amend:
    "Each row corrects the event with its id, in counters that keep lines. Choose the same id and source as when it was sent.",
};

const FROM_THE_FILE = "As the file shows";

/** @param {import("./file-load.js").FileLoad} load */
export function choicesForm(load) {
  /** @type {Map<Api.FileOption, ReturnType<typeof field>>} */
  const fields = new Map();
  /** @type {(() => void)[]} */
  const updates = [];

  /** @param {Api.FileOption} option @param {HTMLElement} control @param {() => void} update @param {Child} [below] */
  function add(option, control, update, below) {
    const [id, label, hint] = [`load-${option}`, LABELS[option], HINTS[option]];
    const parts = control.matches("[type=checkbox]")
      ? checkField(id, label, control, hint)
      : field(id, label, control, hint, below);
    fields.set(option, parts);
    updates.push(update);
    return parts.element;
  }

  /** @param {TextOption} option @param {Record<string, string>} attributes @param {Child} [below] */
  function text(option, attributes, below) {
    /** @type {HTMLInputElement} */
    const input = textInput({ ...attributes, input: () => load.choose({ [option]: input.value }) });
    const update = () => {
      if (input.value !== load.choices[option]) input.value = load.choices[option];
    };
    return add(option, input, update, below);
  }

  /** @param {TextOption} option @param {string} none @param {() => Iterable<[string, string]>} choices */
  function list(option, none, choices) {
    /** @type {HTMLSelectElement} */
    const select = h("select", { change: () => load.choose({ [option]: select.value }) });
    return add(option, select, () =>
      offer(select, [["", none], ...choices()], load.choices[option]),
    );
  }

  /** @param {ColumnsOption} option @param {number} most */
  function columns(option, most, none = () => "None") {
    const picker = columnPicker(LABELS[option], most, (names) => load.choose({ [option]: names }));
    const update = () => picker.update(load.choices[option], load.reading, none());
    return add(option, picker.control, update, picker.others);
  }

  /** @param {SwitchOption} option */
  function toggle(option) {
    /** @type {HTMLInputElement} */
    const box = h("input", {
      type: "checkbox",
      change: () => load.choose({ [option]: box.checked }),
    });
    return add(option, box, () => {
      box.checked = load.choices[option];
    });
  }

  function zone() {
    const assumed = `${load.assumedZone.replaceAll("_", " ")} (assumed)`;
    /** @type {HTMLSelectElement} */
    const select = h(
      "select",
      { change: () => load.choose({ zone: select.value }) },
      options([["", assumed]]),
      zoneOptions(load.choices.zone || load.assumedZone),
    );
    return add("zone", select, () => {
      if (select.value !== load.choices.zone) select.value = load.choices.zone;
    });
  }

  function ownTime() {
    const found = load.choices.timeField.length === 0 && load.checked?.reading.time?.columns;
    return found && found.length > 0 ? `Found: ${found.join(" and ")}` : "Not chosen";
  }

  function typeChips() {
    const { file, counters, choices } = load;
    const columns = load.reading?.columns ?? [];
    const fitting = fittingTypes(columns, counters);
    const types = [...new Set([typeFromName(file.name, counters), ...fitting])];
    const chips = types.map((type) =>
      chip(
        type,
        type === choices.type,
        () => load.choose({ type }),
        fitting.includes(type) ? "fits a counter" : "",
      ),
    );
    const own = chip("Each row's own", !choices.type, () => load.choose({ type: "" }));
    return mayNameTypes(columns) ? [...chips, own] : chips;
  }

  const suggested = h("div", "chips");
  const known = h("datalist", { id: "load-types" });
  const sheet = list("sheet", "Not chosen", () =>
    (load.reading?.sheets ?? []).map(({ name, hidden, hasRows }) => [
      name,
      name + (hasRows ? "" : " (empty)") + (hidden ? " (hidden)" : ""),
    ]),
  );
  const feedable = () =>
    load.choices.type
      ? reached(load.counters, { ...load.choices, counter: "" }, null)
      : load.counters;
  const folds = [
    fold(
      "Dates, numbers and text",
      list("dateOrder", FROM_THE_FILE, () => DATE_ORDERS),
      list("decimalMark", FROM_THE_FILE, () => DECIMAL_MARKS),
      list("encoding", FROM_THE_FILE, () => ENCODINGS),
      columns("zoneField", 1),
      columns("wholeNumbers", Infinity),
    ),
    fold("Rows to leave out", toggle("skipBroken"), toggle("firstWins")),
    fold(
      "Source, one counter, corrections",
      text("source", {}),
      list("counter", "All that take these events", () =>
        asThemselves(feedable().map(({ name }) => name)),
      ),
      toggle("amend"),
    ),
  ];
  const element = h(
    "section",
    { class: "card stack load-choices", "aria-label": "How to read it" },
    h("h2", {}, "How to read it"),
    sheet,
    text("type", { list: known.id, placeholder: "Each row's own type or key" }, [suggested, known]),
    columns("timeField", 7, ownTime),
    zone(),
    columns("idField", Infinity),
    folds.map(({ element }) => element),
  );

  /** @type {Api.FileMention[] | undefined} */
  let marked;

  function markRemedies() {
    const remedies =
      !load.checking && load.outcome?.kind === "refused" ? load.outcome.remedies : undefined;
    if (remedies === marked) return;
    marked = remedies;
    for (const [option, { control, error }] of fields) {
      const settles = remedies?.some((remedy) => remedy.option === option);
      control.ariaInvalid = settles ? "true" : null;
      error.textContent = settles ? "This can settle the problem." : "";
      if (settles) control.closest("details")?.setAttribute("open", "");
    }
  }

  function update() {
    for (const each of updates) each();
    sheet.hidden = (load.reading?.sheets.length ?? 0) < 2 && !load.choices.sheet;
    fill(suggested, typeChips());
    fill(known, options(asThemselves(countedTypes(load.counters))));
    for (const { element, inForce } of folds) {
      const set = [...fields].filter(
        ([option, { control }]) => element.contains(control) && String(load.choices[option] || ""),
      );
      fill(inForce, set.length > 0 && h("span", "badge active", `${set.length} set`));
    }
    markRemedies();
  }

  /** Shows an option's control, and gives it the focus. @param {Api.FileOption} option @param {boolean} scroll */
  function point(option, scroll) {
    const parts = fields.get(option);
    if (!parts) return;
    parts.element.hidden = false;
    parts.control.closest("details")?.setAttribute("open", "");
    parts.control.focus({ preventScroll: true, ...{ focusVisible: true } });
    if (scroll) parts.element.scrollIntoView({ block: "nearest" });
  }

  return { element, update, point };
}

/** Rare options. The fold tells how many of them are set. @param {string} title @param {HTMLElement[]} controls */
function fold(title, ...controls) {
  const inForce = h("span");
  const summary = h("summary", {}, `${title} `, inForce);
  return { element: h("details", {}, summary, h("div", "stack", controls)), inForce };
}
