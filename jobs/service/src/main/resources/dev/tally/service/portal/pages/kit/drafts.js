/** What was typed and not saved yet. It lasts as long as the tab, and so outlives a reload. */
import { parse, stringify } from "../service/json.js";

const PREFIX = "tally.draft.";

/**
 * The name of a draft about one counter. A name passes on when its counter is deleted, and ids
 * start again on a fresh stack at the same address.
 * @param {string} purpose @param {Pick<Api.Counter, "id" | "name" | "template">} counter
 */
export const draftOf = (purpose, { id, name, template }) =>
  `${purpose} ${stringify([id, name, template])}`;

/** @param {string} name @returns {any} null if there is none */
export function readDraft(name) {
  try {
    return parse(sessionStorage.getItem(PREFIX + name) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} name @param {unknown} draft */
export function keepDraft(name, draft) {
  try {
    sessionStorage.setItem(PREFIX + name, stringify(draft));
  } catch {
    // The storage is full. An older draft must not come back as if it were this one.
    dropDraft(name);
  }
}

/** @param {string} name */
export function dropDraft(name) {
  sessionStorage.removeItem(PREFIX + name);
}
