import { query } from "../kit/links.js";
import { accepted, Problem } from "./api.js";
import { parse } from "./json.js";

/**
 * Asks for totals. Unlike `get`, it waits as long as reading all their keys takes.
 * @param {import("../kit/links.js").Params} params @param {AbortSignal} signal
 * @returns {Promise<Api.Totals>}
 */
export async function scan(params, signal) {
  const response = await accepted(`v1/totals${query(params)}`, { signal });
  const answer = await response
    .text()
    .then(parse)
    .catch(() => null);
  signal.throwIfAborted();
  if (answer) return answer;
  throw new Problem(0, "incomplete", "The answer broke off before its end, so it is not used.");
}
