/** A counter's largest keys, one of them over time, and its definition. */
import { definitionPanels } from "../counter/definition.js";
import { h } from "../kit/dom.js";
import { remember } from "../kit/links.js";
import { userChose } from "../range/carried.js";
import { chartControls } from "../range/chart-controls.js";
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
    if (changes.range && how === "pushState") userChose();
    remember(view, how);
    controls.refresh();
    if (names.some((name) => name !== "prefix")) series.refresh();
    if (!changes.key && names.some((name) => name !== "step")) keys.refresh();
  }

  const series = seriesPanel(visit, view, change);
  const keys = keysPanel(visit, view, change, series.explain);
  const controls = chartControls(visit.counter(), view, change, series.charted);
  const panels = h("div", "overview", keys.element, series.element);
  const data = h("div", "stack", controls.element, series.notes, panels);
  visit.follow(({ countingSince }) => {
    data.hidden = countingSince === null;
  });
  return h("div", "stack", data, definitionPanels(visit));
}
