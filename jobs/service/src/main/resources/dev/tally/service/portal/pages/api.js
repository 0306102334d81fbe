/** Calls the service. URLs are relative, so the portal also works under a proxy's path prefix. */
import { parse, stringify } from "./json.js";
import { query } from "./links.js";
import { askForToken, authorization } from "./token.js";

const PATIENCE_MILLIS = 60_000;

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

/**
 * The answer's text. On a 401 it asks for a token and tries again.
 * @param {string} method @param {string} url @param {unknown} [body] @param {AbortSignal} [signal]
 * @returns {Promise<string>}
 */
export async function call(method, url, body, signal) {
  const sent = authorization();
  const timeout = AbortSignal.timeout(PATIENCE_MILLIS);
  let response;
  let text;
  try {
    response = await fetch(url, {
      method,
      headers: { ...sent, ...(body ? { "Content-Type": "application/json" } : {}) },
      body: body ? stringify(body) : null,
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    });
    text = await response.text();
  } catch {
    signal?.throwIfAborted();
    throw new Problem(0, "unreachable", "Tally did not answer. Check that it is running.");
  }
  if (response.ok) return text;
  if (response.status === 401) {
    // Another call may have got a token while this one was under way.
    if (sent.Authorization === authorization().Authorization) await askForToken();
    return call(method, url, body, signal);
  }
  const problem = response.headers.get("Content-Type")?.includes("problem+json") ? parse(text) : {};
  const detail = problem.detail ?? `The server answered with HTTP ${response.status}.`;
  throw new Problem(response.status, problem.code ?? "", detail);
}

/** @param {string} path @param {import("./links.js").Params} params @param {AbortSignal} [signal] */
export async function get(path, params, signal) {
  return parse(await call("GET", path + query(params), null, signal));
}

/** @param {string} method @param {string} path @param {object} body @param {AbortSignal} [signal] */
export async function send(method, path, body, signal) {
  return parse(await call(method, path, body, signal));
}

/** @param {string} name */
export const counterPath = (name) => `v1/counters/${encodeURIComponent(name)}`;
