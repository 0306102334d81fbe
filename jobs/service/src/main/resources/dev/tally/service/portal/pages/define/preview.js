/** What a draft counter makes of recent events. */
import { h } from "../kit/dom.js";
import { empty, figure, notice, ranking } from "../kit/widgets.js";
import { grouped, plural } from "../words/numbers.js";
import { keyLabel } from "../words/templates.js";

const SHOWN_KEYS = 10;

/** @param {Api.Preview} preview @param {string} template */
export function previewOf(preview, template) {
  const { sampled, matched, counted, filtered, repeated, rejected, keyCount, keys } = preview;
  if (!sampled) {
    return [
      empty(
        "No events yet",
        "Send some with tally send, or create the counter now and send them later.",
      ),
    ];
  }
  if (!matched) {
    const advice = `None of the latest ${plural(sampled, "event")} is for this counter. Check the event type.`;
    return [empty("No recent event matches", advice)];
  }
  const rejects = preview.rejects.map(({ message, count, event }) =>
    h(
      "details",
      "reject",
      h("summary", {}, h("span", "message", message), h("span", "badge paused", grouped(count))),
      h("pre", {}, event),
    ),
  );
  return [
    ...(preview.warnings ?? []).map(({ message }) => notice("warning", message)),
    h(
      "dl",
      "figures small",
      figure("Counted", grouped(counted)),
      figure("Filtered out", grouped(filtered)),
      repeated > 0 && figure("Repeats", grouped(repeated)),
      figure("Rejected", grouped(rejected)),
    ),
    keyCount > 0 &&
      h(
        "h3",
        {},
        (keyCount > SHOWN_KEYS ? `Largest ${SHOWN_KEYS} of ` : "") + plural(keyCount, "key"),
      ),
    ranking(
      keys.slice(0, SHOWN_KEYS),
      ({ key }, ...content) => h("div", { class: "row", title: key }, ...content),
      (key) => keyLabel(template, key),
    ),
    rejected > 0 && h("div", {}, h("h3", {}, "Would be rejected"), rejects),
    h(
      "p",
      "note",
      `From the latest ${plural(sampled, "event")} of all types. Nothing is saved yet.`,
    ),
  ];
}
