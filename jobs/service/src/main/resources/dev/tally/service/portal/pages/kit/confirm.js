import { fill, h } from "./dom.js";
import { button, failure } from "./widgets.js";

/**
 * Asks before something that may lose totals. A failure shows in the dialog.
 * @param {string} question @param {string} consequence @param {string} verb
 * @param {() => Promise<void>} act @param {AbortSignal} signal @param {HTMLElement} [choice]
 */
export function confirm(question, consequence, verb, act, signal, choice) {
  const problem = h("div");
  const go = button(
    verb,
    async () => {
      go.disabled = true;
      await act().then(
        () => dialog.close(),
        (error) => fill(problem, failure(error)),
      );
      go.disabled = false;
    },
    "primary danger",
  );
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-label": question, close: () => dialog.remove() },
    h(
      "div",
      "stack",
      h("h2", {}, question),
      h("p", "muted", consequence),
      choice,
      problem,
      h(
        "div",
        "actions",
        button("Cancel", () => dialog.close()),
        go,
      ),
    ),
  );
  signal.addEventListener("abort", () => dialog.close());
  document.body.append(dialog);
  dialog.showModal();
}
