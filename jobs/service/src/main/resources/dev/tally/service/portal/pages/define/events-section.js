/** Which events a counter takes, and how it reads them. */
import { fill, h } from "../kit/dom.js";
import { chip, field } from "../kit/fields.js";
import { nameOf, nameText } from "../words/conditions.js";
import { grouped } from "../words/numbers.js";
import { fold, section } from "./controls.js";
import { FIELD_NAMES, rowEditor } from "./row-editors.js";
import { typesToOffer } from "./suggestions.js";

/** @param {import("./controls.js").Controls} controls @param {string} typeLock why the type cannot be chosen, if so */
export function eventsSection(controls, typeLock) {
  const { entries, exists, change, text, fixed } = controls;
  const typeList = h("datalist", { id: "event-types" });
  const fieldList = h("datalist", { id: FIELD_NAMES });
  const [typeChips, arrayChips] = [h("div", "chips"), h("div", "chips")];
  const filter = rowEditor("filter", controls);
  const defaults = rowEditor("defaults", controls);
  const eventType = field(
    "eventType",
    "Event type",
    text("eventType", { list: typeList.id, disabled: Boolean(typeLock) }),
    typeLock || "Leave it empty to take only events that carry their own key.",
    typeChips,
  );
  const each = field(
    "each",
    "Count each element of",
    text("each", { placeholder: "No array: count whole events" }),
    fixed(
      "A field that holds an array, such as an order's items. Each element then counts as an event, with its own fields. It cannot change later.",
    ),
    arrayChips,
  );
  const isUsed = entries.each || entries.defaults.length;

  return {
    element: section(
      "Which events?",
      eventType.element,
      filter.element,
      fold("Arrays and missing fields", isUsed, each.element, defaults.element),
      typeList,
      fieldList,
    ),
    places: { eventType, each },
    rows: { filter, defaults },
    /** @param {Api.EventType[]} types @param {Api.Field[]} ofEvent @param {Api.Field[]} known all that it can read */
    refresh(types, ofEvent, known) {
      const [chosenType, chosenArray] = [nameOf(entries.eventType), nameOf(entries.each)];
      filter.refresh(known);
      defaults.refresh(known);
      fill(
        typeList,
        types.map(({ type }) => h("option", { value: nameText(type) })),
      );
      fill(
        fieldList,
        known.map(({ name }) => h("option", { value: nameText(name) })),
      );
      fill(
        typeChips,
        typesToOffer(typeLock ? [] : types, chosenType).map(({ type, events }) =>
          chip(
            type,
            type === chosenType,
            () => change({ eventType: nameText(type) }),
            grouped(events),
            "Its events in the sample",
          ),
        ),
      );
      fill(
        arrayChips,
        ofEvent
          .filter(({ kind }) => kind === "array" && !exists)
          .map(({ name }) =>
            chip(name, name === chosenArray, () =>
              change({ each: name === chosenArray ? "" : nameText(name) }),
            ),
          ),
      );
    },
  };
}
