/** Shows a remark, with the button that leads on. */
import { h } from "../kit/dom.js";
import { query } from "../kit/links.js";
import { button, empty, notice } from "../kit/widgets.js";

/** @import { Remark } from "./remarks.js" */
/** @typedef {(changes: Partial<import("./view.js").View>) => void} Change */

/** @param {Remark["way"]} way @param {Change} change */
export function wayOn(way, change) {
  if (!way) return null;
  const element = button(way.label, () => change(way.changes));
  // `fill` keeps a button that looks the same, and with it the listener for an earlier view.
  element.dataset.id = query({ way: way.label, ...way.changes });
  return element;
}

/** @param {Remark} remark @param {Change} change */
export const remarkNotice = ({ text, way }, change) =>
  notice("info", h("span", "said", text), wayOn(way, change));

/** @param {[string, string]} link its address and label */
export const linkButton = ([href, label]) =>
  h("a", { class: "button", href, "data-id": label }, label);

/** In place of the chart. @param {Remark} remark @param {Change} change */
export function remarkState({ title = "", text, way, links = [] }, change) {
  const ways =
    (way || links.length > 0) && h("div", "actions", wayOn(way, change), links.map(linkButton));
  return empty(title, text, ways);
}
