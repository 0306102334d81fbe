/** A counter's totals by group: in all, ranked, and over time. */
import { fill, h } from "../kit/dom.js";
import { remember } from "../kit/links.js";
import { loading, notice } from "../kit/widgets.js";
import { choseByDefault, userChose } from "../range/carried.js";
import { chartControls } from "../range/chart-controls.js";
import { rangeBetween } from "../range/ranges.js";
import { poll } from "../service/poll.js";
import { fieldControls } from "./field-controls.js";
import { idOfRow, slotted, TOGETHER } from "./groups.js";
import { groupsPanel } from "./groups-panel.js";
import { refusal } from "./refusal.js";
import { summaryPanel } from "./summary-panel.js";
import { timePanel } from "./time-panel.js";
import { firstRange, loadRanking, loadTimeline } from "./totals.js";
import { linkParams, readView } from "./view.js";

/** @import { Ranking } from "./totals.js" */
/** @import { View } from "./view.js" */

const CHARTED_AT_FIRST = 5;

/** @param {View} view @param {Ranking} ranking */
function chartedGroups({ compare, groupBy }, { groups }) {
  if (!groups) return [TOGETHER];
  if (compare.length) return compare;
  return groups.rows.slice(0, CHARTED_AT_FIRST).map((row) => idOfRow(row, groupBy));
}

/** @param {string[]} faults */
function mangled(faults) {
  const list = h(
    "ul",
    {},
    faults.map((fault) => h("li", {}, fault)),
  );
  const lead = h("strong", {}, "This is not quite the view that the link asks for.");
  return faults.length > 0 && notice("warning", h("div", {}, lead, list));
}

/** @param {CounterVisit} visit */
export function exploreTab(visit) {
  const { view, faults } = readView(visit.params, visit.counter());
  /** The answer to the present view, if there is one. @type {Ranking | null} */
  let ranking = null;
  /** Whether the next load may skip the ranking, since only the chart has changed. */
  let onlyChart = false;
  /** @type {Map<string, number>} */
  let slots = new Map();

  const [warning, state] = [h("div", {}, mangled(faults)), h("div")];
  const summary = summaryPanel(visit, change);
  const groups = groupsPanel(visit, change);
  const overTime = timePanel(visit, (from, to) => change(rangeBetween(from, to, view.zone)));
  const panels = [summary, groups, overTime];
  const results = h(
    "div",
    { class: "results", tabindex: -1 },
    panels.map(({ element }) => element),
  );

  const range = chartControls(visit.counter(), view, change, () => ranking?.overall);
  const fields = fieldControls(visit, view, change);

  /** @param {Partial<View>} changes */
  function change(changes) {
    const regrouped = changes.groupBy || changes.filter;
    Object.assign(view, regrouped && { compare: [], top: 0 }, changes);
    if (view.range !== "custom") view.from = view.to = "";
    if (changes.range) userChose();
    remember(linkParams(view), "pushState");
    fill(warning);
    range.refresh();
    fields.refresh();
    if (["range", "from", "to", "zone"].some((name) => name in changes)) fields.rangeChanged();
    if (changes.compare) {
      onlyChart = true;
      overTime.dim();
    } else if (changes.top) groups.element.ariaBusy = "true";
    else clear();
    reload();
  }

  /** A scan can take long, and the numbers of an earlier view must not stand in for its answer. */
  function clear() {
    // Without this, the page would get shorter and scroll away from the controls.
    results.style.minHeight = `${results.offsetHeight}px`;
    ranking = null;
    slots = new Map();
    if (results.contains(document.activeElement)) results.focus({ preventScroll: true });
    for (const panel of panels) panel.clear();
    fill(state, loading("Adding up… With very many keys, this takes a while."));
  }

  /** @param {AbortSignal} signal */
  async function load(signal) {
    const counter = visit.counter();
    if (!view.range) {
      view.range = await firstRange(counter, { ...view }, signal);
      choseByDefault(view);
      range.refresh();
      // A mangled link stays as it is, so that a reload warns again.
      if (!warning.firstChild) remember(linkParams(view));
    }
    const asked = { ...view };
    const kept = onlyChart && groups.element.ariaBusy === null && ranking;
    onlyChart = false;
    ranking = kept || (await loadRanking(counter, asked, signal));
    slots = slotted(chartedGroups(asked, ranking), slots);
    fill(state);
    results.ariaBusy = groups.element.ariaBusy = null;
    summary.show(asked, ranking);
    groups.show(asked, ranking, slots);
    overTime.announce(asked, ranking, slots.size);
    if (ranking.groups) overTime.element.hidden = groups.element.hidden;
    try {
      const lines = await loadTimeline(counter, asked, ranking, slots, signal);
      signal.throwIfAborted();
      summary.markEmpty(asked, lines !== null);
      if (lines) overTime.draw(lines, asked.zone);
      else overTime.clear();
    } catch (error) {
      signal.throwIfAborted();
      overTime.element.hidden = false;
      overTime.explain(refusal(error, asked, reload, change));
    }
    results.style.minHeight = "";
  }

  const reload = poll(visit.signal, 3000, load, (error) => {
    // Values that are merely old may stay beside the error.
    results.ariaBusy = "true";
    summary.doubt();
    fill(state, refusal(error, view, reload, change));
  });

  clear();
  return h("div", "explore stack", warning, range.element, fields.element, state, results);
}
