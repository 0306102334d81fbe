/** One file's way from its check to its send. It outlives the page, and fires `change` at each step. */
import { Problem, refused } from "../service/api.js";
import { localZone, now } from "../words/times.js";
import { changed, firstChoices, parametersOf } from "./choices.js";
import { fingerprint, reached } from "./reach.js";
import { sentFiles } from "./sent-files.js";
import { areEvents, typeFromName } from "./suggestions.js";
import { LOST, STOPPED } from "./wording.js";

/** @import { Choices } from "./choices.js" */
/** @import { Progress, recall, transfer } from "./transfer.js" */

/**
 * `lost` is an answer that ended without an outcome.
 * @typedef {Api.FileSent | Api.FileFailed | {kind: "lost", message: string}} Ending
 * @typedef {{transfer: typeof transfer, recall: typeof recall}} Service
 */

/**
 * @typedef {object} Send
 * @property {Api.FileChecked} checked
 * @property {string} once an id that the service takes only once: a browser repeats a request whose connection was reset
 * @property {number} began
 * @property {number[]} counterIds of those that existed as it began
 * @property {Progress} progress
 * @property {ReturnType<typeof recall> | null} recalled once the user has stopped it
 * @property {Ending | null} ending
 */

const TYPING_MILLIS = 250;

/** @type {Progress} */
const START = { phase: "uploading", done: 0, total: 0, sent: 0, sentToLine: 0 };

/** A 409 or a proxy's 5xx may come after the service has taken the file. @param {unknown} error */
const tookNothing = (error) =>
  refused(error, 400, 403, 404, 405, 413) ||
  (refused(error, 503) && error.code !== "") ||
  (refused(error, 0) && error.code !== "lost");

/** Only then can no other copy of the service have the file either. @param {Progress} progress */
const isUnfinished = ({ phase, done, total }) => phase === "uploading" && done < total;

/** A fault of the service's own may leave it unable to say where it stopped. @param {Api.FileFailed} failed */
const lacksAccount = ({ phase, unsentFromLine }) => phase === "sending" && unsentFromLine === null;

const stoppedInTime = () => new Problem(0, "stopped", `${STOPPED} It had sent nothing yet.`);

export class FileLoad extends EventTarget {
  /** Of the latest check that ended. It is out of date while `checking`. @type {Api.FileChecked | Api.FileRefused | null} */
  outcome = null;
  /** @type {Progress | null} */
  checking = null;
  /** Why the latest check did not end, or a send took nothing. @type {unknown} */
  error = null;
  /** Whether a send has been tried since the latest check. */
  triedToSend = false;
  /** The latest that had columns or sheets, for the controls. @type {Api.FileReading | null} */
  reading = null;
  /** @type {Send | null} */
  send = null;
  assumedZone = localZone();

  #service;
  #work = new AbortController();
  #typeIsGuess;
  /** As they were when the latest check began. @type {Api.Counter[]} */
  #checkedCounters = [];

  /** @param {File} file @param {Api.Counter[]} counters @param {Service} service @param {Choices} [choices] */
  constructor(file, counters, service, choices) {
    super();
    this.file = file;
    this.counters = counters;
    this.choices = choices ?? firstChoices(typeFromName(file.name, counters));
    this.#service = service;
    this.#typeIsGuess = !choices;
  }

  /** The check of the present choices and counters, if it passed. */
  get checked() {
    return !this.checking && !this.error && this.outcome?.kind === "checked" ? this.outcome : null;
  }

  get isSending() {
    return this.send !== null && this.send.ending === null;
  }

  reached(counters = this.counters) {
    return reached(counters, this.choices, this.outcome?.kind === "checked" ? this.outcome : null);
  }

