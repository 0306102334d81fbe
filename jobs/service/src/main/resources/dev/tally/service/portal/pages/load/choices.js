/** How the user wants a file read, and the words for each option. */

/**
 * An empty one is left to the reader. So is `zone`, for which `assumedZone` then stands in.
 * @typedef {Record<ColumnsOption, string[]> & Record<SwitchOption, boolean> & Record<TextOption, string>} Choices
 * @typedef {"timeField" | "idField" | "zoneField" | "wholeNumbers"} ColumnsOption
 * @typedef {"firstWins" | "amend" | "skipBroken"} SwitchOption
 * @typedef {Exclude<Api.FileOption, ColumnsOption | SwitchOption>} TextOption
 */

/** @type {Record<Api.FileOption, string>} */
export const LABELS = {
  type: "Event type",
  sheet: "Sheet",
  timeField: "Time column",
  zone: "Time zone",
  idField: "Id column",
  dateOrder: "Date order",
  decimalMark: "Decimal mark",
  encoding: "Text encoding",
  zoneField: "Zone column",
  wholeNumbers: "Whole-number columns",
  source: "Source",
  counter: "Only one counter",
  skipBroken: "Skip broken rows",
  firstWins: "Keep the first row of each id",
  amend: "Replace earlier events",
};

export const DATE_ORDERS = new Map([
  ["dmy", "Day first"],
  ["mdy", "Month first"],
  ["ymd", "Year first"],
]);

export const DECIMAL_MARKS = new Map([
  ["point", "Decimal point"],
  ["comma", "Decimal comma"],
]);

export const ENCODINGS = new Map([
  ["utf-8", "UTF-8"],
  ["windows-1252", "Western (Windows-1252)"],
  ["iso-8859-15", "Western (ISO 8859-15)"],
  ["x-macroman", "Western (Mac)"],
  ["ibm850", "Western (DOS)"],
  ["windows-1250", "Central European (Windows-1250)"],
  ["iso-8859-2", "Central European (ISO 8859-2)"],
  ["windows-1251", "Cyrillic (Windows-1251)"],
  ["koi8-r", "Cyrillic (KOI8-R)"],
  ["windows-1253", "Greek (Windows-1253)"],
  ["windows-1254", "Turkish (Windows-1254)"],
  ["windows-1255", "Hebrew (Windows-1255)"],
  ["windows-1256", "Arabic (Windows-1256)"],
  ["windows-1257", "Baltic (Windows-1257)"],
  ["windows-1258", "Vietnamese (Windows-1258)"],
  ["x-windows-874", "Thai (Windows-874)"],
  ["windows-31j", "Japanese (Shift JIS)"],
  ["euc-jp", "Japanese (EUC-JP)"],
  ["gb18030", "Simplified Chinese (GB 18030)"],
  ["big5", "Traditional Chinese (Big5)"],
  ["x-windows-949", "Korean (Windows-949)"],
  ["utf-16le", "UTF-16 LE"],
  ["utf-16be", "UTF-16 BE"],
  ["utf-32le", "UTF-32 LE"],
  ["utf-32be", "UTF-32 BE"],
]);

/** @returns {Pick<Choices, ColumnsOption>} */
const noColumns = () => ({ timeField: [], idField: [], zoneField: [], wholeNumbers: [] });

/** @param {string} type @returns {Choices} */
export function firstChoices(type) {
  const texts = { sheet: "", zone: "", dateOrder: "", decimalMark: "", encoding: "", source: "" };
  const switches = { skipBroken: false, firstWins: false, amend: false };
  return { type, counter: "", ...texts, ...switches, ...noColumns() };
}

/**
 * Without the choices that a change makes meaningless.
 * @param {Choices} choices @param {Partial<Choices>} changes @returns {Choices}
 */
export function changed(choices, changes) {
  const next = { ...choices, ...changes };
  if (next.type !== choices.type) next.counter = "";
  return choices.sheet && next.sheet !== choices.sheet ? { ...next, ...noColumns() } : next;
}

/** @param {Choices} choices @param {string} assumedZone @returns {Record<string, string>} */
export function parametersOf(choices, assumedZone) {
  // Only what is typed is trimmed: a sheet's name may well end in a space.
  const typed = { type: choices.type.trim(), source: choices.source.trim() };
  const given = Object.entries({ ...choices, ...typed, zone: choices.zone || assumedZone })
    .map(([option, value]) => [option, String(value || "")])
    .filter(([, value]) => value);
  return Object.fromEntries(given);
}

/**
 * What to change to follow the reader's advice. Null if the user has yet to pick a value.
 * @param {Api.FileMention} mention @param {Choices} choices @param {string[]} columns
 * @returns {Partial<Choices> | null}
 */
export function following({ option, value }, choices, columns) {
  const present = choices[option];
  if (typeof present === "boolean") return { [option]: true };
  if (value === undefined) return null;
  if (typeof present === "string") return { [option]: value };
  // The reader takes a name in any case, and the pickers list the file's own spelling.
  const names = (columns.includes(value) ? [value] : value.split(",")).map(
    (name) =>
      columns.find((column) => column === name) ??
      columns.find((column) => column.toLowerCase() === name.toLowerCase()) ??
      name,
  );
  return { [option]: option === "wholeNumbers" ? [...new Set([...present, ...names])] : names };
}

/** @param {Api.FileMention} mention */
export function mentionInWords({ option, value }) {
  if (value === undefined) return LABELS[option];
  if (option === "dateOrder") return DATE_ORDERS.get(value) ?? value;
  if (option === "decimalMark") return DECIMAL_MARKS.get(value) ?? value;
  return `${LABELS[option]}: ${(option === "encoding" && ENCODINGS.get(value)) || value}`;
}
