/** The controls that define a counter, with suggestions from recent events. */

import { fill, h } from "../kit/dom.js";
import { checkField, chip, field, textInput } from "../kit/fields.js";
import { options } from "../kit/widgets.js";
import { RESOLUTIONS } from "../range/steps.js";
import { AGGREGATIONS } from "../words/aggregations.js";
import { rulesInWords } from "../words/alerts.js";
import { billingInWords, billingOf } from "../words/billing.js";
import { defaultsInWords } from "../words/conditions.js";
import { grouped } from "../words/numbers.js";
import { fieldsOf, suggestedName, toggled } from "../words/templates.js";
import { filterEditor } from "./filter-editor.js";

/** @import { Child } from "../kit/dom.js" */

const MOST_CHIPS = 24;
const MOST_DISTINCT = 100;

/** @param {string} title @param {Child[]} children */
function section(title, ...children) {
  return h("section", "card stack", h("h2", {}, title), ...children);
}

/**
 * @param {Partial<Api.Definition>} start
 * @param {boolean} exists whether the fixed fields are locked
 * @param {() => void} changed
 */
export function counterForm(start, exists, changed) {
  /** @type {Api.EventType[]} */
  let types = [];
  // The name follows the choices, and the template follows the name, until the user types in them.
  let ownName = exists;
  let ownTemplate = exists;

  const eventType = textInput({ value: start.eventType ?? "", list: "event-types" });
  const choices = new Map(AGGREGATIONS).set("percentile", "Percentiles (estimated)");
  const aggregation = h("select", { disabled: exists }, options(choices));
  aggregation.value = start.aggregation ?? "count";
  const resolution = h("select", { disabled: exists }, options(RESOLUTIONS));
  resolution.value = start.resolution ?? "15m";
  const rules = rulesInWords(start.alerts);
  const keepRules = h("input", { type: "checkbox", checked: true, disabled: exists });
  const valueField = textInput({
    value: start.valueField ?? "",
    list: "filter-fields",
    disabled: exists,
  });
  const template = textInput({
    class: "code",
    value: start.template,
    placeholder: "rides:{city}",
    disabled: exists,
  });
  const name = textInput({
    class: "code",
    value: start.name,
    placeholder: "rides_by_city",
    disabled: exists,
  });
  const description = h("textarea", { rows: 2 }, start.description);
  const backfill = h("input", { type: "checkbox", checked: start.backfill ?? true });
  const retention = textInput({
    inputmode: "numeric",
    placeholder: "For ever",
    value: start.retentionDays ?? "",
    disabled: exists,
  });
  const cache = textInput({
    inputmode: "numeric",
    placeholder: "0",
    value: start.cacheMillis || "",
  });
  const filter = filterEditor(start.filter ?? [], update);
  const typeList = h("datalist", { id: "event-types" });
  const [typeChips, valueChips, keyChips] = [
    h("div", "chips"),
    h("div", "chips"),
    h("div", "chips"),
  ];

  const carriedNote = h("p", { id: "carried", class: "note" });

  const fixed = "Stored totals depend on this, so it cannot change.";
  const fields = {
    eventType: field(
      "eventType",
      "Event type",
      eventType,
      "Leave it empty to take only events that carry their own key.",
      typeChips,
    ),
    aggregation: field("aggregation", "Aggregation", aggregation, exists && fixed),
    valueField: field("valueField", "Value field", valueField, null, valueChips),
    template: field(
      "template",
      "Key template",
      template,
      exists
        ? fixed
        : "Pick fields to group by. Each combination of their values gets its own key.",
      keyChips,
    ),
    resolution: field(
      "resolution",
      "Resolution",
      resolution,
      exists
        ? fixed
        : "The finest step of its charts and ranges. Minutes take more storage. It cannot change later.",
    ),
    alerts: checkField(
      "alerts",
      "Keep its alert rules",
      keepRules,
      rules.map((rule) => `${rule}.`).join(" "),
    ),
    name: field("name", "Name", name),
    description: field("description", "Description", description),
    retentionDays: field(
      "retentionDays",
      "Days to keep",
      retention,
      "Up to 3,650. It cannot change later.",
    ),
    cacheMillis: field(
      "cacheMillis",
      "Cache, in milliseconds",
      cache,
      "How stale an answer may be. Up to 60,000.",
    ),
  };

  /** What is no whole number goes as text, for the service to refuse in its own words. @param {HTMLInputElement} input @returns {any} */
  function whole(input) {
    const text = input.value.trim();
    return /^\d+$/.test(text) ? Number(text) : text || null;
  }

  /** The fields that have no control yet. An edit and a duplicate keep them. */
  function carried() {
    const { valueExpression, each, defaults } = start;
    return {
      valueExpression: (aggregation.value !== "count" && valueExpression) || null,
      each: each ?? null,
      defaults: defaults ?? {},
      ...billingOf(start, aggregation.value),
      alerts: (rules.length > 0 && keepRules.checked && start.alerts) || [],
    };
  }

  /** @returns {Api.Definition} */
  function draft() {
    return {
      ...carried(),
      name: name.value.trim(),
      template: template.value.trim(),
      eventType: eventType.value.trim() || null,
      aggregation: /** @type {Api.Aggregation} */ (aggregation.value),
      valueField: (aggregation.value !== "count" && valueField.value.trim()) || null,
      resolution: /** @type {Api.Resolution} */ (resolution.value),
      filter: filter.conditions(),
      description: description.value,
      retentionDays: whole(retention),
      cacheMillis: whole(cache) ?? 0,
      backfill: backfill.checked,
    };
  }

  const chosenType = () => types.find(({ type }) => type === eventType.value.trim());

  /** @param {HTMLInputElement} input @param {string} value */
  function set(input, value) {
    input.value = value;
    update();
  }

  function suggest() {
    const known = chosenType()?.fields ?? [];
    filter.suggest(known);
    fill(
      typeList,
      types.map(({ type }) => h("option", { value: type })),
    );
    fill(
      typeChips,
      types
        .filter(({ type }) => types.length <= MOST_CHIPS || type.includes(eventType.value.trim()))
        .slice(0, MOST_CHIPS)
        .map(({ type, events }) =>
          chip(type, type === eventType.value, () => set(eventType, type), grouped(events)),
        ),
    );
    // An array can be filtered on, and is neither a value nor a part of a key.
    const free = exists
      ? []
      : known.filter((each) => each.name !== "type" && each.kind !== "array");
    fill(
      valueChips,
      free
        .filter(({ kind }) => kind === "number" || aggregation.value === "distinct")
        .slice(0, MOST_CHIPS)
        .map((each) =>
          chip(
            each.name,
            each.name === valueField.value,
            () => set(valueField, each.name),
            "",
            each.examples.join(", "),
          ),
        ),
    );
    const grouping = fieldsOf(template.value);
    fill(
      keyChips,
      free
        .toSorted((a, b) => a.distinct - b.distinct)
        .slice(0, MOST_CHIPS)
        .map((each) =>
          chip(
            each.name,
            grouping.includes(each.name),
            () => set(template, toggled(template.value, each.name)),
            `${each.distinct}${each.distinct < MOST_DISTINCT ? "" : "+"}`,
            `Values such as ${each.examples.join(", ")}`,
          ),
        ),
    );
  }

  function update() {
    const grouping = fieldsOf(template.value);
    const suggestion = suggestedName(draft(), grouping);
    if (!ownName) name.value = suggestion;
    if (!ownTemplate) {
      const lead = /^\w+$/.test(name.value) ? name.value : suggestion;
      template.value = [lead, ...grouping.map((each) => `{${each}}`)].join(":");
    }
    const { valueExpression, each, defaults } = carried();
    const standIns = defaultsInWords(defaults);
    fields.valueField.element.hidden = aggregation.value === "count" || valueExpression !== null;
    carriedNote.textContent = [
      valueExpression && `The value is ${valueExpression}.`,
      each && `Each element of ${each} counts as an event.`,
      standIns && `By default ${standIns}.`,
      billingInWords(carried()),
    ]
      .filter(Boolean)
      .join(" ");
    carriedNote.hidden = !carriedNote.textContent;
    suggest();
    changed();
  }

  const element = h(
    "div",
    { class: "stack", input: update },
    section("Which events?", fields.eventType.element, typeList, filter.element),
    section("Measure what?", fields.aggregation.element, fields.valueField.element, carriedNote),
    section("Grouped how?", fields.template.element, fields.resolution.element),
    rules.length > 0 && section("Alerts", fields.alerts.element),
    section(
      "Called what?",
      fields.name.element,
      fields.description.element,
      h("label", "check", backfill, "Also count the past events that Kafka still holds"),
      h(
        "details",
        {},
        h("summary", {}, "Retention and caching"),
        h("div", "pair", fields.retentionDays.element, fields.cacheMillis.element),
      ),
    ),
  );
  name.addEventListener("input", () => {
    ownName = true;
  });
  template.addEventListener("input", () => {
    ownTemplate = true;
  });

  return {
    element,
    draft,
    update,
    example: () => chosenType()?.example,
    incomplete: filter.incomplete,
    /** @param {Api.EventType[]} recent */
    offer(recent) {
      types = recent;
      update();
    },
    /** Where an error in the field of this name belongs. @param {string} name */
    placeOf(name) {
      const index = name.match(/^filter\[(\d+)\]$/)?.[1];
      return index ? filter.complete()[Number(index)] : new Map(Object.entries(fields)).get(name);
    },
  };
}