  /** @param {Partial<Choices>} changes */
  choose(changes) {
    if (this.send) return;
    const before = this.#parameters();
    this.choices = changed(this.choices, changes);
    this.#typeIsGuess &&= !("type" in changes);
    if (JSON.stringify(before) === JSON.stringify(this.#parameters())) this.#tell();
    else this.check(TYPING_MILLIS);
  }

  /** Checks again if a counter that the file reaches has changed. @param {Api.Counter[]} counters */
  meet(counters) {
    this.counters = counters;
    const same = fingerprint(this.reached()) === fingerprint(this.reached(this.#checkedCounters));
    if (same || this.send) this.#tell();
    else this.check();
  }

  /** Also leaves a send that has ended. */
  async check(delayMillis = 0) {
    if (this.isSending) return;
    const signal = this.#restart();
    this.send = null;
    this.error = null;
    this.triedToSend = false;
    this.#checkedCounters = this.counters;
    /** @param {Progress} progress */
    const advance = (progress) => {
      if (signal.aborted) return;
      this.checking = progress;
      this.#tell();
    };
    advance(START);
    if (delayMillis) await new Promise((resolve) => setTimeout(resolve, delayMillis));
    try {
      const parameters = { ...this.#parameters(), mode: "check" };
      const outcome = await this.#service.transfer(this.file, parameters, advance, signal);
      if (signal.aborted) return;
      if (outcome.kind === "failed") throw new Problem(0, "failed", outcome.message);
      if (outcome.kind !== "sent") this.#take(outcome);
    } catch (error) {
      if (signal.aborted) return;
      this.outcome = null;
      this.error = error;
    }
    this.checking = null;
    if (this.#typeIsGuess && areEvents(this.reading?.columns ?? [], this.counters))
      this.choose({ type: "" });
    else this.meet(this.counters);
  }

  /** Does nothing unless `shown` is still the present check, and was not sent. @param {Api.FileChecked} shown */
  async start(shown) {
    if (this.send || shown !== this.checked) return;
    const signal = this.#restart();
    const counterIds = this.counters.map(({ id }) => id);
    const once = crypto.getRandomValues(new Uint32Array(4)).join("-");
    /** @type {Send} */
    const send = {
      checked: shown,
      once,
      began: now(),
      counterIds,
      progress: START,
      recalled: null,
      ending: null,
    };
    /** @param {Progress} progress */
    const advance = (progress) => {
      send.progress = progress;
      this.#tell();
    };
    this.send = send;
    this.triedToSend = true;
    sentFiles.add(this.file, once, send.began);
    this.#tell();
    try {
      const parameters = { ...this.#parameters(), mode: "send", once };
      const outcome = await this.#service.transfer(this.file, parameters, advance, signal);
      if (outcome.kind === "refused" || outcome.kind === "checked") this.#take(outcome);
      else if (outcome.kind === "failed" && lacksAccount(outcome))
        send.ending = { kind: "lost", message: outcome.message };
      else if (outcome.kind === "sent" || outcome.sent > 0 || outcome.inDoubt)
        send.ending = outcome;
      else this.error = send.recalled ? stoppedInTime() : new Problem(0, "failed", outcome.message);
    } catch (error) {
      if (tookNothing(error)) this.error = error;
      else if ((await send.recalled) === "unbegun" && isUnfinished(send.progress))
        this.error = stoppedInTime();
      else send.ending = { kind: "lost", message: signal.aborted ? STOPPED : LOST };
    }
    if (!send.ending) {
      this.send = null;
      sentFiles.remove(once);
    }
    this.#tell();
  }

  /** Ends the check or the send under way. */
  async stop() {
    const [send, work] = [this.send, this.#work];
    if (!send || send.ending || send.progress.phase === "counting") return work.abort();
    // Closing the connection would leave a batch in doubt, so it is the last resort.
    if (send.recalled) return send.progress.phase === "waiting" ? work.abort() : undefined;
    send.recalled = this.#service.recall(send.once);
    this.#tell();
    if ((await send.recalled) !== "stopping") work.abort();
  }

  #parameters() {
    return parametersOf(this.choices, this.assumedZone);
  }

  #restart() {
    this.#work.abort();
    this.#work = new AbortController();
    return this.#work.signal;
  }

  /** @param {Api.FileChecked | Api.FileRefused} outcome */
  #take(outcome) {
    this.outcome = outcome;
    const { columns, sheets } = outcome.reading;
    if (columns.length > 0 || sheets.length > 0) this.reading = outcome.reading;
  }

  #tell() {
    this.dispatchEvent(new Event("change"));
  }
}
