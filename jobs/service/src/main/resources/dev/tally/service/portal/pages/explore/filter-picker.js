/** Picks the values that one field must have. */
import { fill, h } from "../kit/dom.js";
import { chip, textInput } from "../kit/fields.js";
import { button } from "../kit/widgets.js";
import { grouped } from "../words/numbers.js";
import { refusal } from "./refusal.js";
import { loadValues } from "./totals.js";

/** @import { View } from "./view.js" */

const MOST_CHIPS = 30;

/**
 * @param {CounterVisit} visit @param {View} view changed in place by `flip`
 * @param {(field: string, value: string) => void} flip adds a value to the filter, or takes it out
 * @param {() => void} close
 */
export function filterPicker(visit, view, flip, close) {
  let field = "";
  let asking = new AbortController();
  /** @type {Awaited<ReturnType<typeof loadValues>> | null} */
  let known = null;

  const label = h("label", { for: "explore-value" });
  const input = textInput({
    id: "explore-value",
    type: "search",
    placeholder: "Type to narrow the list",
    input: show,
  });
  const [chips, problem] = [h("div", "chips"), h("div")];
  const note = h("p", { class: "note", role: "status" });
  const element = h(
    "div",
    { class: "picker stack tight", hidden: true },
    h("div", "toolbar", label, input, button("Done", close)),
    chips,
    note,
    problem,
  );
  element.addEventListener("keydown", (event) => event.key === "Escape" && close());

  function show() {
    const typed = input.value.trim().normalize();
    const chosen = view.filter.get(field) ?? [];
    const fitting = (known?.values ?? []).filter((value) =>
      value.toLowerCase().includes(typed.toLowerCase()),
    );
    const listed = fitting.slice(0, MOST_CHIPS);
    // A value may be wanted though it has no data in this range, or is too small to be listed.
    const unlisted = typed && !listed.includes(typed) ? [typed] : [];
    fill(
      chips,
      [...listed, ...unlisted].map((value) => {
        const hint = listed.includes(value) ? "" : "as typed";
        return chip(value, chosen.includes(value), () => flip(field, value), hint);
      }),
    );
    if (!known) return fill(note, !problem.firstChild && "Looking for its values…");
    const sentences = [
      !fitting.length &&
        `No ${typed ? "such " : ""}value ${known.more ? "is listed" : "has data in this range"}.`,
      fitting.length > MOST_CHIPS &&
        `${MOST_CHIPS} of ${grouped(fitting.length)} values. Type to find the others.`,
      known.more &&
        `Only the ${grouped(known.values.length)} largest are searched. Type any other in full.`,
    ];
    fill(note, sentences.filter(Boolean).join(" "));
  }

  async function reload() {
    asking.abort();
    if (!field) return;
    asking = new AbortController();
    const signal = AbortSignal.any([visit.signal, asking.signal]);
    known = null;
    fill(problem);
    show();
    try {
      const range = view.range || "all";
      known = await loadValues(visit.counter(), { ...view, range }, field, signal);
    } catch (error) {
      if (!signal.aborted) fill(problem, refusal(error, view, reload));
    }
    show();
  }

  return {
    element,
    /** Marks the values that the filter has now. */
    show,
    /** Asks again for the values, as after a change of the range. */
    reload,
    field: () => field,
    /** @param {string} next empty to close it */
    open(next) {
      field = next;
      element.hidden = !field;
      input.value = "";
      fill(label, "Values of ", h("bdi", {}, field));
      reload();
      if (field) input.focus();
    },
  };
}
