/** Tries the form's draft on the sample, whenever it has changed. */
import { fill, h } from "../kit/dom.js";
import { button, empty, failure, loading, notice } from "../kit/widgets.js";
import { refused } from "../service/api.js";
import { debounced, poll } from "../service/poll.js";
import { nameOf } from "../words/conditions.js";
import { definitionOf, lacksValue, unfinishedRows } from "./entries.js";
import { mendsFor } from "./mending.js";
import { previewOf } from "./preview.js";

/** @import { Child } from "../kit/dom.js" */
/** It `waits` if trying again may give more. @typedef {{content: Child[], objection?: string | null, waits?: boolean}} Outcome */

const WAITING_MILLIS = 5000;

/**
 * @param {import("./counter-form.js").CounterForm} form @param {import("./sample.js").Sample} sample
 * @param {(detail: string | null) => void} objected is told what the service has against the draft
 * @param {AbortSignal} signal
 */
export function previewPanel(form, sample, objected, signal) {
  /** Numbers that are being read stay. Only a sample without the draft's events is taken again unasked. */
  let isDue = true;
  let areTypesDue = true;
  let trying = new AbortController();
  const title = h("h2", { tabindex: -1 }, "Preview");
  const body = h("div", "stack", loading());
  const typesProblem = h("div");
  const event = h("pre");
  const recent = h("details", { hidden: true }, h("summary", {}, "An event of this type"), event);

  /** What the user has opened or shut stays so. @param {Child[]} children */
  function show(...children) {
    const fresh = h("div", {}, ...children);
    const before = [...body.querySelectorAll("details")];
    /** @param {Element} details */
    const idOf = (details) => details.firstElementChild?.getAttribute("data-id");
    for (const details of fresh.querySelectorAll("details"))
      details.open = before.find((old) => idOf(old) === idOf(details))?.open ?? details.open;
    fill(body, ...fresh.childNodes);
    body.ariaBusy = null;
  }

  /** @param {Api.SampleWarning} warning */
  function mender(warning) {
    const mends = () => mendsFor(form.entries, warning, form.exists);
    if (!Object.keys(mends()).length) return null;
    return () => {
      title.focus({ preventScroll: true });
      form.change(mends());
    };
  }

  /** @param {AbortSignal} signal @returns {Promise<Outcome>} */
  async function attempt(signal) {
    const draft = definitionOf(form.entries);
    if (!draft.template) {
      const advice = "The keys and values that it gives appear here as you type.";
      return {
        content: [empty(draft.eventType ? "Give it a key template" : "Pick an event type", advice)],
      };
    }
    if (lacksValue(draft))
      return {
        content: [empty("Pick what to measure", "This aggregation needs a field or a formula.")],
      };
    try {
      const preview = await sample.preview({ ...draft, name: draft.name || undefined }, signal);
      const unfinished = unfinishedRows(form.entries).length + form.unfinishedRules().length > 0;
      const leftOut = unfinished && notice("info", "What is not filled in yet is left out here.");
      // A counter that exists conflicts with itself.
      const objection = form.exists ? null : preview.conflict;
      return {
        content: [leftOut, ...previewOf(preview, draft, sample, mender)],
        objection,
        waits: sample.isLive && !preview.matched,
      };
    } catch (error) {
      if (!refused(error, 400)) throw error;
      const content = [empty("No preview", "Correct the marked field to see one.")];
      return { content, objection: error.message };
    }
  }

  /** @param {AbortSignal} polled */
  async function tryDraft(polled) {
    if (!isDue) return;
    trying = new AbortController();
    const mine = AbortSignal.any([polled, trying.signal]);
    /** @type {Outcome} */
    const {
      content,
      objection = null,
      waits = false,
    } = await attempt(mine).catch((error) => ({
      content: mine.aborted ? [] : [failure(error, sampleAgain)],
      waits: true,
    }));
    if (mine.aborted) return;
    isDue = waits;
    objected(objection);
    show(...content);
  }

  function showEvent() {
    fill(event, form.chosenType()?.example);
    recent.hidden = !form.chosenType();
  }

  /** @param {AbortSignal} signal */
  async function loadTypes(signal) {
    const isAwaited = sample.isLive && form.entries.eventType && !form.chosenType();
    if (!areTypesDue && !isAwaited) return;
    const { eventTypes } = await sample.types(nameOf(form.entries.eventType), signal);
    areTypesDue = sample.isLive && !eventTypes.length;
    form.offer(eventTypes);
    fill(typesProblem);
    showEvent();
  }

  const retry = poll(signal, WAITING_MILLIS, tryDraft, reportError);
  const reloadTypes = poll(signal, WAITING_MILLIS, loadTypes, (error) =>
    fill(typesProblem, failure(error, sampleAgain)),
  );
  const retrySoon = debounced(signal, () => {
    isDue = true;
    retry();
    if (!areTypesDue) reloadTypes();
  });

  function sampleAgain() {
    isDue = areTypesDue = true;
    body.ariaBusy = "true";
    retry();
    reloadTypes();
  }

  const again = sample.isLive && button("Sample again", sampleAgain, "quiet");
  return {
    element: h(
      "aside",
      { class: "card stack", "aria-label": "Preview" },
      h("div", "card-head", title, again),
      body,
      recent,
    ),
    /** Why there are no suggestions. */
    typesProblem,
    changed() {
      // An answer that is under way is about an earlier draft.
      trying.abort();
      body.ariaBusy = "true";
      showEvent();
      retrySoon();
    },
  };
}
