/** Light or dark: the system's choice, until the user picks the other. */
import { h } from "./dom.js";
import { icon } from "./widgets.js";

const STORED = "tally.theme";

/** Fires `change` when the colours have changed, for what is drawn on a canvas. */
export const themes = new EventTarget();

export function themeButton() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const preferred = () => (system.matches ? "dark" : "light");
  const other = () => ((localStorage.getItem(STORED) ?? preferred()) === "dark" ? "light" : "dark");
  const button = h("button", { type: "button", class: "quiet square", click: toggle });

  function toggle() {
    if (other() === preferred()) localStorage.removeItem(STORED);
    else localStorage.setItem(STORED, other());
    apply();
  }

  function apply() {
    document.documentElement.dataset.theme = localStorage.getItem(STORED) ?? "system";
    button.title = `Switch to the ${other()} theme`;
    button.ariaLabel = button.title;
    button.replaceChildren(icon(other()));
    themes.dispatchEvent(new Event("change"));
  }

  system.addEventListener("change", apply);
  apply();
  return button;
}
