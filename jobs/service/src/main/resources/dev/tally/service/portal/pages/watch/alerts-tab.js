/** A counter's rules, and below them its alerts. */
import { h } from "../kit/dom.js";
import { alertFeed, smallPrint } from "./alert-feed.js";
import { rulesPanel } from "./rules-panel.js";

/** @param {CounterVisit} visit */
export function alertsTab(visit) {
  const element = h("div", "stack");
  let showing = new AbortController();
  /** @type {number | undefined} */
  let shownId;
  // A counter that takes over the name gets neither the alerts nor the unsaved edit of the old one.
  visit.follow((counter) => {
    if (counter.id === shownId) return;
    shownId = counter.id;
    showing.abort();
    showing = new AbortController();
    const signal = AbortSignal.any([visit.signal, showing.signal]);
    element.replaceChildren(
      rulesPanel({ ...visit, signal }),
      alertFeed(signal, counter, async () => [visit.counter()]).element,
      smallPrint(),
    );
  });
  return element;
}
