/** What a counter's keys are, and what it is called. */
import { fill, h } from "../kit/dom.js";
import { chip, field, textInput } from "../kit/fields.js";
import { fieldsOf, toggled } from "../words/templates.js";
import { section } from "./controls.js";
import { groupsToOffer } from "./suggestions.js";

/** Where the service stops counting a field's values. */
const MOST_DISTINCT = 100;

/** @param {import("./controls.js").Controls} controls */
export function namingSections({ entries, exists, change, bound, tick, fixed }) {
  const chips = h("div", "chips");
  const template = textInput({ class: "code", placeholder: "rides:{city}" });
  const name = textInput({ class: "code", placeholder: "rides_by_city" });
  const places = {
    template: field(
      "template",
      "Key template",
      bound("template", template, { ownTemplate: true }),
      fixed("Pick fields to group by. Each combination of their values gets its own key."),
      chips,
    ),
    name: field("name", "Name", bound("name", name, { ownName: true }), fixed(null)),
    description: field(
      "description",
      "Description",
      bound("description", h("textarea", { rows: 2 })),
    ),
  };

  return {
    elements: [
      section("Grouped how?", places.template.element),
      section(
        "Called what?",
        places.name.element,
        places.description.element,
        h("label", "check", tick("backfill"), "Also count the past events that Kafka still holds"),
      ),
    ],
    places,
    /** @param {Api.Field[]} known */
    refresh(known) {
      const grouping = fieldsOf(entries.template);
      fill(
        chips,
        groupsToOffer(exists ? [] : known).map(({ name, distinct, examples }) =>
          chip(
            name,
            grouping.includes(name),
            () => change({ template: toggled(entries.template, name) }),
            `${distinct}${distinct < MOST_DISTINCT ? "" : "+"}`,
            `Values such as ${examples.join(", ")}`,
          ),
        ),
      );
    },
  };
}
