/** Creates or edits a counter, previewing each change and placing each error. */

import { fill, h } from "../kit/dom.js";
import { blame } from "../kit/fields.js";
import { counterLink } from "../kit/links.js";
import { button, empty, failure, heading, loading, notice } from "../kit/widgets.js";
import { editCounter, get, getCounter, refused, send } from "../service/api.js";
import { debounced } from "../service/poll.js";
import { signOut } from "../service/token.js";
import { counterForm } from "./counter-form.js";
import { previewOf } from "./preview.js";

/** @param {Visit} visit */
export async function newCounterPage(visit) {
  const original = visit.params.get("copy");
  const start = original ? await getCounter(original, visit.signal) : {};
  return formPage(visit, "New counter", start, null);
}

/** @param {Visit} visit */
export async function editCounterPage(visit) {
  const counter = await getCounter(visit.name, visit.signal);
  return formPage(visit, `Edit ${visit.name}`, counter, counter);
}

function changedMeanwhile() {
  return notice(
    "bad",
    h("span", {}, "This counter was changed after you opened it. Your changes are not saved."),
    button("Start again from its present version", () => location.reload()),
  );
}

/**
 * @param {Visit} visit @param {string} title @param {Partial<Api.Definition>} start
 * @param {Api.Tagged | null} edited
 */
function formPage({ name, signal, mayEdit }, title, start, edited) {
  if (!mayEdit) {
    const advice = "Creating and changing counters takes a token with the role admin.";
    const refusal = empty("Your token may only read", advice, button("Use another token", signOut));
    return h("div", "stack", heading(title), h("div", "card", refusal));
  }

  const exists = edited !== null;
  let previewing = new AbortController();
  let submitted = "";
  const form = counterForm(start, exists, debounced(signal, tryDraft));
  const preview = h("div", "stack", loading());
  const example = h("pre");
  const sample = h("details", { hidden: true }, h("summary", {}, "A recent event"), example);
  const problem = h("div");
  const label = exists ? "Save changes" : "Create counter";
  const submit = h("button", "primary", label);

  function clearErrors() {
    for (const error of form.element.querySelectorAll(".error")) error.replaceChildren();
    for (const control of form.element.querySelectorAll("[aria-invalid]"))
      control.ariaInvalid = null;
    fill(problem);
  }

  /** @param {{control: HTMLElement, error: HTMLElement}} place @param {string} text */
  function mark({ control, error }, text) {
    error.textContent = text;
    control.ariaInvalid = "true";
    control.closest("details")?.setAttribute("open", "");
    return control;
  }

  /** Puts the service's objection beside its field, and gives that field's control. @param {string} detail */
  function object(detail) {
    const { name, problem: text } = blame(detail);
    const place = form.placeOf(name);
    if (place) return mark(place, text);
    fill(problem, notice("bad", detail));
    return null;
  }

  async function tryDraft() {
    previewing.abort();
    previewing = new AbortController();
    const mine = AbortSignal.any([signal, previewing.signal]);
    const draft = form.draft();
    if (JSON.stringify(draft) !== submitted) submitted = "";
    // A preview may come after the save of the same draft, and must leave its refusal standing.
    const clearOlderErrors = () => {
      if (JSON.stringify(draft) !== submitted) clearErrors();
    };
    fill(example, form.example());
    sample.hidden = !form.example();
    preview.ariaBusy = "true";
    try {
      if (!draft.template) {
        clearOlderErrors();
        fill(
          preview,
          empty("Pick an event type", "The keys and values that it gives appear here as you type."),
        );
      } else if (
        draft.eventType &&
        draft.aggregation !== "count" &&
        !draft.valueField &&
        !draft.valueExpression
      ) {
        clearOlderErrors();
        fill(preview, empty("Pick a value field", "This aggregation needs a field to measure."));
      } else {
        /** @type {Api.Preview} */
        const result = await send(
          "POST",
          "v1/preview",
          { ...draft, name: draft.name || undefined },
          mine,
        );
        clearOlderErrors();
        // A counter that exists conflicts with itself.
        if (result.conflict && !exists) object(result.conflict);
        fill(preview, previewOf(result, draft.template));
      }
    } catch (error) {
      if (mine.aborted) return;
      clearOlderErrors();
      if (refused(error, 400)) {
        object(error.message);
        fill(preview, empty("No preview", "Correct the marked field to see one."));
      } else {
        fill(preview, failure(error, tryDraft));
      }
    }
    preview.ariaBusy = null;
  }

  /** @param {SubmitEvent} event */
  async function save(event) {
    event.preventDefault();
    previewing.abort();
    preview.ariaBusy = null;
    clearErrors();
    const [unfinished] = form.incomplete();
    if (unfinished)
      return mark(unfinished, "Give a field and a value, or remove the condition.").focus();
    const draft = form.draft();
    submitted = JSON.stringify(draft);
    const { eventType, filter, description, cacheMillis, backfill } = draft;
    submit.disabled = true;
    submit.textContent = "Saving…";
    try {
      await (edited
        ? editCounter(edited, { eventType, filter, description, cacheMillis, backfill })
        : send("POST", "v1/counters", draft));
      if (!signal.aborted) location.hash = counterLink(draft.name);
    } catch (error) {
      if (refused(error, 400, 409)) object(error.message)?.focus();
      else if (refused(error, 412)) fill(problem, changedMeanwhile());
      else fill(problem, failure(error));
      submit.disabled = false;
      submit.textContent = label;
    }
  }

  const hint = h("div");
  async function loadSuggestions() {
    try {
      form.offer((await get("v1/event-types", {}, signal)).eventTypes);
      fill(hint);
    } catch (error) {
      if (!signal.aborted) fill(hint, failure(error, loadSuggestions));
    }
  }

  const cancel = h(
    "a",
    { class: "button quiet", href: exists ? counterLink(name) : "#/" },
    "Cancel",
  );
  const element = h(
    "form",
    { class: "define", novalidate: true },
    form.element,
    h(
      "aside",
      { class: "card stack", "aria-label": "Preview" },
      h("h2", {}, "Preview"),
      preview,
      sample,
    ),
    h("div", "stack", problem, h("div", "actions", submit, cancel)),
  );
  element.addEventListener("submit", save);
  form.update();
  loadSuggestions();
  const note = exists && h("p", "muted", "Changes apply to events that are not yet processed.");
  return h("div", "stack", h("div", {}, heading(title), note), hint, element);
}
