/** Who changed a counter, and when. Only the role admin may see it. */

import { fill, h } from "../kit/dom.js";
import { button, failure, loading } from "../kit/widgets.js";
import { get } from "../service/api.js";
import { stringify } from "../service/json.js";
import { poll } from "../service/poll.js";
import { rulesInWords } from "../words/alerts.js";
import { closingInWords } from "../words/billing.js";
import { defaultsInWords, filterOf } from "../words/conditions.js";
import { relabelled, sentence } from "../words/problems.js";
import { moment } from "../words/times.js";

const PAGE = 10;

/** @param {string} name @param {Api.Change["to"]} fields */
function shown(name, fields) {
  const value = fields?.[name];
  if (name === "alerts" && Array.isArray(value)) return rulesInWords(value).join("; ") || "none";
  if (name === "defaults")
    return defaultsInWords(/** @type {Api.Counter["defaults"]} */ (value)) || "none";
  // An entry from before counters had a resolution lacks it.
  if (name === "resolution") return stringify(value ?? "15m");
  if (Array.isArray(value)) return filterOf({ filter: value }) || "none";
  const text = stringify(value ?? "");
  return text === '""' ? "none" : text;
}

/** @param {Api.Change} change @param {Api.Change | undefined} earlier the one just before it */
function entry({ time, action, via, by, from, to }, earlier) {
  const fields = action === "edited" ? Object.keys(to ?? {}) : [];
  const ownVerb = new Map([
    ["paused", to?.paused ? "paused" : "resumed"],
    ["closedBefore", closingInWords(from?.closedBefore, to?.closedBefore)],
  ]).get(fields.join());
  const verb = ownVerb ?? (action === "created" && earlier ? "restored" : action);
  const edits = (ownVerb ? [] : fields).map((name) =>
    h(
      "p",
      "muted",
      sentence(`${relabelled(name)}: ${shown(name, to)} (was: ${shown(name, from)})`),
    ),
  );
  const who = `${by ? ` by ${by}` : ""}${via === "sql" ? " in SQL" : ""}`;
  const what = h("p", {}, verb.charAt(0).toUpperCase() + verb.slice(1), who);
  return h("li", {}, h("span", "muted", moment(time)), h("div", {}, what, edits));
}

/** @param {number} counterId a name would also find earlier counters @param {AbortSignal} signal */
export function changesPanel(counterId, signal) {
  let pages = 1;
  const list = h("div", "stack tight", loading());

  /** @param {AbortSignal} signal */
  async function load(signal) {
    /** @type {Api.Change[]} */
    const changes = [];
    // One more than is shown tells whether there are older ones.
    const count = pages * PAGE;
    for (let page = 0; page < pages && changes.length === page * (PAGE + 1); page++) {
      const params = { counterId, limit: PAGE + 1, before: changes.at(-1)?.id };
      changes.push(...(await get("v1/history", params, signal)).changes);
    }
    const entries = changes.slice(0, count).map((change, i) => entry(change, changes[i + 1]));
    const older = button(
      "Show older",
      () => {
        pages++;
        refresh();
      },
      "quiet add",
    );
    older.dataset.id = "older";
    const none = !changes.length && h("p", "muted", "No change is on record.");
    fill(list, h("ol", "changes", entries), none, changes.length > count && older);
  }

  const refresh = poll(signal, 30_000, load, (error) => fill(list, failure(error, refresh)));
  return { element: h("section", "card stack", h("h2", {}, "History"), list), refresh };
}
