/** The toolbar of a charted counter: the range, the step and, if it has any, the percentile. */
import { h } from "../kit/dom.js";
import { options } from "../kit/widgets.js";
import { percentileChoices } from "../words/percentiles.js";
import { labelled, rangeControls } from "./range-controls.js";
import { stepsOf } from "./steps.js";

/** @typedef {import("./ranges.js").Range & Record<"step" | "p", string>} View */

/**
 * @param {Api.Counter} counter @param {View} view changed in place by `change`, which then calls `refresh`
 * @param {(changes: Partial<View>) => void} change
 * @param {Parameters<typeof rangeControls>[2]} shown
 */
export function chartControls({ resolution, aggregation }, view, change, shown) {
  /** @param {"step" | "p"} name @param {[string, string][]} choices */
  function picker(name, choices) {
    /** @type {HTMLSelectElement} */
    const select = h(
      "select",
      { change: () => change({ [name]: select.value }) },
      options(choices),
    );
    select.value = view[name];
    return select;
  }

  const step = picker("step", [["", "Automatic"], ...stepsOf(resolution)]);
  const pickers = [labelled("Step", step)];
  if (aggregation === "percentile")
    pickers.push(labelled("Percentile", picker("p", percentileChoices(view.p))));
  const range = rangeControls(view, change, shown, ...pickers);
  return {
    element: range.element,
    refresh() {
      range.refresh();
      step.value = view.step;
    },
  };
}
