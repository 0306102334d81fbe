/** A counter's largest keys in the range. It also picks the first key and range to show. */

import { fill, h } from "../kit/dom.js";
import { button, failure, loading, ranking } from "../kit/widgets.js";
import { rangeUsed } from "../range/answer-marks.js";
import { choseByDefault } from "../range/carried.js";
import { ALL_TIME, whyRefused } from "../range/refusals.js";
import { debounced, poll } from "../service/poll.js";
import { valueName } from "../words/aggregations.js";
import { fieldsOf, keyLabel } from "../words/templates.js";
import { countInWords, findKeys, hasKeys, listable } from "./keys.js";
import { wayOn } from "./remark-widgets.js";
import { whyNoKey } from "./remarks.js";

/** @import { View } from "./view.js" */

const FIRST_KEYS = 12;

/**
 * @param {CounterVisit} visit @param {View} view changed in place by `change`
 * @param {(changes: Partial<View>, how?: "replaceState") => void} change
 * @param {(why: import("./remarks.js").Remark, answer?: Api.Answer) => void} noKey
 *   called while there is no key to show
 */
export function keysPanel(visit, view, change, noKey) {
  const { template, aggregation } = visit.counter();
  let limit = FIRST_KEYS;
  /** @type {import("./keys.js").FoundKeys | null} */
  let found = null;
  const fields = fieldsOf(template);
  const title = h("h2", { id: "keys-title" }, "Top keys");
  const basis = h("p", "note");
  const list = h("div", "keys", loading());
  const foot = h("div", "card-foot");
  const hint = h("p", "note");
  const search = h("input", {
    type: "search",
    placeholder: `Search ${fields.join(", ")}`,
    "aria-label": "Search keys",
    value: view.prefix,
    input: debounced(visit.signal, () => change({ prefix: search.value }, "replaceState")),
  });

  /** @param {AbortSignal} signal */
  async function load(signal) {
    const counter = visit.counter();
    let range = view.range || "7d";
    let latest = await findKeys(counter, { ...view, range }, signal);
    const suits = latest.more || latest.keys.some(({ key }) => !view.key || key === view.key);
    if (!view.range && !suits) {
      range = "all";
      latest = await findKeys(counter, { ...view, range }, signal);
    }
    const key = view.key || latest.keys[0]?.key;
    if (!key) {
      const elsewhere = await hasKeys(counter.name, signal);
      noKey(whyNoKey(counter, view, elsewhere, visit.mayEdit), latest.ranking);
    } else if (!view.key || !view.range) settleOn(key, range);
    found = latest;
    list.ariaBusy = null;
    const measure = `By ${valueName(aggregation, view.p).toLowerCase()}`;
    fill(basis, found.ranking && `${measure} · ${rangeUsed(found.ranking, view.zone)}`);
    draw();
  }

  /** Fills in what the address leaves open. @param {string} key @param {string} range */
  function settleOn(key, range) {
    if (!view.range) choseByDefault({ ...view, range });
    change({ key, range }, "replaceState");
  }

  function draw() {
    if (!found) return;
    const keys = found.keys.slice(0, Math.min(limit, listable(found)));
    fill(title, found.ranking || !keys.length ? "Top keys" : "Keys");
    fill(hint, found.byStart && "Among so many keys, only their start is searched. Case matters.");
    fill(list, keys.length ? ranking(keys, row, (key) => keyLabel(template, key)) : none());
    const more = button("Show more", () => {
      limit *= 4;
      draw();
    });
    more.dataset.id = "more";
    fill(
      foot,
      keys.length > 0 && h("span", "note", countInWords(found, keys.length)),
      keys.length < listable(found) && more,
    );
  }

  function none() {
    const where = view.range && view.range !== "all" ? " in this range" : "";
    const wider = where && view.prefix && wayOn({ ...ALL_TIME, label: "Search all time" }, change);
    const why = view.prefix ? `No key${where} matches.` : `No keys${where}.`;
    return h("div", "state", h("p", "muted", why), wider);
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

  const reload = poll(visit.signal, 3000, load, (error) => {
    found = null;
    list.ariaBusy = null;
    const why = whyRefused(error, view);
    fill(list, why ? h("p", "state muted", `${why.title}.`) : failure(error, reload));
    fill(foot);
    fill(basis);
    if (!view.key) noKey(why ?? { title: "No key to chart", text: "The keys did not load." });
    else if (!view.range) settleOn(view.key, "7d");
  });

  return {
    element: h(
      "section",
      { class: "card stack tight", "aria-labelledby": title.id },
      h("div", {}, title, basis),
      fields.length > 0 && search,
      hint,
      list,
      foot,
    ),
    refresh() {
      if (document.activeElement !== search) search.value = view.prefix;
      list.ariaBusy = "true";
      reload();
    },
  };
}
