/** Saves an edit, and lets the user choose if someone else has saved one meanwhile. */
import { h } from "../kit/dom.js";
import { button } from "../kit/widgets.js";
import { editCounter, getCounter, Problem, refused } from "../service/api.js";
import { comparison } from "./edits.js";

/** @typedef {"theirs" | "mine" | "neither"} Choice */

/** @param {ReturnType<typeof comparison>[number]} row */
function fieldOf({ label, before, theirs, mine, clashes }) {
  /** @param {string} who @param {string | null} text */
  const side = (who, text) =>
    h(
      "div",
      {},
      h("dt", {}, who),
      h("dd", text ? "" : "muted", h("bdi", {}, text ?? "Not changed")),
    );
  return h(
    "section",
    { class: "compared", "aria-label": label },
    h("div", "titled", h("h3", {}, label), clashes && h("span", "badge paused", "Both changed it")),
    h("dl", {}, side("Before", before), side("Theirs", theirs), side("Mine", mine)),
  );
}

/** @param {ReturnType<typeof comparison>} rows @param {AbortSignal} signal @returns {Promise<Choice>} */
function choose(rows, signal) {
  const question = "This counter was changed while you edited it";
  const lost = rows.filter(({ clashes }) => clashes).map(({ label }) => label.toLowerCase());
  const outcome = lost.length
    ? `replaces their ${new Intl.ListFormat("en").format(lost)}, and keeps their other changes`
    : "keeps all of their changes too";
  /** @param {string} label @param {Choice} choice */
  const option = (label, choice, look = "") => button(label, () => dialog.close(choice), look);
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "conflict", "aria-label": question },
    h(
      "div",
      "stack",
      h("h2", { tabindex: -1, autofocus: true }, question),
      h("div", {}, rows.map(fieldOf)),
      h(
        "p",
        "muted",
        `Your changes are not saved yet. Keeping theirs discards yours. Applying yours on top ${outcome}.`,
      ),
      h(
        "div",
        "actions",
        option("Back to the form", "neither", "quiet"),
        option("Keep theirs", "theirs"),
        option("Apply mine on top", "mine", "primary"),
      ),
    ),
  );
  signal.addEventListener("abort", () => dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(/** @type {Choice} */ (dialog.returnValue || "neither"));
    });
  });
}

/**
 * Throws a 404 if the counter was deleted, also if another has its name by now.
 * @param {Api.Tagged} base as the edit began @param {import("./edits.js").Fields} changes
 * @param {AbortSignal} signal
 * @returns {Promise<boolean>} false if the user went back to the form
 */
export async function saveEdit(base, changes, signal) {
  for (let seen = base; ; ) {
    try {
      await editCounter(seen, changes);
      return true;
    } catch (error) {
      if (!refused(error, 412)) throw error;
    }
    seen = await getCounter(base.name, signal);
    if (seen.id !== base.id) throw new Problem(404, "unknown_counter", "It was deleted.");
    const choice = await choose(comparison(base, seen, changes), signal);
    if (choice !== "mine") return choice === "theirs";
  }
}
