import { h } from "../kit/dom.js";
import { counterLink, query } from "../kit/links.js";
import { onlyKey } from "./groups.js";

/**
 * If a view's filter leaves one key, the other tabs that show it.
 * @param {Api.Counter} counter @param {import("./view.js").View} view
 */
export function keyLinks({ name, template, itemized }, { filter, range, from, to, zone, step, p }) {
  const key = onlyKey(template, filter);
  if (key === null) return null;
  const shared = { key, range, from, to, zone };
  /** @param {string} label @param {string} tab @param {Record<string, string>} others */
  function link(label, tab, others) {
    const href = counterLink(name, tab) + query({ ...shared, ...others });
    return h("a", { href, "aria-label": `${label} of ${key}`, "data-id": `${tab} ${key}` }, label);
  }
  return h(
    "span",
    "key-links",
    link("Overview", "", { step, p }),
    itemized && link("Lines", "bill", {}),
  );
}
