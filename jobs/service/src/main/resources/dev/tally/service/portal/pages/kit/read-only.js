import { signOut } from "../service/token.js";
import { h } from "./dom.js";
import { button, empty, heading } from "./widgets.js";

/** In place of a page that is for admins. @param {string} title @param {string} deed what it is for */
export function readOnlyPage(title, deed) {
  const advice = `${deed} takes a token with the role admin.`;
  const refusal = empty("Your token may only read", advice, button("Use another token", signOut));
  return h("div", "stack", heading(title), h("div", "card", refusal));
}
