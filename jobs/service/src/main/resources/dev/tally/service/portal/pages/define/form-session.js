/** One counter's way from an open form to being saved: its draft, preview and errors. */
import { fill, h } from "../kit/dom.js";
import { dropDraft, keepDraft } from "../kit/drafts.js";
import { counterLink } from "../kit/links.js";
import { button, failure } from "../kit/widgets.js";
import { refused, send } from "../service/api.js";
import { saveEdit } from "./conflict.js";
import { counterForm } from "./counter-form.js";
import { deletedNotice, fromNowOnNotice, staleNotice } from "./edit-notices.js";
import { changesOf, isSame } from "./edits.js";
import { definitionOf, entriesOf } from "./entries.js";
import { formErrors } from "./form-errors.js";
import { followingNames } from "./naming.js";
import { previewPanel } from "./preview-panel.js";

/**
 * @typedef {object} Task
 * @property {string} draftName
 * @property {Partial<Api.Counter>} start
 * @property {Api.Tagged | null} base the counter to edit, or null to create one
 * @property {import("./naming.js").Rivals} rivals
 * @property {import("./sample.js").Sample} sample
 * @property {string} typeLock why the event type cannot be chosen, if so
 * @property {string} back where cancelling leads
 * @property {(name: string) => string} onward where saving leads
 * @property {() => unknown} [ended] called after either
 */

/** An edit's `base` has the tag that it began from, so a reload hides no one's change. @typedef {{entries: Entries, base: Api.Tagged | null}} Draft */

/** @param {Task} task @param {Draft | null} restored @param {AbortSignal} signal */
export function formSession(task, restored, signal) {
  const { draftName, rivals, typeLock } = task;
  const base = restored?.base ?? task.base;
  const untouched = entriesOf(base ?? task.start);
  Object.assign(untouched, followingNames(untouched, rivals));
  const entries = { ...untouched, ...restored?.entries };
  const setting = { exists: base !== null, typeLock, rivals, savedRules: untouched.alerts };
  const form = counterForm(entries, setting, changed);
  const errors = formErrors(form);
  const preview = previewPanel(form, task.sample, errors.previewed, signal);
  const [consequence, problem] = [h("div"), h("div", "stack tight")];
  const label = base ? "Save changes" : "Create counter";
  // There is no form element, so Enter in a field has nothing to submit.
  const submit = button(label, save, "primary");
  const cancel = h("a", { class: "button quiet", href: task.back, click: end }, "Cancel");

  function showConsequence() {
    fill(consequence, base && fromNowOnNotice(base, changesOf(base, definitionOf(entries))));
  }

  function changed() {
    if (isSame(entries, untouched)) dropDraft(draftName);
    else keepDraft(draftName, { entries, base });
    fill(problem);
    errors.changed();
    preview.changed();
    showConsequence();
  }

  function end() {
    dropDraft(draftName);
    task.ended?.();
  }

  /** The button is not disabled, since that would take the focus from it. @param {boolean} isSaving */
  function showSaving(isSaving) {
    form.element.inert = preview.element.inert = isSaving;
    submit.ariaDisabled = isSaving ? "true" : null;
    submit.textContent = isSaving ? "Saving…" : label;
  }

  async function save() {
    if (submit.ariaDisabled || errors.objectToSaving()) return;
    const draft = definitionOf(entries);
    fill(problem);
    showSaving(true);
    try {
      if (!base) await send("POST", "v1/counters", draft);
      else if (!(await saveEdit(base, changesOf(base, draft), signal))) return showSaving(false);
      end();
      if (!signal.aborted) location.hash = task.onward(draft.name);
    } catch (error) {
      showSaving(false);
      if (!signal.aborted) showRefusal(error, draft.name);
    }
  }

  /** @param {unknown} error @param {string} name */
  function showRefusal(error, name) {
    if (refused(error, 400, 409)) return errors.refused(error.message);
    if (base && refused(error, 404)) return fill(problem, deletedNotice());
    const look = h("a", { href: counterLink(name) }, "Look for it");
    const doubt = h(
      "p",
      "note",
      "It may have been saved all the same. ",
      look,
      " before you try again.",
    );
    fill(problem, failure(error), refused(error, 0, 502, 503, 504) && doubt);
  }

  showConsequence();
  return [
    base && staleNotice(base, signal),
    preview.typesProblem,
    h(
      "div",
      "define",
      form.element,
      preview.element,
      h("div", "stack", consequence, errors.element, problem, h("div", "actions", submit, cancel)),
    ),
  ];
}
