import { h } from "../kit/dom.js";
import { query } from "../kit/links.js";
import { button, failure, notice } from "../kit/widgets.js";
import { whyRefused } from "../range/refusals.js";

/** @import { View } from "./view.js" */

/**
 * Shows an error. One that the view has caused comes with a way on, if `change` is given.
 * @param {unknown} error @param {View} view @param {() => void} retry
 * @param {(changes: Partial<View>) => void} [change]
 */
export function refusal(error, view, retry, change) {
  const why = whyRefused(error, view);
  if (!why) return failure(error, retry);
  const { title, text, way } = why;
  const on = way && change && button(way.label, () => change(way.changes));
  // `fill` keeps a button that looks the same, and with it the listener for an earlier view.
  if (on) on.dataset.id = query(way.changes);
  return notice("bad", h("span", "said", `${title}. ${text}`), on);
}
