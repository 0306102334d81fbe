import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { FileLoad } from "#pages/load/file-load.js";
import { sentFiles } from "#pages/load/sent-files.js";
import { checkTitle } from "#pages/load/wording.js";
import { Problem } from "#pages/service/api.js";
import { checked, counter } from "./load-samples.js";

/** A checked load, and its requests, which the test answers. */
async function checkedLoad(recall) {
  const stored = new Map();
  const value = { getItem: (name) => stored.get(name), setItem: stored.set.bind(stored) };
  Object.defineProperty(globalThis, "localStorage", { value, configurable: true });
  const requests = [];
  const transfer = (_, parameters, advance, signal) =>
    new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(new Problem(0, "lost", "Lost.")));
      const then = (end) => (result) => settled(end(result));
      requests.push({ parameters, advance, answer: then(resolve), fail: then(reject) });
    });
  const load = new FileLoad({ name: "sales.csv", size: 9 }, [counter()], { transfer, recall });
  load.check();
  await requests.pop().answer(checked());
  return { load, requests };
}

test("a double click sends once", async () => {
  const { load, requests } = await checkedLoad();
  const shown = load.checked;
  load.start(shown);
  load.start(shown);
  await requests[0].answer({ kind: "sent", sent: 10 });
  load.start(shown);
  assert.deepEqual(
    requests.map(({ parameters }) => parameters.mode),
    ["send"],
  );
});

test("a change of an option ends the check's validity at once", async () => {
  const { load, requests } = await checkedLoad();
  const shown = load.checked;
  load.choose({ dateOrder: "mdy" });
  load.start(shown);
  assert.equal(load.checked, null);
  assert.deepEqual(requests, []);
});

test("confirming the assumed zone needs no second check", async () => {
  const { load } = await checkedLoad();
  load.choose({ zone: load.assumedZone });
  assert.ok(load.checked);
});

test("the late answer to an earlier check is not shown", async () => {
  const { load, requests } = await checkedLoad();
  load.check();
  load.check();
  await requests[0].answer(checked());
  assert.equal(load.checked, null);
  await requests[1].answer(checked({ events: 3 }));
  assert.equal(load.checked.events, 3);
});

test("only a change to a counter that the file reaches checks again", async () => {
  const { load, requests } = await checkedLoad();
  load.meet([counter({ status: "backfilling" }), counter({ id: 2, name: "b", eventType: "ride" })]);
  assert.equal(requests.length, 0);
  load.meet([counter({ filter: [{ field: "a", op: "exists" }] })]);
  assert.equal(requests.length, 1);
});

test("a send is forgotten only if it is certain to have taken nothing", async () => {
  for (const [status, code, inDoubt] of [
    [503, "overloaded", false],
    [413, "", false],
    [0, "unreadable", false],
    [0, "lost", true],
    [409, "conflict", true],
    [503, "", true],
    [504, "", true],
  ]) {
    const { load, requests } = await checkedLoad();
    load.start(load.checked);
    await requests[0].fail(new Problem(status, code, "No."));
    assert.equal(load.send?.ending.kind === "lost", inDoubt, `${status} ${code}`);
    assert.equal(sentFiles.lastTime(load.file) !== undefined, inDoubt);
    assert.equal(requests.length, 1);
  }
});

test("a check that fails after a broken send does not say that nothing was sent", async () => {
  const { load, requests } = await checkedLoad();
  load.start(load.checked);
  await requests[0].fail(new Problem(0, "lost", "No."));
  load.check();
  await requests[1].fail(new Problem(0, "lost", "No."));
  assert.equal(checkTitle(load), "The check did not finish");
});

test("a send that fails without saying where is in doubt", async () => {
  const failed = { kind: "failed", phase: "sending", sent: 0, inDoubt: null };
  const after = async (unsentFromLine) => {
    const { load, requests } = await checkedLoad();
    load.start(load.checked);
    await requests[0].answer({ ...failed, unsentFromLine });
    return load;
  };
  assert.equal((await after(null)).send.ending.kind, "lost");
  assert.equal(checkTitle(await after(2)), "This send took no events");
});

test("a stop waits for the service's own account, and is in doubt without one", async () => {
  const stopped = async (answer, done = 9) => {
    const { load, requests } = await checkedLoad(async () => answer);
    load.start(load.checked);
    requests[0].advance({ phase: "uploading", done, total: 9, sent: 0 });
    await Promise.all([load.stop(), load.stop()]);
    await requests[0].answer({ kind: "failed", sent: 4, inDoubt: null });
    return load;
  };
  assert.equal((await stopped("stopping")).send.ending.sent, 4);
  assert.equal((await stopped("unknown")).send.ending.kind, "lost");
  assert.equal((await stopped("unbegun")).send.ending.kind, "lost");
  const prevented = await stopped("unbegun", 3);
  assert.equal(prevented.send, null);
  assert.match(prevented.error.message, /sent nothing/);
});
