/** The state of the job, asked for once on behalf of all that show it. */
import { exchange } from "./api.js";
import { parse } from "./json.js";
import { poll } from "./poll.js";

const EVERY_MILLIS = 3000;
const PATIENCE_MILLIS = 8000;

const changes = new EventTarget();
let polling = false;

/** @type {Api.Status | null | undefined} */
let latest;

/** @param {Api.Status | null} status */
function publish(status) {
  latest = status;
  changes.dispatchEvent(new Event("status"));
}

/** A service that hangs must not leave the last status standing. @param {AbortSignal} signal */
async function ask(signal) {
  const { text } = await exchange("GET", "v1/status", null, signal, "", PATIENCE_MILLIS);
  publish(parse(text));
}

/**
 * Calls the listener with the latest status if there is one, and with each new one.
 * @param {AbortSignal} signal
 * @param {(status: Api.Status | null) => void} listener gets null while the service does not answer
 */
export function followPipeline(signal, listener) {
  const tell = () => latest !== undefined && listener(latest);
  changes.addEventListener("status", tell, { signal });
  tell();
  if (polling) return;
  polling = true;
  poll(new AbortController().signal, EVERY_MILLIS, ask, () => publish(null), EVERY_MILLIS);
}
