/** Builds elements. A string always becomes a text node or an attribute's value, never markup. */

/** @typedef {Node | string | null | undefined | false} Part */
/** @typedef {Part | Part[]} Child */

/** @param {Child[]} children */
const nodes = (children) => /** @type {(Node | string)[]} */ (children.flat().filter(Boolean));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string | number | boolean | undefined | (() => unknown)>} attributes
 *   a string is the class, and a function listens to the event of its name
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  const named = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(named)) {
    if (typeof value === "function") element.addEventListener(name, () => value());
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...nodes(children));
  return element;
}

/** @param {string} tag @param {Record<string, string>} attributes @param {Node[]} children */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * Replaces an element's content. If it looks the same, the old nodes stay, and with them the
 * selection and the listeners. Otherwise focus passes to the new element with the same `data-id`.
 * @param {HTMLElement} parent @param {Child[]} children
 */
export function fill(parent, ...children) {
  const fresh = [...h("div", {}, ...children).childNodes];
  const old = parent.childNodes;
  if (fresh.length === old.length && fresh.every((node, i) => node.isEqualNode(old.item(i))))
    return;
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const id = focused?.getAttribute("data-id");
  parent.replaceChildren(...fresh);
  for (const heir of id ? parent.querySelectorAll("[data-id]") : []) {
    if (heir instanceof HTMLElement && heir.dataset.id === id) heir.focus({ preventScroll: true });
  }
}
