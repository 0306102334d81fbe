/** The bearer token. It is kept for the life of the tab, and never put in a URL. */
import { h } from "../kit/dom.js";

const STORED = "tally.token";

/** Fires `change` when the user has given a new token, or its role is in doubt. */
export const tokens = new EventTarget();

/** @type {Promise<void> | null} */
let asking = null;

export const hasToken = () => sessionStorage.getItem(STORED) !== null;

export function signOut() {
  sessionStorage.removeItem(STORED);
  location.reload();
}

/** @returns {Record<string, string>} */
export function authorization(token = sessionStorage.getItem(STORED)) {
  if (token === null) return {};
  // A header holds bytes, and the service reads the token's as UTF-8.
  return { Authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}` };
}

/** Resolves once the user has given a token that may read. All callers share one dialog. */
export function askForToken() {
  asking ??= ask().finally(() => {
    asking = null;
    tokens.dispatchEvent(new Event("change"));
  });
  return asking;
}

/** Why the token is of no use, or empty. @param {string} token */
async function objection(token) {
  try {
    const { ok, status } = await fetch("portal/settings", { headers: authorization(token) });
    if (status === 401) return "This token is not known.";
    if (status === 403) return "This token may not read. Use one with the role read or admin.";
    return ok ? "" : `The server answered with HTTP ${status}.`;
  } catch {
    return "Tally did not answer. Check that it is running.";
  }
}

/** @returns {Promise<void>} */
function ask() {
  const input = h("input", {
    id: "token",
    type: "password",
    required: true,
    autocomplete: "current-password",
    "aria-describedby": "token-error",
  });
  const error = h(
    "p",
    { id: "token-error", class: "error", role: "alert" },
    hasToken() && "Your token is no longer accepted.",
  );
  const form = h(
    "form",
    "stack",
    h("h2", { id: "token-title" }, "Sign in to Tally"),
    h("p", "muted", "Paste a token from Tally's settings. It is kept until you close this tab."),
    h("div", "field", h("label", { for: "token" }, "Token"), input, error),
    h("div", "actions", h("button", "primary", "Sign in")),
  );
  const dialog = h("dialog", { "aria-labelledby": "token-title" }, form);
  // Nothing works without a token, so Escape does not dismiss this.
  dialog.addEventListener("close", () => dialog.isConnected && dialog.showModal());
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const token = input.value.trim();
      error.textContent = await objection(token);
      if (error.textContent) return input.select();
      sessionStorage.setItem(STORED, token);
      dialog.remove();
      resolve();
    });
  });
}
