/** A file, its check and its send in sentences. */
import { grouped, plural } from "../words/numbers.js";
import { DAY, localText, wallClock } from "../words/times.js";

/** @import { Ending, Send } from "./file-load.js" */
/** @import { Progress } from "./transfer.js" */

export const STOPPED = "You stopped it.";
export const LOST = "The connection to Tally broke off.";
export const TOOK_NOTHING = "This send took no events";
export const UNKNOWN_IDS =
  "A replacement counts on top if the counter does not know its id and source, or has forgotten them, by default after 35 days.";

const SAFE_AGAIN =
  "Every event has an id, so you can send the file again with the same options. Counters drop the ids that they remember, by default for a day.";

const FORMATS = { table: "Table", json: "JSON", jsonLines: "JSON Lines", workbook: "Workbook" };
const DELIMITERS = new Map([
  [",", "commas"],
  [";", "semicolons"],
  ["\t", "tabs"],
  ["|", "bars"],
]);

/** @param {number} bytes */
export function sizeInWords(bytes) {
  const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
  const size = Number((bytes / 1024 ** power).toFixed(1));
  return power ? `${grouped(size)} ${" KMG"[power]}iB` : plural(bytes, "byte");
}

/** @param {Api.FileReading} reading */
export function formatInWords({ format, delimiter, gzip, encoding, sheet, headerLine }) {
  const parting = delimiter ? ` with ${DELIMITERS.get(delimiter) ?? delimiter}` : "";
  return [
    format && FORMATS[format] + parting,
    gzip && "gzipped",
    encoding,
    sheet !== null && `sheet “${sheet}”`,
    Number(headerLine) > 1 && `header on line ${headerLine}`,
  ].filter((part) => typeof part === "string");
}

/**
 * Why these cannot even be checked, or empty.
 * @param {Pick<File, "name" | "size">[]} files @param {boolean} hasFolder @param {number} maxBytes
 */
export function objectionTo(files, hasFolder, maxBytes) {
  const [file] = files;
  if (hasFolder) return "That is a folder. Open it, and choose one file in it.";
  if (!file) return "That is not a file. Save it as one first.";
  if (files.length > 1)
    return `Those are ${files.length} files. Load one at a time, so that you see how each is read.`;
  if (file.size === 0) return `“${file.name}” is empty. Export it again, and choose it then.`;
  return file.size > maxBytes
    ? `“${file.name}” has ${sizeInWords(file.size)}, which is over the limit of ${sizeInWords(maxBytes)}. Split it, or pack it with gzip.`
    : "";
}

/**
 * The reader words its advice for flags that are typed, and starts it with the file's name.
 * @param {Api.FileText} text @param {string} fileName @returns {Api.FileText}
 */
export function forThePage(text, fileName) {
  const lead = `${fileName}: `;
  return text.map((part, i) => {
    if (typeof part !== "string") return part;
    const own = i === 0 && part.startsWith(lead) ? part.slice(lead.length) : part;
    const next = text[i + 1];
    return own
      .replace(/^( *)line (?=\d+:)/gm, "$1Line ")
      .replace(/\bgive (?=$|one of them\.$)/, "choose ")
      .replace(/\bGive (?=$|one of them\.$)/, "Choose ")
      .replace(/,? as in $/, (asIn) =>
        typeof next === "object" && !next.value ? " under " : asIn,
      );
  });
}

/** @param {Progress} progress */
export function progressInWords({ phase, done, total, pass = 1 }) {
  const events = `${grouped(done)} of ${plural(total, "event")}`;
  return {
    uploading: total ? `Uploading: ${sizeInWords(done)} of ${sizeInWords(total)}` : "Uploading",
    waiting: "Waiting for other files that Tally is reading",
    checking: pass > 1 ? `Checking every row, pass ${pass}` : "Checking every row",
    trying: `Trying the counters: ${events}`,
    sending: `Sending: ${events}`,
    counting: "All is sent. Waiting for it to be counted",
  }[phase];
}

/** What becomes of the rows that do not simply count. @param {Api.FileSummary} summary @param {boolean} sent @param {string} counter the only one that is fed, or empty */
export function rowsInWords({ skipped, repeats, dropped, unmatched }, sent, counter) {
  /** @param {number} count */
  const leftOut = (count) => `${sent ? (count === 1 ? "was" : "were") : "would be"} left out`;
  const unwanted = counter
    ? `The counter ${counter} ${sent ? "did" : "does"} not take`
    : `No counter ${sent ? "took" : "takes"}`;
  return [
    skipped > 0 && `${plural(skipped, "broken row")} ${leftOut(skipped)}.`,
    repeats > 0 &&
      (repeats === 1
        ? "1 event repeats an earlier row, and does not count again."
        : `${grouped(repeats)} events repeat an earlier row, and do not count again.`),
    dropped > 0 &&
      `${plural(dropped, "row")} ${leftOut(dropped)} for differing from the first with the same id.`,
    ...unmatched.map(
      ({ type, events }) => `${unwanted} the type “${type}” (${plural(events, "event")}).`,
    ),
  ].filter((line) => line !== false);
}

