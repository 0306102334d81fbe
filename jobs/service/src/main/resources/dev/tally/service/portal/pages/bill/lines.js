/** Reads a key's lines, and tells which of them were taken back. */
import { get } from "../service/api.js";

const LINES_PER_REQUEST = 1000;

/** @param {Api.Line} line */
const identityOf = ({ source, id }) => JSON.stringify([source, id]);

/** Tells the lines of one event apart. @param {Api.Line} line */
const entryOf = ({ time, kind, value }) => `${time} ${kind} ${value}`;

/** @param {Api.Line} a @param {Api.Line} b */
export const isSameEvent = (a, b) => a.id === b.id && a.source === b.source;

/** @param {Api.Value} value */
export const negated = (value) => `-${value}`.replace(/^--|^-(?=0$)/, "");

/** The lines of a range that `wanted` accepts, in their order, until `enough` says so.
 * @param {string} key @param {Api.Answer} range @param {(line: Api.Line) => boolean} wanted
 * @param {AbortSignal} signal @param {(kept: Api.Line[], read: number) => boolean} enough
 */
export async function readLines(key, { fromTime, toTime }, wanted, signal, enough = () => false) {
  /** @type {Api.Line[]} */
  const lines = [];
  let [after, read] = ["", 0];
  do {
    const params = { key, fromTime, toTime, limit: LINES_PER_REQUEST, after };
    /** @type {Api.Lines} */
    const answer = await get("v1/lines", params, signal);
    lines.push(...answer.lines.filter(wanted));
    read += answer.lines.length;
    after = answer.next ?? "";
  } while (after && !enough(lines, read));
  return { lines, more: Boolean(after) };
}

/** Node.js 20, which runs the unit tests, has no `Map.groupBy`. @param {Api.Line[]} lines @param {(line: Api.Line) => string} nameOf */
function groupsOf(lines, nameOf) {
  /** @type {Map<string, Api.Line[]>} */
  const groups = new Map();
  for (const line of lines) {
    const name = nameOf(line);
    if (!groups.get(name)?.push(line)) groups.set(name, [line]);
  }
  return groups;
}

/**
 * The lines that a later one takes back, each with how. A void has the opposite value and the same
 * own time, also when it was carried. Of several that are alike, the earliest went first.
 * @param {Api.Line[]} lines
 */
export function takenBack(lines) {
  /** @param {Api.Line} line @param {Api.Value | string} value */
  const entry = (line, value) => `${identityOf(line)} ${line.eventTime ?? line.time} ${value}`;
  const added = groupsOf(
    lines.filter(({ kind }) => kind !== "void"),
    (line) => entry(line, line.value),
  );
  const gone = new Set(
    lines
      .filter(({ kind }) => kind === "void")
      .flatMap((line) => added.get(entry(line, negated(line.value)))?.shift() ?? []),
  );
  const replaced = new Set(
    lines.filter((line) => line.kind === "amend" && !gone.has(line)).map(identityOf),
  );
  return new Map(
    [...gone].map((line) => [line, replaced.has(identityOf(line)) ? "amended" : "voided"]),
  );
}

/** Those that still count. @param {Api.Line[]} lines */
export function standing(lines) {
  const gone = takenBack(lines);
  return lines.filter((line) => line.kind !== "void" && !gone.has(line));
}

/** Whether two reads gave the same line. @param {Api.Line} a @param {Api.Line} b */
export const isSameLine = (a, b) => entryOf(a) === entryOf(b);

/** The lines of `after` that `before` lacks. @param {Api.Line[]} before @param {Api.Line[]} after */
export function newLines(before, after) {
  const known = groupsOf(before, entryOf);
  return after.filter((line) => !known.get(entryOf(line))?.pop());
}
