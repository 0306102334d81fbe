/** Guesses from a file's name and first cells. The user sees each before anything is sent. */

const MOST = 4;
const DATE = /\b\d{1,4}([-./])\d{1,2}\1\d{2,4}|\p{L}{3}.*\b(19|20)\d\d\b.*\d:\d\d/u;
const TIME_NAME = /time|date|datum|zeit|fecha|(^|[\W_])(ts|day|when|at)$/i;
const ID_NAME = /(^|[\W_])(id|uuid|guid|ref|reference|no|nr|number)\.?$/i;
const CAMEL_ID_NAME = /[a-z](Id|ID|No|Nr|Number)$/;

/** @param {string} text */
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

/** As the reader matches a column with a field. @param {string} name */
const folded = (name) => wordsOf(name).join("");

/** @param {Api.FileColumn} column */
const cellsOf = ({ samples }) => samples.flatMap(({ cell }) => cell ?? []);

/** @param {Api.Counter[]} counters */
export const countedTypes = (counters) =>
  [...new Set(counters.flatMap(({ eventType }) => eventType ?? []))].sort();

/**
 * The name without its dates and numbers, so that next month's file has the same type. A counted
 * type wins if it is that, or its singular.
 * @param {string} fileName @param {Api.Counter[]} counters
 */
export function typeFromName(fileName, counters) {
  const stem = fileName.normalize().replace(/(\.[a-z]\w{1,5})?(\.gz)?$/i, "");
  const plain = wordsOf(stem).filter((word) => !/^(\d+[kmt]?\d*|[qvw]\d+|copy)$/.test(word));
  const own = plain.join("_").slice(0, 60);
  const spellings = [folded(stem), folded(own), folded(own).replace(/s$/, "")].filter(Boolean);
  const types = countedTypes(counters);
  const [counted] = spellings.flatMap((each) => types.filter((type) => folded(type) === each));
  return counted ?? (own || "event");
}

/** Those with a counter that finds all its fields. @param {Api.FileColumn[]} columns @param {Api.Counter[]} counters */
export function fittingTypes(columns, counters) {
  const names = new Set(columns.map(({ name }) => folded(name.replace(/^data\./, ""))));
  const fitting = counters.filter(({ template, valueField }) => {
    const fields = [
      ...(template.match(/(?<=\{)[^}]+/g) ?? []),
      ...(valueField ? [valueField] : []),
    ];
    return fields.length > 0 && fields.every((field) => names.has(folded(field)));
  });
  return countedTypes(fitting).slice(0, MOST);
}

/** @param {Api.FileColumn[]} columns */
export const mayNameTypes = (columns) => columns.some(({ name }) => /^(type|key)$/i.test(name));

/**
 * Whether the rows are events as they stand. A column that only happens to be called `type` is data.
 * @param {Api.FileColumn[]} columns @param {Api.Counter[]} counters
 */
export function areEvents(columns, counters) {
  /** @param {string} wanted */
  const cells = (wanted) =>
    columns.filter(({ name }) => name.toLowerCase() === wanted).flatMap(cellsOf);
  const direct = counters.filter(({ eventType }) => !eventType);
  /** @param {string} key */
  const head = (key) => key.split(":")[0];
  return (
    cells("specversion").length > 0 ||
    cells("type").some((type) => countedTypes(counters).includes(type)) ||
    cells("key").some((key) => direct.some(({ template }) => head(template) === head(key)))
  );
}

/** @param {Api.FileColumn[]} columns */
export function likelyTimes(columns) {
  const likely = columns.filter((column) => {
    const cells = cellsOf(column);
    const spelling = TIME_NAME.test(column.name) ? /\d{4}|\d[-./]\d+[-./]\d/ : DATE;
    return cells.length > 0 && cells.every((cell) => spelling.test(cell));
  });
  return likely.slice(0, MOST).map(({ name }) => name);
}

/** A column that names a customer or the like is passed over if its first cells repeat. @param {Api.FileColumn[]} columns */
export function likelyIds(columns) {
  const likely = columns.filter(
    (column) =>
      (ID_NAME.test(column.name) || CAMEL_ID_NAME.test(column.name)) &&
      column.samples.length > 0 &&
      new Set(cellsOf(column)).size === column.samples.length,
  );
  return likely.slice(0, MOST).map(({ name }) => name);
}

/** For a new counter. Of the rows' own types, one that nothing counts yet. @param {string} chosen @param {Api.FileChecked} checked */
export function typeToCount(chosen, { unmatched, sample }) {
  const own = () => sample.map((event) => JSON.parse(event).type).find(Boolean);
  return chosen.trim() || unmatched[0]?.type || String(own() ?? "");
}
