/** What someone who edits a counter should know before saving. */
import { fill, h } from "../kit/dom.js";
import { query } from "../kit/links.js";
import { notice } from "../kit/widgets.js";
import { getCounter, refused } from "../service/api.js";
import { stringify } from "../service/json.js";
import { poll } from "../service/poll.js";
import { inPlainWords } from "../words/problems.js";
import { countingChanges } from "./edits.js";
import { unreadableParts } from "./entries.js";

/** @param {string} name */
export function lockedNote(name) {
  return h(
    "p",
    "muted",
    "Stored totals depend on the locked fields. To change one, ",
    h("a", { href: `#/new${query({ copy: name })}` }, "make a duplicate"),
    ", which can count past events too.",
  );
}

/** For a counter that was written in MySQL and refused. @param {Partial<Api.Counter>} counter */
export function invalidNotice(counter) {
  if (counter.status !== "invalid") return null;
  const reason = inPlainWords({ code: "", message: counter.statusReason ?? "" }).text;
  const lost = unreadableParts(counter).flatMap(([part, written]) => [
    h("p", {}, `The form leaves out the ${part}, which could not be read:`),
    h("pre", {}, typeof written === "string" ? written : stringify(written)),
  ]);
  const text = `Its row in MySQL was refused. ${reason} Only what the form shows is saved.`;
  return notice("warning", h("div", "stack tight", h("p", {}, text), lost));
}

/** @param {Api.Counter} base @param {import("./edits.js").Fields} changes */
export function fromNowOnNotice({ closedBefore }, changes) {
  const changed = countingChanges(changes);
  if (!changed) return null;
  const remedy = closedBefore
    ? "It has a closed period, so only a duplicate can count the past again."
    : "After saving, the counter's page offers to count again from the start.";
  return notice(
    "warning",
    `Your change to ${changed} applies from now on. The totals so far stay as they were counted. ${remedy}`,
  );
}

export function deletedNotice() {
  const text = "This counter was deleted while you edited it, so your changes cannot be saved.";
  return notice(
    "bad",
    h("span", {}, text),
    h("a", { href: "#/" }, "Look for it among the deleted"),
  );
}

/** Says so once the counter is no longer as the edit began. @param {Api.Tagged} base @param {AbortSignal} signal */
export function staleNotice(base, signal) {
  const element = h("div");
  const changed =
    "This counter was changed after you began. When you save, you will see how, and can choose.";
  poll(
    signal,
    5000,
    async (signal) => {
      const { id, tag } = await getCounter(base.name, signal);
      fill(element, id === base.id ? tag !== base.tag && notice("info", changed) : deletedNotice());
    },
    // Any other failure shows when it matters, on saving.
    (error) => refused(error, 404) && fill(element, deletedNotice()),
  );
  return element;
}
