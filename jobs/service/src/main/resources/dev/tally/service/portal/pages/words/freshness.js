/** How far an answer can be trusted to hold all its events. */
import { now } from "./times.js";

/** Under load some events are always on their way. Beyond this, the numbers are not live. */
const LIVE_WITHIN_SECONDS = 15;

/**
 * Null for a past range of a healthy job, and while the job's state is not known yet.
 * @param {Api.Answer} answer @param {Api.Counter["status"]} counterStatus
 * @param {Api.Status | null | undefined} status null if the service did not answer
 * @returns {{label: string, tone: "active" | "info" | "warning", why: string} | null}
 */
export function freshness(answer, counterStatus, status, current = now()) {
  if (answer.final)
    return { label: "Final", tone: "info", why: "The period is closed, so this does not change." };
  if (status === undefined) return null;
  if (status === null)
    return { label: "Not connected", tone: "warning", why: "Tally did not answer." };
  if (status.state !== "running")
    return { label: "Not counting", tone: "warning", why: "Recent events may be missing." };
  if (counterStatus === "paused" && answer.toTime > current)
    return { label: "Paused", tone: "warning", why: "New events are skipped." };
  // Zero stands for unknown, as during any counter's backfill.
  const behind =
    counterStatus === "backfilling" ||
    (status.lag !== 0 && current - status.completeThrough > LIVE_WITHIN_SECONDS);
  if (behind)
    return { label: "Catching up", tone: "warning", why: "Some events are not counted yet." };
  if (answer.toTime <= current) return null;
  return { label: "Live", tone: "active", why: "New events show within seconds." };
}
