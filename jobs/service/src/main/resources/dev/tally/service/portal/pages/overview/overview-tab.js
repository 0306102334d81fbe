/** A counter's largest keys, one of them over time, and its definition. */
import { definitionPanels } from "../counter/definition.js";
import { h } from "../kit/dom.js";
import { remember } from "../kit/links.js";
import { options } from "../kit/widgets.js";
import { labelled, rangeControls } from "../range/range-controls.js";
import { stepsOf } from "../range/steps.js";
import { keysPanel } from "./keys-panel.js";
import { seriesPanel } from "./series-panel.js";
import { readView } from "./view.js";

/** @import { View } from "./view.js" */

/** @param {Api.Counter} counter @returns {[string, string]} */
function whyNoKey({ status, eventType, backfill }) {
  if (status === "backfilling")
    return ["Reading past events", "The chart appears with the first key."];
  const events = eventType ? `events of the type ${eventType}` : "direct keys";
  const past = backfill ? "" : " Those from before it was created need a backfill.";
  return [
    "Nothing to chart yet",
    `This counter takes ${events}.${past} Try a wider range, or look at its rejected events.`,
  ];
}

/** @param {CounterVisit} visit */
export function overviewTab(visit) {
  const { params, signal } = visit;
  const counter = visit.counter();
  const view = readView(params, counter.resolution);

  /** @param {Partial<View>} changes @param {"pushState" | "replaceState"} how */
  function change(changes, how = "pushState") {
    Object.assign(view, changes);
    if (view.range !== "custom") view.from = view.to = "";
    remember(view, how);
    controls.refresh();
    step.value = view.step;
    if (!("prefix" in changes)) series.refresh();
    if (!("key" in changes)) keys.refresh();
  }

  const series = seriesPanel(counter, view, change, signal);
  const noKey = () => series.explain(...whyNoKey(visit.counter()));
  const keys = keysPanel(counter, view, change, noKey, signal);
  /** @type {HTMLSelectElement} */
  const step = h(
    "select",
    { change: () => change({ step: step.value }) },
    options([["", "Automatic"], ...stepsOf(counter.resolution)]),
  );
  step.value = view.step;
  const controls = rangeControls(view, change, series.charted, labelled("Step", step));
  const data = h(
    "div",
    "stack",
    controls.element,
    h("div", "overview", keys.element, series.element),
  );
  visit.follow(({ countingSince }) => {
    data.hidden = countingSince === null;
  });
  return h("div", "stack", data, definitionPanels(visit));
}
