/** What a draft counter makes of a sample of events. */
import { h } from "../kit/dom.js";
import { button, empty, figure, notice, number, ranking } from "../kit/widgets.js";
import { rulesPreview } from "../watch/rules-preview.js";
import { valueName } from "../words/aggregations.js";
import { grouped, plural } from "../words/numbers.js";
import { keyLabel } from "../words/templates.js";
import { inFormsTerms, warningInWords } from "../words/warnings.js";
import { effectsOf } from "./effects.js";
import { disclosure, examplesOf } from "./preview-examples.js";

/** @import { Child } from "../kit/dom.js" */
/** @typedef {(warning: Api.SampleWarning) => (() => void) | null} Mender */

const SHOWN_KEYS = 10;

const REREAD =
  "A send does count amounts such as $1,200 or 1.200,50, which this preview leaves out. Once the counter exists, the file is checked again, and that check has the true figures.";

/** A file's amounts become numbers only for a counter that exists. @param {Api.SampleWarning} warning @param {import("./sample.js").Sample} sample */
const mayYetCount = ({ code }, { isLive }) => !isLive && code === "not_a_number";

/** @param {Api.SampleWarning} warning @param {Mender} mender @param {import("./sample.js").Sample} sample */
function warningOf(warning, mender, sample) {
  const { code, field, nearest, event } = warning;
  const mend = mender(warning);
  const words = warningInWords(warning);
  const told = mayYetCount(warning, sample)
    ? `${words.replace(" is no number in ", " is no plain number in ").replace(/ An event with such a value is rejected.*$/, "")} ${REREAD}`
    : words;
  return notice(
    "warning",
    h("p", {}, told),
    mend && button(h("bdi", {}, `Use ${nearest}`), mend),
    event && disclosure(`${code} ${field}`, "See an event", h("pre", {}, event)),
  );
}

/** @param {Api.Key[]} keys @param {string} template */
function percentileTable(keys, template) {
  const titles = ["Key", "Median", "90th", "99th"].map((title) => h("th", { scope: "col" }, title));
  const rows = keys.map((key) =>
    h(
      "tr",
      {},
      h("td", {}, h("bdi", {}, keyLabel(template, key))),
      [key.value, key.p90, key.p99].map((value) => h("td", {}, number(value ?? null, true))),
    ),
  );
  return h("table", "percentiles", h("thead", {}, h("tr", {}, titles)), h("tbody", {}, rows));
}

/** @param {Api.Preview} preview @param {Api.Definition} draft */
function keysOf({ keys, keyCount, more }, { template, aggregation }) {
  if (!keyCount) return null;
  const shown = keys.slice(0, SHOWN_KEYS);
  const part = keyCount > shown.length ? `the largest ${shown.length} of ` : "";
  const all = more ? `the first ${plural(keyCount, "key")}` : plural(keyCount, "key");
  const isPercentile = aggregation === "percentile";
  const what = isPercentile ? "Percentiles" : valueName(aggregation);
  return h(
    "div",
    "stack tight",
    h("h3", {}, `${what} in the sample: ${part}${all}`),
    isPercentile
      ? percentileTable(shown, template)
      : ranking(
          shown,
          ({ key }, ...content) => h("div", { class: "row", title: key }, ...content),
          (key) => keyLabel(template, key),
        ),
    (isPercentile || shown.some(({ estimated }) => estimated)) &&
      h("p", "note", "≈ marks an estimate."),
    more &&
      h(
        "p",
        "note",
        "The sample has more keys than a preview holds, so larger ones may be missing.",
      ),
  );
}

/** @param {Api.Preview} preview @param {string} title */
function rejectsOf({ rejects, rejected }, title) {
  if (!rejected) return null;
  const causes = rejects.map(({ message, count, event }) => {
    const summary = [
      h("span", "message", inFormsTerms(message)),
      h("span", "badge paused", grouped(count)),
    ];
    const cause = disclosure(message, summary, h("pre", {}, event));
    cause.className = "reject";
    return cause;
  });
  const rest = rejects.reduce((left, { count }) => left - count, rejected);
  const others = rest > 0 && h("p", "note", `And ${grouped(rest)} for other causes.`);
  return h("div", {}, h("h3", {}, title), causes, others);
}

/**
 * @param {Api.Preview} preview @param {Api.Definition} draft
 * @param {import("./sample.js").Sample} sample @param {Mender} mender gives what takes up a warning's suggestion
 * @returns {Child[]}
 */
export function previewOf(preview, draft, sample, mender) {
  const { sampled, matched, counted, filtered, repeated, rejected } = preview;
  const warnings = (preview.warnings ?? []).map((each) => warningOf(each, mender, sample));
  const isOpen = preview.warnings?.some((each) => mayYetCount(each, sample));
  if (!matched) {
    const nothing = sampled
      ? empty(
          "No sampled event matches",
          `None of ${sample.inWords(sampled)} is for this counter. If its events are rare or yet to come, you can go on all the same.`,
        )
      : empty("No events yet", [
          h("a", { href: "#/load" }, "Load a file"),
          ", or create the counter now and send events later.",
        ]);
    return [warnings, nothing, rulesPreview(preview)];
  }
  const effects = effectsOf(preview, draft).map(([part, effect]) =>
    h("div", {}, h("dt", {}, h("bdi", {}, part)), h("dd", {}, effect)),
  );
  return [
    h("p", "note", `A sample, and not the counter's totals: ${sample.inWords(sampled)}.`),
    warnings,
    h(
      "dl",
      "figures small",
      figure(isOpen ? "Counted, at least" : "Counted", grouped(counted)),
      figure("Filtered out", grouped(filtered)),
      repeated > 0 && figure("Repeats", grouped(repeated)),
      figure(isOpen ? "Rejected, at most" : "Rejected", grouped(rejected)),
    ),
    effects.length > 0 && h("dl", "effects", effects),
    keysOf(preview, draft),
    rejectsOf(preview, isOpen ? "Left out of this preview" : "Would be rejected"),
    examplesOf(preview.examples, draft),
    rulesPreview(preview),
  ];
}
