/**
 * `POST /portal/files?<FileParameters>`, with a file's bytes as the body. It is private to the pages, and needs
 * the role of `POST /v1/events`. The service keeps nothing between requests.
 *
 * A request that is not taken gets an ordinary problem: 400 (an unknown parameter, no name or mode, a body that
 * stalled), 401, 403, 409 (see `once`), 413 (over `FileLimits.maxFileBytes`) or 503 (too many loads, or no room on the disk).
 * It has sent nothing.
 * Any other gets 200 and JSON Lines, once the whole body has arrived: `FileProgress`
 * at least every few seconds, and then exactly one `FileOutcome`. Closing the connection stops the work.
 * If the answer to a send ends without an outcome, at least the last progress's `sent` events were sent, and more may be.
 *
 * `DELETE /portal/files?once=…` stops a load at its next row, and gets 204. The load ends with a `FileFailed` that
 * leaves nothing in doubt, or as usual if no row was left. While it is `waiting` or `counting`, close the connection
 * instead. A 404 means that it has ended. 200 with `{"begun": false}` means that it has not begun in the copy of the
 * service that answers, and never will. Behind a load balancer another copy may have it, so that proves that nothing
 * was sent only if the page broke off the upload before its last byte.
 */
declare namespace Api {
  /** Part of the answer to `GET /portal/settings`. */
  interface FileLimits {
    maxFileBytes: number;
  }

  /** The options of `tally send`. An empty one counts as absent. */
  interface FileOptions {
    type?: string;
    /** One column, or several with commas: `date,time`. So are `idField` and `wholeNumbers`. */
    timeField?: string;
    idField?: string;
    firstWins?: boolean;
    source?: string;
    /** UTC by default. */
    zone?: string;
    zoneField?: string;
    wholeNumbers?: string;
    sheet?: string;
    counter?: string;
    amend?: boolean;
    dateOrder?: FileDateOrder;
    decimalMark?: "point" | "comma";
    encoding?: string;
    skipBroken?: boolean;
  }

  type FileOption = keyof FileOptions;
  type FileDateOrder = "dmy" | "mdy" | "ymd";

  interface FileParameters extends FileOptions {
    /** What messages call the file. Up to 255 characters. */
    name: string;
    mode: "check" | "send";
    /** Up to 100 random characters. A browser may repeat a request by itself: a second one with these gets a 409. */
    once?: string;
  }

  /**
   * Where the command line says `--date-order dmy`. `value` is one that the option can take as it is.
   * `example` only shows the form, as in `line,OTHER`.
   */
  interface FileMention {
    option: FileOption;
    value?: string;
    example?: string;
  }

  /**
   * Sentences in pieces, to be joined with nothing between. A string is shown as it is, may hold line ends, and
   * holds no flag but as part of a user's text. A mention reads as a noun: "Pick one with ▢.", "▢ names another."
   */
  type FileText = (string | FileMention)[];

  type FileLine = FileProgress | FileOutcome;
  type FileOutcome = FileChecked | FileSent | FileRefused | FileFailed;

  /**
   * A check goes through `waiting`, `checking` and `trying`; a send through `waiting`, `checking`, `sending` and
   * `counting`. A short phase may get no line. Only `checking` goes back: it reads the file up to a few times.
   *
   * | Phase | `done` of `total` |
   * |---|---|
   * | `waiting`, for other loads | 0 of 0 |
   * | `checking` | Thousandths of reading number `pass` |
   * | `trying`, `sending` | Events |
   * | `counting` | Events, roughly: the job's backlog includes those of others |
   */
  interface FileProgress {
    kind: "progress";
    phase: "waiting" | "checking" | "trying" | "sending" | "counting";
    done: number;
    total: number;
    /** From 1, in `checking`. */
    pass?: number;
    /** The events that Kafka has acknowledged. Always 0 in a check. */
    sent: number;
    /** The line of the last of them, or 0. */
    sentToLine: number;
  }

  /** How the file was read, as far as the reading got. */
  interface FileReading {
    format: "table" | "json" | "jsonLines" | "workbook" | null;
    gzip: boolean;
    /** Such as `UTF-8` or `windows-1252`. Null for a workbook. */
    encoding: string | null;
    /** Of a `table`: the character itself, such as a tab. */
    delimiter: string | null;
    /** Of a table or a sheet. */
    headerLine: number | null;
    /** All of a workbook's, in its order. */
    sheets: { name: string; hidden: boolean; hasRows: boolean }[];
    /** The one that was read. */
    sheet: string | null;
    /** In the file's order, up to 200. In JSON, the members of the first rows, and nested ones as `a.b`. */
    columns: FileColumn[];
    moreColumns: boolean;
    /** Null in a refusal. */
    time: FileTimes | null;
  }

