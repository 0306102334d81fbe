/** A counter's rules, and below them its alerts. */
import { h } from "../kit/dom.js";
import { alertFeed, smallPrint } from "./alert-feed.js";
import { rulesPanel } from "./rules-panel.js";

/** @param {CounterVisit} visit */
export function alertsTab(visit) {
  const feed = alertFeed(visit.signal, visit.counter(), async () => [visit.counter()]);
  return h("div", "stack", rulesPanel(visit), feed.element, smallPrint());
}
