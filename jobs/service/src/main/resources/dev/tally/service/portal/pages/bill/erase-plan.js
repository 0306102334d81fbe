/** What an erasure would remove and leave, and the question that starts it. */
import { fill, h } from "../kit/dom.js";
import { field, textInput } from "../kit/fields.js";
import { counterLink, query } from "../kit/links.js";
import { button, empty, failure, notice } from "../kit/widgets.js";
import { accepted, Problem, refused, send } from "../service/api.js";
import { grouped, plural } from "../words/numbers.js";
import { table } from "./table.js";

/** @import { Target } from "./erase-page.js" */

/** @param {Target} target @returns {Api.ErasureRequest} */
const requestOf = ({ field, value, counter }) => ({
  dimensions: { [field]: value },
  counter: counter || undefined,
});

/** Those with keys. A plan does not say which of several with one name is the deleted one. @param {Api.ErasurePlan["counters"]} counters */
function byName(counters) {
  /** @type {Map<string, number>} */
  const sums = new Map();
  for (const { counter, keys } of counters) sums.set(counter, (sums.get(counter) ?? 0) + keys);
  return [...sums].filter(([, keys]) => keys > 0).map(([counter, keys]) => ({ counter, keys }));
}

/** It may read a whole index, so it has no time limit. @param {Target} target @param {AbortSignal} signal @returns {Promise<Api.ErasurePlan>} */
export async function dryRun(target, signal) {
  const body = JSON.stringify({ ...requestOf(target), dryRun: true });
  const headers = { "Content-Type": "application/json" };
  try {
    /** @type {Api.ErasurePlan} */
    const plan = await (
      await accepted("v1/erasures", { method: "POST", headers, body, signal })
    ).json();
    return { keys: plan.keys, counters: byName(plan.counters) };
  } catch (error) {
    if (!refused(error, 409)) throw error;
    const way =
      "Several deleted counters have that name. Choose every counter, or purge all of them but one.";
    throw new Problem(error.status, error.code, way);
  }
}

/** @param {Target} target */
export function whatRemains({ counter }) {
  const items = [
    counter
      ? `Every other counter keeps its keys, also a deleted one called ${counter}. A copy of ${counter} that counts past events gets them too.`
      : "Tally remembers the request for a time, so that old events cannot bring the keys back.",
    "The events themselves, rejected ones and alerts stay in Kafka until its retention ends.",
    "Backups, checkpoints, exported files and the receivers of alerts keep what they have.",
    "Counters that hold the value under another field's name, in a line's id or among distinct values keep it.",
    "A new event starts the customer again from nothing, so stop whatever sends them.",
  ];
  const list = items.map((item) => h("li", {}, item));
  return h(
    "div",
    "stack tight",
    h("h3", {}, "What remains elsewhere"),
    h("ul", "bill-list muted", list),
  );
}

/** @param {unknown} error */
function whyNotBegun(error) {
  if (refused(error, 0))
    return notice(
      "bad",
      "Tally did not answer, and the erasure may have begun. It is safe to try again.",
    );
  if (refused(error, 409))
    return notice(
      "bad",
      "Nothing was erased. Tally remembers as many erasures as it can, and has room again once old ones expire.",
    );
  return failure(error);
}

/** @param {string} counter @param {Target} target @param {Record<"inForce" | "deleted", Api.Definition[]>} known */
function counterName(counter, target, { inForce, deleted }) {
  const isNamed = (/** @type {Api.Definition} */ { name }) => name === counter;
  const isKept = deleted.some(isNamed);
  if (!inForce.some(isNamed)) return [counter, isKept && h("span", "muted", ", deleted")];
  const bill = query({ by: target.field, customer: target.value, range: "all" });
  const twins = isKept && !target.counter && h("span", "muted", ", with deleted ones of that name");
  return [h("a", { href: counterLink(counter, "bill") + bill }, counter), twins];
}

/** A text field cannot hold a line break. @param {string} text */
const asTyped = (text) => text.replace(/[\r\n]/g, "").normalize();

/**
 * @param {Target} target @param {Api.ErasurePlan} plan its dry run
 * @param {Record<"inForce" | "deleted", Api.Definition[]>} known
 * @param {(id: number) => void} begun @param {AbortSignal} signal aborted once the target is changed
 */
export function planCard(target, plan, known, begun, signal) {
  const whom = [h("bdi", {}, target.field), " is ", h("bdi", "code", target.value)];
  if (!plan.keys) {
    const advice = ["No key's ", ...whom, ". Check its spelling, its case and any spaces."];
    return h("div", "card", empty("Nothing to erase", advice));
  }
  const [title, list, problem] = [h("h2"), h("div"), h("div")];
  let shown = plan;

  function show() {
    fill(title, `${plural(shown.keys, "key")} would go, where `, whom);
    const rows = shown.counters.map(({ counter, keys }) =>
      h(
        "tr",
        {},
        h("td", {}, counterName(counter, target, known)),
        h("td", "amount", grouped(keys)),
      ),
    );
    fill(list, table("", ["Counter", "Keys"], rows));
  }

  async function erase() {
    if (go.ariaBusy) return;
    if (asTyped(typed.value) !== asTyped(target.value)) {
      fill(question.error, "That is not the value. Type it exactly as above.");
      return typed.focus();
    }
    go.ariaBusy = "true";
    fill(
      problem,
      notice("info", "Checking the keys once more. If you leave now, nothing is erased."),
    );
    try {
      // The plan may have stood open for hours, while keys or whole counters were added.
      const latest = await dryRun(target, signal);
      if (JSON.stringify(latest) === JSON.stringify(shown)) {
        fill(problem);
        return begun((await send("POST", "v1/erasures", requestOf(target))).id);
      }
      shown = latest;
      show();
      fill(
        problem,
        notice(
          "warning",
          "Nothing was erased, since the keys have changed. Check the list again. If it keeps growing, stop the customer's events first.",
        ),
      );
    } catch (error) {
      if (!signal.aborted) fill(problem, whyNotBegun(error));
    } finally {
      go.ariaBusy = null;
    }
  }

  /** @type {HTMLInputElement} */
  const typed = textInput({ dir: "auto", input: () => fill(question.error) });
  const question = field("erase-typed", "Type the value to confirm", typed);
  const go = button("Erase for good", erase, "primary danger");
  show();
  return h(
    "section",
    { class: "card stack", "aria-label": "What would be erased" },
    title,
    list,
    notice(
      "warning",
      "This cannot be undone. Their totals and lines go from closed periods too, so final bills change. Export what you need first.",
    ),
    whatRemains(target),
    question.element,
    problem,
    h("div", "actions", go),
  );
}
