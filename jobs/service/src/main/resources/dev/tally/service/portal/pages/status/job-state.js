/** The job's state and warnings, for each page that shows them. */
import { fill, h } from "../kit/dom.js";
import { notice } from "../kit/widgets.js";
import { followPipeline } from "../service/pipeline.js";
import { stateInWords, warningTitle } from "./state-words.js";

/** @param {Api.Status["warnings"][number]} warning */
function warningNotice({ code, message }) {
  const words = h("div", {}, h("strong", {}, warningTitle(code)), h("p", {}, message));
  return notice("warning", words, h("code", {}, code));
}

/** @param {AbortSignal} signal */
export function jobState(signal) {
  const [title, meaning] = [h("h2", { "aria-live": "polite" }, "Checking…"), h("p", "muted")];
  const reason = h("p");
  const verdict = h("div", "card verdict", title, meaning, reason);
  const warnings = h("div", "stack tight");
  followPipeline(signal, (status) => {
    const words = stateInWords(status);
    verdict.className = `card verdict ${words.tone}`;
    fill(title, words.title);
    fill(meaning, words.meaning);
    fill(reason, status?.reason);
    fill(
      warnings,
      status?.warnings.map(warningNotice),
      Boolean(status?.warnings.length) &&
        h("p", "note", "Pass a warning on to whoever runs Tally. It goes away once it is mended."),
    );
  });
  return h("div", "stack tight", verdict, warnings);
}
