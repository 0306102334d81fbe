/** Deleting a counter, and undoing that. */
import { confirm } from "../kit/confirm.js";
import { fill, h } from "../kit/dom.js";
import { counterLink, reopen } from "../kit/links.js";
import { button, empty, failure, heading, notice } from "../kit/widgets.js";
import { call, deleteCounter, get, getCounter, refused, send } from "../service/api.js";
import { poll } from "../service/poll.js";
import { plural } from "../words/numbers.js";
import { inPlainWords } from "../words/problems.js";
import { moment } from "../words/times.js";

/** @param {Api.Definition & {closedBefore?: number | null}} counter */
function allThatGoes({ template, itemized, closedBefore, alerts }) {
  const parts = [
    `the totals of every key like ${template}`,
    itemized && "the line of every event",
    closedBefore && `the closed period before ${moment(closedBefore)}`,
    alerts?.length && plural(alerts.length, "alert rule"),
  ].filter((part) => typeof part === "string");
  return `This removes ${new Intl.ListFormat("en").format(parts)}. It cannot be undone.`;
}

/** @param {Api.Tagged} seen @param {AbortSignal} signal */
export function askToDelete(seen, signal) {
  const loss = h("div");
  /** @type {HTMLInputElement} */
  const keep = h("input", {
    type: "checkbox",
    checked: true,
    change: () => fill(loss, !keep.checked && notice("bad", allThatGoes(seen))),
  });
  const choice = h(
    "label",
    "check",
    keep,
    "Keep its totals for a time, so that this can be undone",
  );
  async function act() {
    await deleteCounter(seen, keep.checked);
    if (signal.aborted) return;
    if (keep.checked) reopen();
    else location.hash = "#/";
  }
  const stops = "It stops counting and alerting, and programs that ask for it get an error.";
  confirm(`Delete ${seen.name}?`, stops, "Delete", act, signal, h("div", "stack", choice, loss));
}

/** @param {Api.Kept} counter @param {() => void} purged @param {AbortSignal} signal */
export function askToPurge(counter, purged, signal) {
  const act = () => call("DELETE", `v1/deleted/${counter.id}`).then(purged);
  const which = `It is the deleted counter that is kept until ${moment(counter.purgeAt)}. Any other of that name stays as it is.`;
  const question = `Purge ${counter.name}?`;
  confirm(question, allThatGoes(counter), "Purge", act, signal, h("p", "muted", which));
}

/**
 * Opens the counter once it is back.
 * @param {Api.Kept} counter @param {HTMLElement} progress says how it goes, one restore at a time
 * @param {AbortSignal} signal
 */
export async function restore({ id, name }, progress, signal) {
  if (progress.querySelector("progress")) return;
  fill(
    progress,
    notice("info", `Restoring ${name}…`, h("progress", { "aria-label": "Restoring" })),
  );
  try {
    await send("POST", `v1/deleted/${id}/restore`, {});
    if (signal.aborted) return;
    if (location.hash.split("?")[0] === counterLink(name)) reopen();
    else location.hash = counterLink(name);
  } catch (error) {
    const taken = refused(error, 409) && inPlainWords(error).text;
    const advice = `${name} cannot be restored yet. ${taken} Delete that one first, and keep its totals.`;
    fill(progress, taken ? notice("bad", advice) : failure(error));
    progress.scrollIntoView({ block: "nearest" });
  }
}

/** @param {AbortSignal} signal */
export const keptCounters = async (signal) =>
  lastDeletedFirst((await get("v1/deleted", {}, signal)).counters);

/** An older counter of a name may have been restored and deleted since. @param {Api.Kept[]} kept */
export const lastDeletedFirst = (kept) =>
  kept.toSorted((a, b) => b.purgeAt - a.purgeAt || b.id - a.id);

/** In place of a counter that does not exist. It gives way when one does. @param {Visit} visit */
export async function missingCounterPage({ name, signal, mayEdit }) {
  /** @param {AbortSignal} signal */
  const lastDeleted = async (signal) =>
    (await keptCounters(signal)).find((counter) => counter.name === name);
  const kept = await lastDeleted(signal);
  const progress = h("div");
  const back = h("a", { class: "button", href: "#/" }, "See all counters");
  const undo = kept && mayEdit && button("Undo", () => restore(kept, progress, signal), "primary");
  const state = kept
    ? empty(
        "This counter has been deleted",
        `Its totals are kept until ${moment(kept.purgeAt)}. If it is restored by then, it catches up on the events that Kafka still holds.`,
        h("div", "actions", undo, back),
      )
    : empty("There is no such counter", "It may have been renamed or deleted.", back);

  /** A delete may be listed only some time after its counter has gone. @param {AbortSignal} signal */
  async function look(signal) {
    if ((await lastDeleted(signal))?.id === kept?.id) await getCounter(name, signal);
    reopen();
  }
  poll(signal, 3000, look, () => {});
  return h("div", "stack", heading(kept ? name : "Not found"), progress, h("div", "card", state));
}