/** What one counter would get. @param {Api.FileForecast} forecast */
export function gainInWords({ paused, counted, total, corrections, amendedTotal }) {
  if (paused) return "is paused, and would take none.";
  const adds = total === undefined ? "" : `, and add ${grouped(total)}`;
  const amends = amendedTotal === undefined ? "" : ` They add ${grouped(amendedTotal)}.`;
  const counts = `would count ${plural(counted, "event")}${adds}.`;
  if (corrections === 0) return counts;
  const corrects = `take ${plural(corrections, "correction")}.${amends} What they take back is known only afterwards.`;
  return counted > 0 ? `${counts} It would also ${corrects}` : `would ${corrects}`;
}

/**
 * A check that fails says nothing of what was sent, since a send may have broken off before it.
 * @param {Pick<import("./file-load.js").FileLoad, "checking" | "outcome" | "error" | "triedToSend">} load
 */
export function checkTitle({ checking, outcome, error, triedToSend }) {
  if (checking) return outcome ? "Checking again…" : "Checking…";
  if (error || !outcome) return triedToSend ? TOOK_NOTHING : "The check did not finish";
  if (outcome.kind === "refused") return "It cannot be sent as it is";
  return outcome.events > 0 ? "What it would add" : "It holds no events";
}

/** Whether every event is sent for certain. @param {Send} send */
export function isAllSent({ checked, progress, ending }) {
  if (ending?.kind === "sent") return true;
  const { phase, sent } = ending?.kind === "failed" ? ending : progress;
  return phase === "counting" || sent >= checked.events;
}

/** @param {Send} send */
export function endingTitle(send) {
  const { ending, checked } = send;
  if (ending?.kind === "sent") return `Sent ${plural(ending.sent, "event")}`;
  return isAllSent(send)
    ? `Sent ${plural(checked.events, "event")}, which may not be counted yet`
    : "The send did not finish";
}

/** What was sent, what is in doubt, and the way on. @param {Send} send @param {Exclude<Ending, Api.FileSent>} ending */
export function breakInWords(send, ending) {
  if (isAllSent(send))
    return ["All events were sent, so do not send them again. They count as Tally catches up."];
  const { events, unidentified } = send.checked;
  const all = plural(events, "event");
  // In JSON one line may hold many events, so only their number tells where a send ended.
  const byLine = send.checked.reading.format !== "json";
  /** @param {string} words */
  const place = (words) => (byLine ? words : "");
  if (ending.kind === "lost") {
    const { sent, sentToLine } = send.progress;
    return [
      sent > 0
        ? `At least the first ${grouped(sent)} of ${all} were sent${place(`, up to line ${sentToLine}`)}. Any of the other ${grouped(events - sent)} may have been sent too.`
        : `Tally had confirmed none of the ${all}, but may have taken some or all of them.`,
      unidentified > 0
        ? "Without ids, sending the file again would count those twice. See in Activity how many arrived: rows are sent in their order."
        : SAFE_AGAIN,
    ];
  }
  const { sent, unsentFromLine: line, inDoubt } = ending;
  const rest = byLine
    ? `the rows before line ${inDoubt ? inDoubt.toLine + 1 : line}, but keep any header`
    : `the rows that gave the first ${plural(sent + (inDoubt?.events ?? 0), "event")}`;
  return [
    `The first ${grouped(sent)} of ${all} were sent${place(`: those before line ${line}`)}.`,
    inDoubt
      ? `The next ${grouped(inDoubt.events)}${place(`, up to line ${inDoubt.toLine},`)} may count or not. The rest were not sent.`
      : "The rest were not sent.",
    unidentified > 0
      ? `Without ids, sending the file again would count those twice. Load a copy without ${rest}.`
      : SAFE_AGAIN,
  ];
}

/** The whole days that hold a send's events, as a counter's address takes them. @param {Send} send @param {number} current */
export function rangeOf({ checked, began }, current) {
  const { time } = checked.reading;
  const times = [time?.earliest, time?.latest, ...(time?.untimed ? [began, current] : [])].filter(
    (each) => typeof each === "number",
  );
  if (!time || times.length === 0) return { range: "all" };
  const { zone } = time;
  const dayAfter = new Date(+wallClock(Math.max(...times), zone) + DAY * 1000);
  return {
    range: "custom",
    from: `${localText(Math.min(...times), zone).slice(0, 10)}T00:00`,
    to: `${dayAfter.toISOString().slice(0, 10)}T00:00`,
    zone,
  };
}
