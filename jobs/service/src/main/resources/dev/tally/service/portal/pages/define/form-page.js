/** The pages that create, duplicate and edit a counter. */
import { h } from "../kit/dom.js";
import { draftOf, dropDraft, readDraft } from "../kit/drafts.js";
import { counterLink } from "../kit/links.js";
import { readOnlyPage } from "../kit/read-only.js";
import { button, heading, notice } from "../kit/widgets.js";
import { getCounter, readCounters } from "../service/api.js";
import { invalidNotice, lockedNote } from "./edit-notices.js";
import { dropFileSample, fileSample } from "./file-sample.js";
import { formSession } from "./form-session.js";
import { copyOf } from "./naming.js";
import { sampleOf } from "./sample.js";

/** @import { Child } from "../kit/dom.js" */
/** @import { Task } from "./form-session.js" */

/** @param {Visit} visit */
export async function newCounterPage({ params, signal, mayEdit }) {
  const title = "New counter";
  if (!mayEdit) return readOnlyPage(title, "Defining a counter");
  const copied = params.get("copy");
  const file = params.get("from") === "file" ? fileSample() : null;
  const [rivals, original] = await Promise.all([
    readCounters(signal),
    copied ? getCounter(copied, signal) : null,
  ]);
  const eventType = file?.eventType ?? params.get("type");
  const back = file ? "#/load" : original ? counterLink(original.name) : "#/";
  const note = file
    ? h("p", "muted", "For ", h("bdi", {}, file.fileName), ", which is not sent yet.")
    : original && h("p", "muted", `A duplicate of ${original.name}, with totals of its own.`);
  return formPage(title, note, signal, {
    draftName: original
      ? draftOf("copy", original)
      : `new ${JSON.stringify([file?.fileName, eventType])}`,
    start: original ? { ...copyOf(original, rivals), backfill: true } : { eventType },
    base: null,
    rivals,
    sample: sampleOf(file),
    typeLock: file?.eventType ? "The type that the file's events get." : "",
    back,
    onward: (name) => (file ? back : counterLink(name)),
    ended: () => file && dropFileSample(),
  });
}

/** @param {Visit} visit */
export async function editCounterPage({ name, signal, mayEdit }) {
  const title = `Edit ${name}`;
  if (!mayEdit) return readOnlyPage(title, "Defining a counter");
  const base = await getCounter(name, signal);
  const lacksValue = base.aggregation !== "count" && !base.valueField && !base.valueExpression;
  return formPage(title, lockedNote(name), signal, {
    draftName: draftOf("edit", base),
    start: base,
    base,
    rivals: [],
    sample: sampleOf(null),
    typeLock: lacksValue ? "Locked, since it has no value field to read in typed events." : "",
    back: counterLink(name),
    onward: counterLink,
  });
}

/** @param {string} title @param {Child} note @param {AbortSignal} signal @param {Task} task */
function formPage(title, note, signal, task) {
  /** @type {import("./form-session.js").Draft | null} */
  const draft = readDraft(task.draftName);

  function startAfresh() {
    dropDraft(task.draftName);
    // Opens the page again. A reload would lose the file that waits to be loaded.
    dispatchEvent(new HashChangeEvent("hashchange"));
  }

  const restored =
    draft &&
    notice(
      "info",
      h("span", {}, "This is what you entered earlier. It is not saved yet."),
      button("Start afresh", startAfresh),
    );
  const head = h("div", {}, heading(title), note);
  return h(
    "div",
    "stack",
    head,
    invalidNotice(task.start),
    restored,
    formSession(task, draft, signal),
  );
}
