/** Uploads a file, and reads the answer line by line. `fetch` cannot tell how far an upload is. */
import { query } from "../kit/links.js";
import { exchange, Problem, refused } from "../service/api.js";
import { parse } from "../service/json.js";
import { askForToken, authorization } from "../service/token.js";
import { LOST, STOPPED } from "./wording.js";

/**
 * While `uploading`, it counts bytes.
 * @typedef {Omit<Api.FileProgress, "kind" | "phase"> & {phase: Api.FileProgress["phase"] | "uploading"}} Progress
 */

/** The service writes a line every few seconds. */
const SILENCE_MILLIS = 120_000;

/** A browser refuses to read a file that has changed since it was chosen. @param {File} file */
async function requireUnchanged(file) {
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    const detail = "The file has changed or moved since you chose it, or cannot be read.";
    throw new Problem(0, "unreadable", detail);
  }
}

/** @param {XMLHttpRequest} request */
function problemOf(request) {
  const isProblem = request.getResponseHeader("Content-Type")?.includes("problem+json");
  const { code = "", detail = `The server answered with HTTP ${request.status}.` } = isProblem
    ? parse(request.responseText)
    : {};
  return new Problem(request.status, code, detail);
}

/**
 * @param {File} file @param {Record<string, string>} parameters
 * @param {(progress: Progress) => void} advance @param {AbortSignal} signal
 * @returns {Promise<Api.FileOutcome>}
 */
function post(file, parameters, advance, signal) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const abort = () => request.abort();
    let taken = 0;
    let watchdog = 0;

    function heard() {
      clearTimeout(watchdog);
      watchdog = setTimeout(abort, SILENCE_MILLIS);
    }

    function readLines() {
      heard();
      if (request.status !== 200) return;
      const fresh = request.responseText.slice(taken, request.responseText.lastIndexOf("\n") + 1);
      taken += fresh.length;
      for (const text of fresh.split("\n").filter(Boolean)) {
        /** @type {Api.FileLine} */
        const line = parse(text);
        if (line.kind === "progress") advance(line);
        else resolve(line);
      }
    }

    request.upload.addEventListener("progress", ({ loaded }) => {
      heard();
      if (!taken)
        advance({ phase: "uploading", done: loaded, total: file.size, sent: 0, sentToLine: 0 });
    });
    request.addEventListener("progress", readLines);
    request.addEventListener("loadend", () => {
      readLines();
      clearTimeout(watchdog);
      signal.removeEventListener("abort", abort);
      const lost = new Problem(0, "lost", LOST);
      reject([0, 200].includes(request.status) ? lost : problemOf(request));
    });
    signal.addEventListener("abort", abort);
    const name = [...file.name].slice(0, 120).join("");
    request.open("POST", `portal/files${query({ name, ...parameters })}`);
    const headers = { "Content-Type": "application/octet-stream", ...authorization() };
    for (const [header, value] of Object.entries(headers)) request.setRequestHeader(header, value);
    request.send(file);
    heard();
  });
}

/**
 * It tries again only after a 401, which takes no event.
 * @type {typeof post}
 */
export async function transfer(file, parameters, advance, signal) {
  await requireUnchanged(file);
  if (signal.aborted) throw new Problem(0, "stopped", STOPPED);
  const token = authorization().Authorization;
  try {
    return await post(file, parameters, advance, signal);
  } catch (error) {
    if (!refused(error, 401)) throw error;
    if (token === authorization().Authorization) await askForToken();
    return transfer(file, parameters, advance, signal);
  }
}

/**
 * Asks the service to end a send. One that is `stopping` still answers with what it has sent.
 * One that is `unbegun` will never begin in the copy of the service that answered.
 * @param {string} once the send's id @returns {Promise<"stopping" | "unbegun" | "unknown">}
 */
export function recall(once) {
  return exchange("DELETE", `portal/files${query({ once })}`).then(
    ({ status }) => (status === 204 ? "stopping" : "unbegun"),
    () => "unknown",
  );
}
