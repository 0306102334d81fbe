/** Erases a customer: whom, then a dry run, then the question, and then how it goes. */
import { keptCounters } from "../counter/deletion.js";
import { fill, h } from "../kit/dom.js";
import { field, textInput } from "../kit/fields.js";
import { remember } from "../kit/links.js";
import { readOnlyPage } from "../kit/read-only.js";
import { empty, failure, heading, loading, options } from "../kit/widgets.js";
import { readCounters } from "../service/api.js";
import { fieldsOf } from "../words/templates.js";
import { dryRun, planCard } from "./erase-plan.js";
import { progressCard } from "./erase-progress.js";

/** An empty `counter` stands for all. @typedef {Record<"field" | "value" | "counter", string>} Target */

/** @param {Visit} visit @param {Target} target changed in place @param {(id: number, target: Target) => void} begun */
async function choice({ signal }, target, begun) {
  const [inForce, deleted] = await Promise.all([readCounters(signal), keptCounters(signal)]);
  /** @type {Api.Definition[]} */
  const counters = [...inForce, ...deleted];
  const fields = [...new Set(counters.flatMap(({ template }) => fieldsOf(template)))].sort();
  if (!fields.length)
    return h("div", "card", empty("Nobody to erase", "No counter has a field in its keys."));
  const result = h("div");
  let planning = new AbortController();

  /** A plan must never stand beside other values than its own. @param {Partial<Target>} changes */
  function change(changes) {
    Object.assign(target, changes);
    planning.abort();
    fill(result);
    fill(fieldPart.error);
    fill(valuePart.error);
    remember(target);
    offerCounters();
  }

  function offerCounters() {
    const fitting = counters.filter(({ template }) => fieldsOf(template).includes(target.field));
    // A counter that does not fit stays chosen. Dropping it would widen the erasure to all.
    const names = new Set([...fitting.map(({ name }) => name), target.counter].filter(Boolean));
    fill(
      counter,
      options([["", "Every counter with that field"]]),
      options([...names].map((name) => [name, name])),
    );
    counter.value = target.counter;
  }

  async function plan() {
    if (!target.field) return fill(fieldPart.error, "Choose the field that names a customer.");
    if (!target.value) return fill(valuePart.error, "Give the value to erase.");
    planning.abort();
    planning = new AbortController();
    const mine = AbortSignal.any([signal, planning.signal]);
    const asked = { ...target };
    result.replaceChildren(loading("Looking for its keys…"));
    try {
      const found = await dryRun(asked, mine);
      if (!mine.aborted)
        result.replaceChildren(
          planCard(asked, found, { inForce, deleted }, (id) => begun(id, asked), mine),
        );
    } catch (error) {
      if (!mine.aborted) result.replaceChildren(failure(error));
    }
  }

  /** @type {HTMLSelectElement} */
  const which = h(
    "select",
    { change: () => change({ field: which.value }) },
    options([["", "Choose a field"]]),
    options([...new Set([...fields, target.field])].filter(Boolean).map((name) => [name, name])),
  );
  which.value = target.field;
  /** @type {HTMLInputElement} */
  const value = textInput({
    value: target.value,
    dir: "auto",
    input: () => change({ value: value.value }),
  });
  /** @type {HTMLSelectElement} */
  const counter = h("select", { change: () => change({ counter: counter.value }) });
  const fieldPart = field(
    "erase-field",
    "Field",
    which,
    "The part of a key that names a customer.",
  );
  const valuePart = field("erase-value", "Value", value, "Matched exactly, in its case.");
  const form = h(
    "form",
    "card stack",
    h("div", "pair", fieldPart.element, valuePart.element),
    field(
      "erase-counter",
      "Counters",
      counter,
      "“Every counter” includes the deleted ones whose totals are kept.",
    ).element,
    h("div", "actions", h("button", {}, "See what would be erased")),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    plan();
  });
  offerCounters();
  if (target.field && target.value) plan();
  return h("div", "stack", form, result);
}

/** @param {Visit} visit */
export async function erasePage(visit) {
  const { params, signal, mayEdit } = visit;
  if (!mayEdit) return readOnlyPage("Erase a customer", "Erasing");
  const [field = "", value = "", counter = "", id = ""] = ["field", "value", "counter", "id"].map(
    (name) => params.get(name) ?? "",
  );
  const target = { field, value, counter };
  const body = h("div");

  /** @param {number} id @param {Target} erased */
  function begun(id, erased) {
    if (signal.aborted) return;
    remember({ ...erased, id });
    const card = progressCard(String(id), erased, signal);
    body.replaceChildren(card);
    card.focus();
  }

  fill(body, id ? progressCard(id, target, signal) : await choice(visit, target, begun));
  const about = h(
    "p",
    "muted",
    "Removes every key with one value, with its totals and lines, for all time.",
  );
  return h("div", "stack bill-erase", h("div", {}, heading("Erase a customer"), about), body);
}