  interface FileColumn {
    /** As the file spells it, and as options take it. */
    name: string;
    /**
     * `time`, `zone` and `id` if the events' own come from it. Otherwise as counters read it, or, if none does,
     * `number` where all of its sampled values are sent as numbers. Null in a refusal.
     */
    readAs: "time" | "zone" | "id" | "number" | "boolean" | "text" | null;
    /** The fields that it stands for, as counters spell them. Paused counters are left out. */
    fields: { field: string; counters: string[] }[];
    /**
     * From the first five rows that give an event, so the same rows in every column. In a refusal, from the first
     * five rows, with `sent` null. An empty or absent value is null. A long one is cut at 200 characters, with `…`.
     * For a `time` column `sent` is the event's time in RFC 3339, and for an `id` column its id.
     */
    samples: { line: number; cell: string | null; sent: string | null }[];
  }

  interface FileTimes {
    /** Those that gave the time. Empty if the events count as of now. */
    columns: string[];
    /** For times without an offset, and without a zone in `zoneColumn`. */
    zone: string;
    zoneColumn: string | null;
    /** Null if no date needed one. */
    dateOrder: FileDateOrder | null;
    /** Unix seconds, of all events. Null if none has a time. */
    earliest: number | null;
    latest: number | null;
    /** The events that have no time, and count as of now. */
    untimed: number;
    /** The events whose time was read in `zone`. */
    inZone: number;
  }

  /** As in `tally send --json`. */
  interface FileSummary {
    /** Broken rows, left out by `skipBroken`. */
    skipped: number;
    /** Rows that are the same as an earlier one with their id. They are sent, and do not count again. */
    repeats: number;
    /** Rows that differ from the first with their id, left out by `firstWins`. */
    dropped: number;
    /** Events that some counter rejects. */
    rejected: number;
    /** By code and counter, with the line and the message of the first. */
    reasons: {
      code: string;
      counter: string | null;
      file: string;
      line: number;
      message: string;
      events: number;
    }[];
    /** Types that no counter wants, or that `counter` does not. A counter that backfills will count them. */
    unmatched: { type: string; events: number }[];
  }

  /** What one counter would take. It does not know the ids of earlier sends, so those rows show as counted. */
  interface FileForecast {
    name: string;
    /** It would take none. */
    paused: boolean;
    counted: number;
    filtered: number;
    repeated: number;
    rejected: number;
    corrections: number;
    /** Only for a count or a sum: what it would add over all keys, and what the amends add. */
    total?: Value;
    amendedTotal?: Value;
  }

  /** Ends a check of a file that can be sent. */
  interface FileChecked extends FileSummary {
    kind: "checked";
    reading: FileReading;
    notes: FileText[];
    /** How many would be sent. */
    events: number;
    /** Those without an id, which would count again if sent again. */
    unidentified: number;
    counters: FileForecast[];
    /** JSON texts: the first five, each cut at 1,000 characters with `…`. */
    firstEvents: string[];
    /** Whole JSON texts, drawn from all over the file and in its order: up to 500, and 256 KiB. Without repeats. */
    sample: string[];
  }

  /** Ends a send whose events are all counted. */
  interface FileSent extends FileSummary {
    kind: "sent";
    notes: FileText[];
    sent: number;
    /** Why more may have been rejected as `closed` or `unknown_event` than `rejected` says, or null. */
    rejectsInDoubt: string | null;
  }

  /** The file cannot be sent as it is with these options. Nothing was sent. */
  interface FileRefused {
    kind: "refused";
    message: FileText;
    /** The mentions in `message`, each once: what may settle it. Empty if only another file can. */
    remedies: FileMention[];
    reading: FileReading;
    notes: FileText[];
  }

  /** The service could not go on. In a check, nothing was sent. */
  interface FileFailed {
    kind: "failed";
    /** `counting` means that all was sent, and must not be sent again. */
    phase: FileProgress["phase"];
    /** The cause alone. The page words what was sent. */
    message: string;
    /** The events that were sent for certain: those before `unsentFromLine`, or all if that is null in `counting`. */
    sent: number;
    /** Where sending stopped. Null outside `sending`, and in it if that is not known: then all beyond `sent` is in doubt. */
    unsentFromLine: number | null;
    /** The events from `unsentFromLine` to `toLine` may count or not. Those after them were not sent. */
    inDoubt: { events: number; toLine: number } | null;
    /** In `counting`: the summary without the rejects that only the job can find. */
    summary: FileSummary | null;
  }
}
