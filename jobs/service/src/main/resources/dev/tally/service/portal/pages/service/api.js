/** Calls the service. URLs are relative, so the portal also works under a proxy's path prefix. */

import { query } from "../kit/links.js";
import { parse, stringify } from "./json.js";
import { askForToken, authorization, hasToken, tokens } from "./token.js";

const PATIENCE_MILLIS = 60_000;
const READERS_ONLY = "portal/settings";
const ADMIN_ONLY = "portal/admin";

/** A refusal by the service, or with status 0 a failure to reach it. */
export class Problem extends Error {
  /** @param {number} status @param {string} code @param {string} detail */
  constructor(status, code, detail) {
    super(detail);
    this.status = status;
    this.code = code;
  }
}

/** @param {unknown} error @param {number[]} statuses @returns {error is Problem} */
export function refused(error, ...statuses) {
  return error instanceof Problem && statuses.includes(error.status);
}

const unreachable = () =>
  new Problem(0, "unreachable", "Tally did not answer. Check that it is running.");

/**
 * A response that is no refusal, with its body unread. If the token is of no use, it asks for another
 * and tries again.
 * @param {string} url @param {RequestInit & {headers?: Record<string, string>}} request
 * @returns {Promise<Response>}
 */
export async function accepted(url, request) {
  const sent = authorization();
  const response = await fetch(url, { ...request, headers: { ...sent, ...request.headers } }).catch(
    () => Promise.reject(unreachable()),
  );
  if (response.ok) return response;
  const forbidden = response.status === 403;
  if (response.status === 401 || (forbidden && url === READERS_ONLY && hasToken())) {
    // Another call may have got a token while this one was under way.
    if (sent.Authorization === authorization().Authorization) await askForToken();
    return accepted(url, request);
  }
  // The token may have been given a lesser role.
  if (forbidden && url !== READERS_ONLY && url !== ADMIN_ONLY)
    tokens.dispatchEvent(new Event("change"));
  const isProblem = response.headers.get("Content-Type")?.includes("problem+json");
  const problem = isProblem ? parse(await response.text().catch(() => "{}")) : {};
  const detail =
    problem.detail ?? `A server in front of Tally did not pass this on (HTTP ${response.status}).`;
  throw new Problem(response.status, problem.code ?? "", detail);
}

/**
 * @param {string} method @param {string} url @param {unknown} [body] @param {AbortSignal} [signal]
 * @param {string} [ifMatch] @param {number} patienceMillis
 * @returns {Promise<{text: string, tag: string, status: number}>}
 */
export async function exchange(
  method,
  url,
  body,
  signal,
  ifMatch,
  patienceMillis = PATIENCE_MILLIS,
) {
  try {
    const response = await accepted(url, {
      method,
      headers: {
        ...(body ? { "Content-Type": "application/json" } : {}),
        ...(ifMatch ? { "If-Match": ifMatch } : {}),
      },
      body: body ? stringify(body) : null,
      // Read anew for each try, so that the time spent on signing in does not count.
      get signal() {
        const timeout = AbortSignal.timeout(patienceMillis);
        return signal ? AbortSignal.any([signal, timeout]) : timeout;
      },
    });
    const text = await response.text().catch(() => Promise.reject(unreachable()));
    // A proxy that compresses an answer marks its tag as weak.
    const tag = response.headers.get("ETag")?.replace(/^W\//, "") ?? "";
    return { text, tag, status: response.status };
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  }
}

/** An answer of any length, which may take long. @param {string} url @param {AbortSignal} signal */
export async function blobOf(url, signal) {
  const cutShort = new Problem(0, "incomplete", "The download broke off, so no file was saved.");
  return (await accepted(url, { signal })).blob().catch(() => Promise.reject(cutShort));
}

/**
 * The answer's text.
 * @param {string} method @param {string} url @param {unknown} [body] @param {AbortSignal} [signal]
 */
export async function call(method, url, body, signal) {
  return (await exchange(method, url, body, signal)).text;
}

/** @param {string} path @param {import("../kit/links.js").Params} params @param {AbortSignal} [signal] */
export async function get(path, params, signal) {
  return parse(await call("GET", path + query(params), null, signal));
}

/** @param {string} method @param {string} path @param {object} body @param {AbortSignal} [signal] */
export async function send(method, path, body, signal) {
  return parse(await call(method, path, body, signal));
}

export function mayAdminister() {
  return call("GET", ADMIN_ONLY).then(
    () => true,
    (error) => (refused(error, 403) ? false : Promise.reject(error)),
  );
}

/** @param {string} name */
export const counterPath = (name) => `v1/counters/${encodeURIComponent(name)}`;

/** @param {{text: string, tag: string}} answer @returns {Api.Tagged} */
export const tagged = ({ text, tag }) => ({ ...parse(text), tag });

/** @param {string} name @param {AbortSignal} signal */
export async function getCounter(name, signal) {
  return tagged(await exchange("GET", counterPath(name), null, signal));
}

/** Refused with 412 if the counter is no longer as seen. @param {Api.Tagged} seen @param {object} changes */
export async function editCounter({ name, tag }, changes) {
  return tagged(await exchange("PATCH", counterPath(name), changes, undefined, tag));
}

/** Refused likewise. @param {Api.Tagged} seen @param {boolean} keep */
export async function deleteCounter({ name, tag }, keep) {
  await exchange("DELETE", `${counterPath(name)}?keep=${keep}`, null, undefined, tag);
}

/** @param {AbortSignal} signal @returns {Promise<Api.Counter[]>} */
export async function readCounters(signal) {
  return (await get("v1/counters", {}, signal)).counters;
}
