/** What a draft's rules would watch among recent events. */
import { h } from "../kit/dom.js";
import { judgedRange } from "../words/alerts.js";
import { grouped, plural } from "../words/numbers.js";

/** @param {Api.Preview} preview @param {NonNullable<Api.Preview["alerts"]>[number]} rule */
function coverage({ keyCount }, rule) {
  const keys = keyCount
    ? `Watches ${grouped(rule.keyCount)} of the ${plural(keyCount, "key")} in the preview's events. `
    : "";
  return `${keys}Now it would judge: ${judgedRange(rule)}.`;
}

/** Empty if the draft has no rules. @param {Api.Preview} preview */
export function rulesPreview(preview) {
  const rules = (preview.alerts ?? []).map((rule) =>
    h("li", {}, h("bdi", "rule-name", rule.name), h("p", "note", coverage(preview, rule))),
  );
  return h(
    "div",
    "stack tight",
    rules.length > 0 && [h("h3", {}, "Alert rules"), h("ul", "stack tight", rules)],
  );
}
