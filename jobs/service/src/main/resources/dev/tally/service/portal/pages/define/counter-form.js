/** The controls that define a counter, with suggestions from a sample of events. */
import { h } from "../kit/dom.js";
import { nameOf } from "../words/conditions.js";
import { controlsOf } from "./controls.js";
import { omissions } from "./entries.js";
import { eventsSection } from "./events-section.js";
import { measureSection } from "./measure-section.js";
import { followingNames } from "./naming.js";
import { namingSections } from "./naming-sections.js";
import { optionsSection } from "./options-section.js";
import { readable } from "./suggestions.js";

/** @import { Place } from "./controls.js" */
/** @import { Objection } from "./entries.js" */
/** @typedef {ReturnType<typeof counterForm>} CounterForm */

/**
 * @param {Entries} entries changed in place
 * @param {{exists: boolean, typeLock: string, savedRules: Api.AlertRule[], rivals: import("./naming.js").Rivals}} setting
 * @param {() => void} changed
 */
export function counterForm(entries, { exists, typeLock, savedRules, rivals }, changed) {
  /** @type {Api.EventType[]} */
  let types = [];
  const controls = controlsOf(entries, exists, () => {
    refresh();
    changed();
  });
  const events = eventsSection(controls, typeLock);
  const measure = measureSection(controls);
  const naming = namingSections(controls);
  const more = optionsSection(controls, savedRules);
  /** @type {Map<string, Place>} */
  const places = new Map(
    [events, measure, naming, more].flatMap((each) => Object.entries(each.places)),
  );

  const chosenType = () => types.find(({ type }) => type === nameOf(entries.eventType));

  function refresh() {
    Object.assign(entries, followingNames(entries, rivals));
    const ofEvent = chosenType()?.fields ?? [];
    const known = readable(ofEvent, nameOf(entries.each));
    controls.show();
    events.refresh(types, ofEvent, known);
    measure.refresh(known);
    naming.refresh(known);
    more.refresh();
  }

  /** @param {Objection} objection @returns {Place | undefined} */
  function placeOf({ field, row = -1 }) {
    if (field === "filter" || field === "defaults") return events.rows[field].placeOf(row);
    const place = places.get(field) ?? more.rules.placeOf(field);
    return place?.control.closest("[hidden]") ? undefined : place;
  }

  refresh();
  return {
    element: h("div", "stack", events.element, measure.element, naming.elements, more.element),
    entries,
    exists,
    change: controls.change,
    chosenType,
    placeOf,
    omissions: () => omissions(entries),
    unfinishedRules: more.rules.incomplete,
    /** @param {Api.EventType[]} sampled */
    offer(sampled) {
      types = sampled;
      refresh();
    },
  };
}
