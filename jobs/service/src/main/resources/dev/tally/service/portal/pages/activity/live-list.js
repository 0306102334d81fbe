/** A list that follows its data, and leaves alone what the user is reading. */
import { h } from "../kit/dom.js";

/** @template T @typedef {{element: HTMLElement, show(item: T): void}} Row */

/** @param {HTMLElement} element */
const isOpen = (element) => element.matches("details[open], :has(details[open])");

/** @param {HTMLElement} element */
function isInUse(element) {
  const selection = getSelection();
  const selected = selection?.isCollapsed === false && element.contains(selection.anchorNode);
  return selected || isOpen(element) || element.contains(document.activeElement);
}

/**
 * A row lives as long as its key, or while it is open. Rows change places only while the list is
 * not in use, since an element that moves loses the focus and the selection.
 * @template T @param {string} className @param {() => Row<T>} newRow
 */
export function liveList(className, newRow) {
  const element = h("div", className);
  /** @type {Map<string, Row<T>>} */
  const rows = new Map();

  /** @param {[string, T][]} items with their keys @param {number} most of those that are not open */
  function show(items, most = items.length) {
    const wanted = items.filter(([key], index) => {
      const row = rows.get(key);
      return index < most || (row && isInUse(row.element));
    });
    const keys = new Set(wanted.map(([key]) => key));
    for (const [key, row] of rows) {
      if (keys.has(key) || isOpen(row.element)) continue;
      row.element.remove();
      rows.delete(key);
    }
    const mayMove = !isInUse(element);
    wanted.forEach(([key, item], index) => {
      const row = rows.get(key) ?? newRow();
      const there = element.children.item(index);
      if (!rows.has(key)) element.insertBefore(row.element, mayMove ? there : null);
      else if (mayMove && there !== row.element) element.insertBefore(row.element, there);
      rows.set(key, row);
      row.show(item);
    });
    return items.length - wanted.length;
  }

  /** For another view, which must keep nothing of this one. */
  function clear() {
    rows.clear();
    element.replaceChildren();
  }

  return { element, show, clear };
}
