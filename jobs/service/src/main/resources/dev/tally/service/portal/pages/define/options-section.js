/** Alerts, billing and storage. Each is folded away unless the counter uses it. */
import { h } from "../kit/dom.js";
import { checkField, field } from "../kit/fields.js";
import { RESOLUTIONS } from "../range/steps.js";
import { rulesEditor } from "../watch/rules-editor.js";
import { billingOf } from "../words/billing.js";
import { fold, section } from "./controls.js";
import { definitionOf } from "./entries.js";

const LATE = new Map([
  ["reject", "Reject it"],
  ["carry", "Carry it into the open period"],
]);

/** @param {import("./controls.js").Controls} controls @param {Api.AlertRule[]} savedRules those that the form began with */
export function optionsSection({ entries, exists, change, text, choice, tick, fixed }, savedRules) {
  /** @type {ReturnType<typeof rulesEditor>} */
  const rules = rulesEditor(
    savedRules,
    () => definitionOf(entries),
    () => change({ typedRules: rules.draft() }),
    { inForce: exists, ...(entries.typedRules && { draft: entries.typedRules }) },
  );
  const places = {
    itemized: checkField(
      "itemized",
      "Keep a line for each event",
      tick("itemized"),
      fixed(
        "Then you can go from a total to its lines, and void one. It takes more storage, and cannot change later.",
      ),
    ),
    late: field(
      "late",
      "If an event comes after its period was closed",
      choice("late", LATE),
      "A closed period's totals stay as they are either way.",
    ),
    resolution: field(
      "resolution",
      "Resolution",
      choice("resolution", RESOLUTIONS),
      fixed(
        "The finest step of its charts, ranges and alert windows. Minutes take more storage. It cannot change later.",
      ),
    ),
    retentionDays: field(
      "retentionDays",
      "Days to keep",
      text("retentionDays", { inputmode: "numeric", placeholder: "For ever" }),
      fixed("Up to 3,650. It cannot change later."),
    ),
    cacheMillis: field(
      "cacheMillis",
      "Cache, in milliseconds",
      text("cacheMillis", { inputmode: "numeric", placeholder: "0" }),
      "How stale an answer may be. Up to 60,000.",
    ),
  };
  const noLines = h(
    "p",
    "note",
    "Only a count, a sum or an average can keep a line for each event.",
  );
  const noCarry = h(
    "p",
    "note",
    "Only a count or a sum can carry late events. Others reject them.",
  );

  return {
    element: section(
      "More, if you need it",
      fold("Alert rules", (entries.typedRules ?? savedRules).length, rules.element),
      fold(
        "Billing",
        entries.itemized || entries.late === "carry",
        places.itemized.element,
        noLines,
        places.late.element,
        noCarry,
      ),
      fold(
        "Resolution, retention and caching",
        entries.resolution !== "15m" || entries.retentionDays || entries.cacheMillis,
        places.resolution.element,
        h("div", "pair", places.retentionDays.element, places.cacheMillis.element),
      ),
    ),
    places,
    rules,
    refresh() {
      const allowed = billingOf({ itemized: true, late: "carry" }, entries.aggregation);
      noLines.hidden = allowed.itemized;
      places.itemized.element.hidden = !noLines.hidden;
      noCarry.hidden = allowed.late === "carry";
      places.late.element.hidden = !noCarry.hidden;
      rules.refresh();
      // An edit that leaves the rules alone must not send them, even in other words.
      if (!exists || entries.typedRules) entries.alerts = rules.rules();
    },
  };
}
