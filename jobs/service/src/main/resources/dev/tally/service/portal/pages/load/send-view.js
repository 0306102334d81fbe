/** A send under way, and how it ended. */
import { fill, h } from "../kit/dom.js";
import { counterLink, query } from "../kit/links.js";
import { failure, notice, statusBadge } from "../kit/widgets.js";
import { editCounter, getCounter } from "../service/api.js";
import { fieldsOf } from "../words/templates.js";
import { now } from "../words/times.js";
import { action, defineButton, progressBar, rejects, sentences, titledList } from "./parts.js";
import { breakInWords, endingTitle, isAllSent, rangeOf, rowsInWords } from "./wording.js";

/** @import { Ending, FileLoad, Send } from "./file-load.js" */

const STEPS = ["Upload", "Check", "Send", "Count"];
const STEP_OF = { uploading: 0, waiting: 1, checking: 1, trying: 1, sending: 2, counting: 3 };

/** @param {FileLoad} load @param {Send} send @param {() => void} clear */
export function sendView(load, send, clear) {
  const title = h("h2", { "aria-live": "polite" });
  const steps = STEPS.map((step) => h("li", {}, step));
  const progress = progressBar();
  const stop = action("Stop", () => load.stop());
  const advice =
    "You can go to other pages meanwhile, but keep this tab open. Stopping does not take back what is sent.";
  const running = h(
    "div",
    "stack",
    h("ol", "load-steps", steps),
    progress.element,
    h("div", "actions", stop, h("p", "note", advice)),
  );
  const result = h("div", "stack");
  const problem = h("div");

  /** @param {string} name */
  async function countThePast(name) {
    try {
      await editCounter(await getCounter(name, new AbortController().signal), { backfill: true });
      fill(problem);
    } catch (error) {
      fill(problem, failure(error));
    }
  }

  /** @param {Api.Counter} counter */
  function counterRow(counter) {
    const { name, status, backfill, template } = counter;
    const forecast = send.checked.counters.find((each) => each.name === name);
    const range = query(rangeOf(send, now()));
    const missed = !send.counterIds.includes(counter.id) && !backfill;
    // The overview shows one key, whose total would pass for the file's.
    const totals = fieldsOf(template).length > 0 ? counterLink(name, "explore") : counterLink(name);
    return [
      h("a", { href: totals + range, "data-id": name }, name),
      status !== "active" && statusBadge(counter),
      h(
        "a",
        {
          href: counterLink(name, "activity"),
          "data-id": `${name}/activity`,
          "aria-label": `Activity of ${name}`,
        },
        "Activity",
      ),
      forecast?.paused && h("span", "muted", "It was paused, and took none."),
      missed && h("span", "muted", "It was defined after the send, and lacks these events."),
      missed &&
        h(
          "button",
          { type: "button", "data-id": `${name}/past`, click: () => countThePast(name) },
          "Count past events too",
        ),
    ];
  }

  /** @param {Ending} ending */
  function resultOf(ending) {
    const summary =
      ending.kind === "lost" ? null : ending.kind === "sent" ? ending : ending.summary;
    const notes =
      ending.kind === "sent" ? ending.notes.map((note) => sentences(note, load.file.name)) : [];
    const rows = summary ? rowsInWords(summary, true, load.choices.counter) : [];
    const counters = load.reached().map((counter) => h("div", "actions", counterRow(counter)));
    const verb = ending.kind !== "sent" ? "will be" : ending.rejected === 1 ? "was" : "were";
    return [
      ending.kind === "sent" ? finished(ending, counters.length > 0) : brokenOff(send, ending),
      summary && rejects(summary, verb),
      titledList("See the totals", counters),
      titledList("Notes", [...rows, ...notes]),
      h(
        "div",
        "actions",
        !isAllSent(send) && action("Back to the check", () => load.check()),
        action("Load another file", clear),
        isAllSent(send) && !load.choices.counter && defineButton(load, counters.length === 0),
      ),
    ];
  }

  function update() {
    const { ending } = send;
    const hadFocus = running.contains(document.activeElement);
    fill(title, ending ? endingTitle(send) : "Sending…");
    running.hidden = ending !== null;
    steps.forEach((step, i) => {
      step.ariaCurrent = i === STEP_OF[send.progress.phase] ? "step" : null;
    });
    progress.show(send.progress);
    fill(stop, stopLabel(send));
    fill(result, ending && resultOf(ending));
    if (ending && hadFocus) element.focus();
  }

  const element = h(
    "section",
    { class: "card stack load-send", "aria-label": "The send", tabindex: -1 },
    title,
    running,
    result,
    problem,
  );
  return { element, update };
}

/** @param {Api.FileSent} sent @param {boolean} hasCounters */
function finished({ rejected, rejectsInDoubt }, hasCounters) {
  const done = `Tally has worked through them all${rejected > 0 || rejectsInDoubt ? "" : ", and rejected none"}.`;
  const activity = h("a", { href: "#/activity" }, "See Activity");
  const doubt = `More may have been rejected for a closed period or an unknown id. ${rejectsInDoubt}`;
  return h(
    "div",
    "stack",
    h(
      "p",
      {},
      hasCounters
        ? done
        : `${done} A counter that also counts past events will find them, with no second send.`,
    ),
    rejectsInDoubt && notice("warning", h("span", {}, doubt), activity),
  );
}

/** @param {Send} send @param {Exclude<Ending, Api.FileSent>} ending */
function brokenOff(send, ending) {
  const lines = [ending.message, ...breakInWords(send, ending)].map((line) => h("p", {}, line));
  const links = h(
    "div",
    "actions",
    h("a", { href: "#/activity" }, "See Activity"),
    h("a", { href: "#/status" }, "See the status"),
  );
  return notice(isAllSent(send) ? "warning" : "bad", h("div", "stack tight", lines, links));
}

/** @param {Send} send */
function stopLabel({ progress: { phase }, recalled }) {
  if (phase === "counting" || (recalled && phase === "waiting")) return "Stop waiting";
  return recalled ? "Stopping…" : "Stop";
}
