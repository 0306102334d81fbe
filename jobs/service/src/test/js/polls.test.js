import assert from "node:assert/strict";
import { test } from "node:test";
import { followPipeline } from "#pages/service/pipeline.js";
import { poll } from "#pages/service/poll.js";

let token = null;
let millis = 0;
let rested = () => {};
globalThis.document = new EventTarget();
globalThis.sessionStorage = { getItem: () => token };
globalThis.setTimeout = (run, rest) => rested(rest, run);
performance.now = () => millis;

/** How long a poll rests after each of runs that take so long. */
function restsAfter(runsMillis) {
  const rests = [];
  const work = async () => {
    millis += runsMillis[rests.length];
  };
  return new Promise((resolve, reject) => {
    rested = (rest, run) => (rests.push(rest) < runsMillis.length ? run() : resolve(rests));
    poll(new AbortController().signal, 2000, work, reject);
  });
}

test("work that stays slow earns a longer rest, and one slow run does not", async () => {
  assert.deepEqual(await restsAfter([30_000, 10, 30_000, 10]), [2000, 2000, 2000, 2000]);
  assert.deepEqual(await restsAfter([5000, 5000, 30_000, 30_000]), [2000, 20_000, 20_000, 60_000]);
});

test("a slow sign-in does not pass for a service that hangs", async () => {
  const timeouts = [];
  AbortSignal.timeout = () => timeouts[timeouts.push(new AbortController()) - 1].signal;
  globalThis.fetch = async (_, { signal }) => {
    signal.throwIfAborted();
    if (token) return new Response('{"state": "running"}');
    for (const timeout of timeouts) timeout.abort();
    token = "given at last";
    return new Response("", { status: 401 });
  };
  const first = await new Promise((tell) => followPipeline(new AbortController().signal, tell));
  assert.deepEqual(first, { state: "running" });
});
