/** A counter's largest keys, one of them over time, and its definition. */
import { definitionPanels } from "../counter/definition.js";
import { h } from "../kit/dom.js";
import { remember } from "../kit/links.js";
import { options } from "../kit/widgets.js";
import { labelled, rangeControls } from "../range/range-controls.js";
import { stepsOf } from "../range/steps.js";
import { percentileChoices } from "../words/percentiles.js";
import { keysPanel } from "./keys-panel.js";
import { seriesPanel } from "./series-panel.js";
import { readView } from "./view.js";

/** @import { View } from "./view.js" */

/** @param {CounterVisit} visit */
export function overviewTab(visit) {
  const { resolution, aggregation } = visit.counter();
  const view = readView(visit.params, resolution, aggregation);

  /** @param {Partial<View>} changes @param {"pushState" | "replaceState"} how */
  function change(changes, how = "pushState") {
    const names = Object.keys(changes);
    Object.assign(view, changes);
    if (view.range !== "custom") view.from = view.to = "";
    remember(view, how);
    controls.refresh();
    step.value = view.step;
    if (names.some((name) => name !== "prefix")) series.refresh();
    if (!changes.key && names.some((name) => name !== "step")) keys.refresh();
  }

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

  const series = seriesPanel(visit, view, change);
  const keys = keysPanel(visit, view, change, series.explain);
  const step = picker("step", [["", "Automatic"], ...stepsOf(resolution)]);
  const pickers = [labelled("Step", step)];
  if (aggregation === "percentile")
    pickers.unshift(labelled("Percentile", picker("p", percentileChoices(view.p))));
  const controls = rangeControls(view, change, series.charted, ...pickers);
  const panels = h("div", "overview", keys.element, series.element);
  const data = h("div", "stack", controls.element, series.notes, panels);
  visit.follow(({ countingSince }) => {
    data.hidden = countingSince === null;
  });
  return h("div", "stack", data, definitionPanels(visit));
}
