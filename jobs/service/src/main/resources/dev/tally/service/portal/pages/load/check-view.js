/** A file before its send: the options, and all that the check says. */
import { fill, h } from "../kit/dom.js";
import { failure, figure, notice } from "../kit/widgets.js";
import { refused } from "../service/api.js";
import { grouped, plural } from "../words/numbers.js";
import { moment } from "../words/times.js";
import { following, LABELS, mentionInWords } from "./choices.js";
import { choicesForm } from "./choices-form.js";
import { forecast } from "./forecast.js";
import { action, defineButton, progressBar, rejects, sentences, titledList } from "./parts.js";
import { readingView } from "./reading-view.js";
import { isTaken, risksOf } from "./risks.js";
import { askToSend } from "./send-dialog.js";
import { sentFiles } from "./sent-files.js";
import { checkTitle, rowsInWords } from "./wording.js";

/** @import { FileLoad } from "./file-load.js" */

/**
 * @param {FileLoad} load @param {() => void} chooseFile @param {() => Promise<void>} refreshCounters
 * @param {AbortSignal} signal
 */
export function checkView(load, chooseFile, refreshCounters, signal) {
  const form = choicesForm(load);
  const reading = readingView();
  const progress = progressBar();
  const title = h("h2", { "aria-live": "polite" });
  const problem = h("div");
  const findings = h("div", "stack");
  const verdict = h(
    "section",
    { class: "card stack load-verdict", "aria-label": "The check" },
    h("div", "card-head", title, h("span", "badge", "A check sends nothing")),
    progress.element,
    problem,
    findings,
  );

  /** @param {Api.FileMention} mention */
  function follow(mention) {
    const columns = load.reading?.columns.map(({ name }) => name) ?? [];
    const changes = following(mention, load.choices, columns);
    if (changes) load.choose(changes);
    form.point(mention.option, !changes);
  }

  /** @param {Api.FileText} text */
  const advice = (text) =>
    sentences(text, load.file.name, (mention) =>
      action(mentionInWords(mention), () => follow(mention), "load-mention"),
    );

  /** @param {import("./risks.js").Risk} risk */
  function warning({ title, detail, remedies }) {
    const buttons = remedies.map((mention) => {
      const { option, value } = mention;
      const label =
        value === undefined ? `Choose the ${LABELS[option].toLowerCase()}` : `Use ${value}`;
      return action(label, () => follow(mention));
    });
    const words = h("div", {}, h("strong", {}, title), h("p", {}, detail));
    return notice("warning", words, buttons.length > 0 && h("div", "actions", buttons));
  }

  function send() {
    const { checked } = load;
    if (checked) askToSend(load, checked, refreshCounters, signal);
  }

  /** @param {Api.FileRefused} refusal */
  function refusalOf({ message, remedies, notes }) {
    const mend = remedies.length === 0 && action("Choose the mended file", chooseFile);
    return [notice("bad", advice(message), mend), titledList("Notes", notes.map(advice))];
  }

  /** @param {Api.FileChecked} checked */
  function findingsOf(checked) {
    const { events, notes, counters } = checked;
    const starting = load.reached().filter(({ status }) => status === "pending");
    const taken = isTaken(checked) || starting.length > 0;
    const sendButton = action(`Send ${plural(events, "event")}…`, send, taken ? "primary" : "");
    sendButton.disabled = starting.length > 0 || !load.checked;
    const risks = risksOf(
      checked,
      load.choices.zone,
      sentFiles.lastTime(load.file),
      starting.length > 0,
    );
    return [
      figures(checked),
      ...risks.map(warning),
      counters.length > 0 && forecast(checked, load.counters),
      rejects(checked, "would be"),
      titledList("Notes", [
        ...rowsInWords(checked, false, load.choices.counter),
        ...notes.map(advice),
      ]),
      ...starting.map(stillStarting),
      events > 0 && h("div", "actions", sendButton, defineButton(load, !taken)),
    ];
  }

  /** @param {unknown} error */
  function errorOf(error) {
    if (refused(error, 0) && error.code === "unreadable")
      return notice("bad", h("span", {}, error.message), action("Choose it again", chooseFile));
    if (refused(error, 0) && error.code === "stopped")
      return notice(
        "info",
        h("span", {}, error.message),
        action("Back to the check", () => load.check()),
      );
    if (refused(error, 413)) {
      const why = "The server takes no file as large as this. Split it, or pack it with gzip.";
      return notice("bad", h("span", {}, why), action("Choose a smaller file", chooseFile));
    }
    if (refused(error, 503)) {
      const why = h(
        "span",
        {},
        "Tally cannot take the file just now. ",
        h("bdi", {}, error.message),
      );
      return notice(
        "bad",
        why,
        action("Try again", () => load.check()),
      );
    }
    return failure(error, () => load.check());
  }

  /** @type {unknown} */
  let shownError = null;

  function update() {
    const { checking, error } = load;
    const outcome = error ? null : load.outcome;
    form.update();
    fill(title, checkTitle(load));
    progress.element.hidden = !checking;
    if (checking) progress.show(checking);
    if (error !== shownError) fill(problem, Boolean(error) && errorOf(error));
    shownError = error;
    fill(
      findings,
      outcome && (outcome.kind === "checked" ? findingsOf(outcome) : refusalOf(outcome)),
    );
    reading.show(outcome);
    for (const stale of [findings, reading.element]) stale.ariaBusy = checking ? "true" : null;
  }

  return { element: h("div", "load-check", verdict, form.element, reading.element), update };
}

/** @param {Api.Counter} counter */
function stillStarting({ name }) {
  const words = `The counter ${name} is still starting, and might miss these events. You can send once it is ready.`;
  return notice("info", h("span", {}, words), h("a", { href: "#/status" }, "See the status"));
}

/** @param {Api.FileChecked} checked */
function figures({ events, reading: { time } }) {
  /** @param {string} label @param {number | null | undefined} at */
  const bound = (label, at) =>
    time && typeof at === "number" && figure(label, moment(at, time.zone), time.zone);
  return h(
    "dl",
    "figures",
    figure("Events", grouped(events)),
    bound("Earliest", time?.earliest),
    bound("Latest", time?.latest),
  );
}
