/** Where the Bill tab says what became of a closing or a correction, which may take a while. */
import { fill, h } from "../kit/dom.js";
import { button, failure, notice } from "../kit/widgets.js";

/** @typedef {{tone: "info" | "warning" | "bad", sentences: string[], link?: HTMLElement}} Outcome */

/** @param {AbortSignal} signal */
export function reportArea(signal) {
  const element = h("div", { class: "stack tight bill-report", tabindex: -1 });

  /** Each piece of work has its own line, so a second one hides no failure of the first. */
  function add() {
    for (const told of element.querySelectorAll(":scope > .settled")) told.remove();
    const line = element.appendChild(h("div"));
    // A dialog that is closing hands the focus to its opener, which is about to go.
    setTimeout(() => element.focus());
    return line;
  }

  /** @param {HTMLElement} line @param {Outcome} outcome */
  function settle(line, { tone, sentences, link }) {
    const text = sentences.map((sentence) => h("p", {}, sentence));
    const dismiss = button("Dismiss", () => line.remove(), "quiet");
    line.className = "settled";
    fill(line, notice(tone, h("div", "told", text, link), dismiss));
  }

  /** @param {HTMLElement} line @param {unknown} error */
  function fail(line, error) {
    line.className = "settled";
    fill(line, failure(error));
  }

  let preparing = false;

  return {
    element,
    /**
     * Runs what leads to a question, one at a time. The focus stays unless there is something to tell.
     * @param {() => Promise<Outcome | null>} work
     */
    async prepare(work) {
      if (preparing) return;
      preparing = true;
      const opener = document.activeElement;
      opener?.setAttribute("aria-busy", "true");
      try {
        const outcome = await work();
        if (outcome) settle(add(), outcome);
      } catch (error) {
        if (!signal.aborted) fail(add(), error);
      }
      opener?.removeAttribute("aria-busy");
      preparing = false;
    },
    /** @param {string} meanwhile @param {(say: (text: string) => void) => Promise<Outcome>} work */
    async follow(meanwhile, work) {
      const line = add();
      /** @param {string} text */
      const say = (text) => fill(line, notice("info", text, h("progress", { "aria-label": text })));
      say(meanwhile);
      try {
        settle(line, await work(say));
      } catch (error) {
        if (!signal.aborted) fail(line, error);
      }
    },
  };
}
