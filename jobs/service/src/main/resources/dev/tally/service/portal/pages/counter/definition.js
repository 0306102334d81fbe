/** What a counter is, and how it came to be so. */

import { fill, h } from "../kit/dom.js";
import { counterLink } from "../kit/links.js";
import { RESOLUTIONS } from "../range/steps.js";
import { measureOf } from "../words/aggregations.js";
import { rulesInWords } from "../words/alerts.js";
import { billingInWords } from "../words/billing.js";
import { defaultsInWords, filterOf } from "../words/conditions.js";
import { grouped, plural } from "../words/numbers.js";
import { moment } from "../words/times.js";
import { changesPanel } from "./changes.js";

/** @import { Child } from "../kit/dom.js" */

/** @param {Api.Counter} counter */
function facts(counter) {
  const { retentionDays, cacheMillis, countingSince } = counter;
  const rules = rulesInWords(counter.alerts).map((rule) => h("p", {}, rule));
  /** @type {[string, Child][]} */
  const rows = [
    ["Keys", h("code", {}, counter.template)],
    ["Measure", measureOf(counter)],
    ["Filter", filterOf(counter) || "None"],
    ["Defaults", defaultsInWords(counter.defaults)],
    ["Alerts", rules.length > 0 && rules],
    ["Billing", billingInWords(counter)],
    ["Closed before", counter.closedBefore ? moment(counter.closedBefore) : ""],
    [
      "Counting since",
      countingSince
        ? moment(countingSince) + (counter.backfill ? ", with backfill" : "")
        : "Not yet",
    ],
    ["Resolution", RESOLUTIONS.get(counter.resolution) ?? counter.resolution],
    ["Retention", retentionDays ? plural(retentionDays, "day") : "For ever"],
    ["Cache", cacheMillis ? `${grouped(cacheMillis)} ms` : "None"],
  ];
  return rows
    .filter(([, value]) => value)
    .map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value)));
}

/** @param {CounterVisit} visit */
export function definitionPanels({ name, signal, mayEdit, counter, follow }) {
  const definition = h("dl", "facts");
  const rejects = h("a", { href: counterLink(name, "activity") }, "Rejected events");
  const changes = mayEdit ? changesPanel(counter().id, signal) : null;
  follow((latest) => {
    fill(definition, facts(latest));
    changes?.refresh();
  });
  const head = h("div", "card-head", h("h2", {}, "Definition"), rejects);
  return [h("section", "card stack", head, definition), changes?.element];
}
