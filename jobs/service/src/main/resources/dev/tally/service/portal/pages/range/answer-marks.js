/** What an answer says about itself: the range that it covers, and whether that can still change. */
import { fill, h } from "../kit/dom.js";
import { button, notice } from "../kit/widgets.js";
import { followPipeline } from "../service/pipeline.js";
import { freshness } from "../words/freshness.js";
import { notesInWords } from "../words/notes.js";
import { ago, END_OF_TIME, HOUR, localText, now, stepName } from "../words/times.js";

const LIVE_FOR_SECONDS = 15;

/** @param {Api.Answer} answer @param {string} zone */
export function rangeUsed({ fromTime, toTime }, zone, current = now()) {
  /** Without the weekday, but with the offset that tells a repeated hour's two apart. @param {number} time */
  const bound = (time) => stepName(time, "1m", zone).replace(/^\w+ /, "");
  const start = fromTime ? bound(fromTime) : "The beginning";
  if (toTime >= END_OF_TIME) return fromTime ? `From ${start}` : "All time";
  const open = fromTime <= current && current < toTime && toTime - current <= 900;
  return `${start} until ${open ? "now" : bound(toTime)}`;
}

/**
 * A slow answer is asked for again only after a long rest, and is not live meanwhile.
 * @param {ReturnType<typeof freshness>} fresh @param {number} readAt
 * @returns {ReturnType<typeof freshness>}
 */
export function aged(fresh, readAt, current = now()) {
  if (fresh?.tone !== "active" || current - readAt <= LIVE_FOR_SECONDS) return fresh;
  const why = "Answers are slow, so this is refreshed less often.";
  return { label: `Read ${ago(readAt, current)}`, tone: "warning", why };
}

/**
 * The line under a title, and the service's notes. Call `show` with each answer, and with null
 * while there is none that is current.
 * @param {CounterVisit} visit
 * @param {(changes: {to: string}) => void} [change] moves the end of a custom range
 */
export function answerMarks({ signal, counter, follow }, change) {
  const [used, state, notes] = [h("span", "range-used"), h("span"), h("div", "stack tight")];
  /** @type {Api.Answer | null} */
  let shown = null;
  let shownAt = 0;
  /** @type {Api.Status | null | undefined} */
  let status;

  function mark() {
    const fresh = shown && aged(freshness(shown, counter().status, status), shownAt);
    fill(state, fresh && h("span", { class: `live ${fresh.tone}`, title: fresh.why }, fresh.label));
  }

  /** @param {{text: string, dayIsCut: boolean}} note @param {Api.Answer} answer @param {string} zone */
  function noted({ text, dayIsCut }, { toTime }, zone) {
    const to = `${localText(toTime + HOUR, zone).slice(0, 10)}T00:00`;
    const extend = dayIsCut && change && button("Extend to midnight", () => change({ to }));
    if (extend) extend.dataset.id = to;
    return notice("warning", h("span", "said", text), extend);
  }

  follow(mark);
  followPipeline(signal, (latest) => {
    status = latest;
    mark();
  });

  return {
    line: h("p", "note", used, state),
    notes,
    /** @param {Api.Answer | null} answer @param {string} zone */
    show(answer, zone) {
      [shown, shownAt] = [answer, now()];
      mark();
      if (!answer) return;
      fill(used, rangeUsed(answer, zone));
      fill(
        notes,
        notesInWords(answer, zone).map((note) => noted(note, answer, zone)),
      );
    },
  };
}
