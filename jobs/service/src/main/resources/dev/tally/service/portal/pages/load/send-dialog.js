/** Asks before a send, which cannot be taken back. */
import { confirm } from "../kit/confirm.js";
import { h } from "../kit/dom.js";
import { Problem } from "../service/api.js";
import { plural } from "../words/numbers.js";
import { moment } from "../words/times.js";
import { titledList } from "./parts.js";
import { risksOf } from "./risks.js";
import { sentFiles } from "./sent-files.js";
import { gainInWords, UNKNOWN_IDS } from "./wording.js";

/**
 * @param {import("./file-load.js").FileLoad} load @param {Api.FileChecked} checked
 * @param {() => Promise<void>} refreshCounters @param {AbortSignal} signal
 */
export function askToSend(load, checked, refreshCounters, signal) {
  const { file, choices } = load;
  const { events, rejected, counters, reading } = checked;
  const sentAt = sentFiles.lastTime(file);
  const consents = risksOf(checked, choices.zone, sentAt).map(({ consent }) => {
    const box = h("input", { type: "checkbox" });
    return { box, label: h("label", "check", box, consent) };
  });
  const gains = counters.map((each) => [h("strong", {}, each.name), ` ${gainInWords(each)}`]);
  const details = h(
    "div",
    "stack load-consent",
    titledList("What it adds", gains),
    choices.amend && h("p", {}, UNKNOWN_IDS),
    rejected > 0 && h("p", {}, `${plural(rejected, "event")} would be rejected.`),
    consents.length > 0 &&
      h(
        "div",
        "stack tight",
        h("h3", {}, "Tick to confirm"),
        consents.map(({ label }) => label),
      ),
  );

  async function send() {
    const unticked = consents.find(({ box }) => !box.checked);
    if (unticked) {
      unticked.box.focus();
      throw new Problem(0, "unconfirmed", "Tick each box, or cancel and change the options.");
    }
    await refreshCounters();
    // Cancel may have been pressed meanwhile.
    if (!details.isConnected) return;
    if (checked !== load.checked || sentAt !== sentFiles.lastTime(file)) {
      const why =
        "A counter has changed, or another tab has sent this file. Nothing was sent now. Cancel, and look at the check again.";
      throw new Problem(0, "outdated", why);
    }
    load.start(checked);
  }

  const { earliest = null, latest = null, zone } = reading.time ?? {};
  const span =
    earliest === null || latest === null
      ? ""
      : ` Its times run from ${moment(earliest, zone)} to ${moment(latest, zone)} (${zone}).`;
  const effect = choices.amend ? "replace the events with their ids, and cannot" : "cannot";
  const consequence = `The events of “${file.name}” ${effect} be taken back once they are sent.${span}`;
  confirm(`Send ${plural(events, "event")}?`, consequence, "Send now", send, signal, details);
}
