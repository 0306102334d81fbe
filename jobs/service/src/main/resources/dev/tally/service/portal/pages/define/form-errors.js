/** Shows each error beside its field, for no longer than its cause lasts. */
import { fill, h } from "../kit/dom.js";
import { notice } from "../kit/widgets.js";
import { showProblem } from "../watch/rules-editor.js";
import { inPlainWords } from "../words/problems.js";
import { objectionOf } from "./objections.js";

/** @import { Place } from "./controls.js" */
/** @typedef {{place: Place | undefined, problem: string}} Mark */

/** @param {import("./counter-form.js").CounterForm} form */
export function formErrors(form) {
  /** For those that belong to no field. */
  const element = h("div", "stack tight");
  /** A field that is yet to be filled in is not scolded before the first try to save. */
  let hasTried = false;
  /** The preview's objection lasts until the next preview, and the save's until the next change. @type {Mark[]} */
  let previewed = [];
  /** @type {Mark[]} */
  let refused = [];
  /** @type {Mark[]} */
  let shown = [];

  /** @param {import("./entries.js").Objection} objection @returns {Mark} */
  const placed = (objection) => ({ place: form.placeOf(objection), problem: objection.problem });

  /** @param {string | null} detail @returns {Mark[]} */
  function marksOf(detail) {
    if (!detail) return [];
    const mark = placed(objectionOf(detail, form.entries));
    // Away from its field, it must name the field.
    return [
      mark.place ? mark : { ...mark, problem: inPlainWords({ code: "", message: detail }).text },
    ];
  }

  function show() {
    const omitted = hasTried ? form.omissions().map(placed) : [];
    const marks = [...omitted, ...(refused.length ? refused : previewed)];
    for (const { place, problem } of shown) {
      const stays = marks.some((mark) => mark.place?.control === place?.control);
      if (!place || stays) continue;
      place.control.ariaInvalid = null;
      // The rules' editor may have written its own error there since.
      if (place.error.textContent === problem) place.error.textContent = "";
    }
    for (const { place, problem } of marks) if (place) reveal(place, problem);
    shown = marks;
    fill(
      element,
      marks.filter(({ place }) => !place).map(({ problem }) => notice("bad", problem)),
    );
  }

  /** @param {Place} place @param {string} problem */
  function reveal(place, problem) {
    showProblem(place, problem);
    place.control.closest("details")?.setAttribute("open", "");
  }

  return {
    element,
    changed() {
      refused = [];
      // The user is at work on this one, and the next preview will tell.
      previewed = previewed.filter(({ place }) => place?.control !== document.activeElement);
      show();
    },
    /** @param {string | null} detail the service's objection to the present draft */
    previewed(detail) {
      previewed = marksOf(detail);
      show();
    },
    /** @param {string} detail */
    refused(detail) {
      refused = marksOf(detail);
      show();
      refused[0]?.place?.control.focus();
    },
    /** Whether anything is left to fill in. If so, it goes there. */
    objectToSaving() {
      hasTried = true;
      show();
      const rules = form.unfinishedRules();
      for (const rule of rules) reveal(rule, rule.problem);
      const first = form.omissions().map(placed)[0]?.place ?? rules[0];
      first?.control.focus();
      return Boolean(first);
    },
  };
}
