import { fill, h } from "./dom.js";
import { button, failure } from "./widgets.js";

/**
 * Asks before something that may lose totals, one question at a time. Once it is answered, the
 * dialog stays until `act` has ended: to close it would pass for a cancel, and hide a failure.
 * @param {string} question @param {string} consequence @param {string} verb
 * @param {() => Promise<void>} act @param {AbortSignal} signal @param {HTMLElement} [choice]
 */
export function confirm(question, consequence, verb, act, signal, choice) {
  if (signal.aborted || document.querySelector("dialog.question[open]")) return;
  const problem = h("div");
  let acting = false;

  /** @param {boolean} isUnderWay */
  function setActing(isUnderWay) {
    acting = cancel.disabled = isUnderWay;
    // A disabled button would drop the focus.
    go.ariaBusy = isUnderWay ? "true" : null;
  }

  /** @param {MouseEvent} click */
  async function answer(click) {
    // The second half of a double click on the opener may land here.
    if (acting || click.detail > 1) return;
    fill(problem);
    setActing(true);
    try {
      await act();
      setActing(false);
      dialog.close();
    } catch (error) {
      setActing(false);
      if (!signal.aborted) fill(problem, failure(error));
    }
  }

  const cancel = button("Cancel", () => dialog.close());
  // A link in the text would otherwise get the focus.
  cancel.autofocus = !choice?.querySelector("input, select, textarea");
  const go = h("button", { type: "button", class: "primary danger" }, verb);
  go.addEventListener("click", answer);
  choice?.addEventListener("input", () => fill(problem));
  const dialog = h(
    "dialog",
    { class: "question", "aria-label": question, "aria-description": consequence },
    h(
      "div",
      "stack",
      h("h2", {}, question),
      h("p", "muted", consequence),
      choice,
      problem,
      h("div", "actions", cancel, go),
    ),
  );
  dialog.addEventListener("cancel", (event) => acting && event.preventDefault());
  // A browser lets a second Escape close it all the same.
  dialog.addEventListener("close", () => {
    if (!acting || signal.aborted) return dialog.remove();
    dialog.showModal();
    go.focus();
  });
  signal.addEventListener("abort", () => dialog.close());
  document.body.append(dialog);
  dialog.showModal();
}
