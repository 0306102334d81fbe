/** Answers that stay slow are asked for less often, and keep the service busy a fifth of the time. */
const REST_PER_WORK = 4;
const LONGEST_REST_MILLIS = 60_000;

/**
 * Runs `work` now and then again and again, while the tab is visible and until `signal` aborts.
 * @param {AbortSignal} signal
 * @param {number} millis the least time between runs
 * @param {(signal: AbortSignal) => Promise<void>} work
 * @param {(error: unknown) => void} failed
 * @param {number} longestRestMillis
 * @returns {() => void} abandons the run under way, and starts the next at once
 */
export function poll(signal, millis, work, failed, longestRestMillis = LONGEST_REST_MILLIS) {
  let current = new AbortController();
  let timer = 0;
  let tookBefore = 0;

  async function run() {
    clearTimeout(timer);
    current.abort();
    if (signal.aborted) return;
    current = new AbortController();
    const mine = AbortSignal.any([signal, current.signal]);
    const began = performance.now();
    try {
      await work(mine);
    } catch (error) {
      if (!mine.aborted) failed(error);
    }
    if (mine.aborted) return;
    // One slow run, as at a cold start or a sign-in, must not freeze the page for a minute.
    const took = performance.now() - began;
    const rest = Math.min(REST_PER_WORK * Math.min(took, tookBefore), longestRestMillis);
    tookBefore = took;
    timer = setTimeout(() => document.hidden || run(), Math.max(millis, rest));
  }

  document.addEventListener("visibilitychange", () => document.hidden || run(), { signal });
  queueMicrotask(run);
  return run;
}

/** Runs `work` once the calls have paused. @param {AbortSignal} signal @param {() => void} work */
export function debounced(signal, work) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(() => signal.aborted || work(), 250);
  };
}
