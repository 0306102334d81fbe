/** A counter's largest keys in the range. It also picks the first key and range to show. */

import { fill, h } from "../kit/dom.js";
import { button, failure, loading, ranking } from "../kit/widgets.js";
import { boundsOf } from "../range/ranges.js";
import { get, refused } from "../service/api.js";
import { debounced, poll } from "../service/poll.js";
import { grouped, plural } from "../words/numbers.js";
import { fieldsOf, keyLabel, keyPrefix } from "../words/templates.js";

/** @import { View } from "./view.js" */

const FIRST_KEYS = 12;
const MOST_KEYS = 1000;

/**
 * @param {Api.Counter} counter @param {View} view changed in place by `change`
 * @param {(changes: Partial<View>, how?: "replaceState") => void} change
 * @param {() => void} noKey called while there is no key to show
 * @param {AbortSignal} signal
 */
export function keysPanel(counter, view, change, noKey, signal) {
  let limit = FIRST_KEYS;
  /** @type {Api.Key[]} */
  let keys = [];
  const [firstField] = fieldsOf(counter.template);
  const list = h("div", "keys", loading());
  const foot = h("div", "card-foot");
  const search = h("input", {
    type: "search",
    placeholder: `${firstField} starts with…`,
    "aria-label": `Keys whose ${firstField} starts with`,
    value: view.prefix,
    input: debounced(signal, () => change({ prefix: search.value }, "replaceState")),
  });

  /** @param {string} range @param {AbortSignal} signal */
  async function find(range, signal) {
    const prefix = keyPrefix(counter.template, view.prefix);
    const which = { counter: counter.name, prefix, limit };
    try {
      const bounds = { ...boundsOf({ ...view, range }), zone: view.zone };
      /** @type {Api.Top} */
      const { keys, candidates } = await get("v1/top", { ...which, ...bounds }, signal);
      const more = keys.length === limit && candidates > limit;
      return { keys, more, note: more ? `Top ${grouped(limit)}` : plural(keys.length, "key") };
    } catch (error) {
      if (!refused(error, 400, 413)) throw error;
      /** @type {Api.Keys} */
      const { keys, next } = await get("v1/keys", which, signal);
      return { keys, more: next !== null, note: `Not ranked. ${error.message}` };
    }
  }

  /** @param {AbortSignal} signal */
  async function load(signal) {
    let range = view.range || "7d";
    let found = await find(range, signal);
    if (!view.range && !found.keys.length) {
      range = "all";
      found = await find(range, signal);
    }
    keys = found.keys;
    const key = view.key || keys[0]?.key;
    if (!key) noKey();
    else if (!view.key || !view.range) change({ key, range }, "replaceState");
    draw();
    const more = button("Show more", () => {
      limit = Math.min(MOST_KEYS, limit * 4);
      reload();
    });
    more.dataset.id = "more";
    fill(
      foot,
      keys.length > 0 && h("span", "note", found.note),
      found.more && limit < MOST_KEYS && more,
    );
  }

  function draw() {
    list.ariaBusy = null;
    if (!keys.length) {
      const why = view.prefix
        ? "No key in this range starts so. Case matters."
        : "No keys in this range.";
      return fill(list, h("p", "state muted", why));
    }
    /** @type {Parameters<typeof ranking>[1]} */
    const row = ({ key }, ...content) =>
      h(
        "button",
        {
          type: "button",
          class: "row",
          title: key,
          "data-id": key,
          "aria-pressed": String(key === view.key),
          click() {
            change({ key });
            draw();
          },
        },
        ...content,
      );
    fill(
      list,
      ranking(keys, row, (key) => keyLabel(counter.template, key)),
    );
  }

  const reload = poll(signal, 3000, load, (error) => {
    list.ariaBusy = null;
    fill(list, failure(error, reload));
    fill(foot);
    if (!view.key) noKey();
  });

  const head = h("h2", { id: "keys-title" }, "Top keys");
  return {
    element: h(
      "section",
      { class: "card stack tight", "aria-labelledby": head.id },
      head,
      firstField && search,
      list,
      foot,
    ),
    refresh() {
      list.ariaBusy = "true";
      reload();
    },
  };
}
