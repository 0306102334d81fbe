import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { withReading } from "#pages/status/rate.js";
import { warningTitle } from "#pages/status/state-words.js";

const running = (processed) => ({ state: "running", lag: 0, processed });

/** The rate after each status, which came at that second. */
function rates(...statuses) {
  let readings = [];
  return statuses.map(([second, status]) => {
    readings = withReading(readings, status, second * 1000);
    return readings.at(-1)?.rate ?? null;
  });
}

test("a job that is not running has no rate, and the next is measured afresh", () => {
  const stalled = { ...running(30), state: "stalled" };
  assert.deepEqual(
    rates([0, running(0)], [3, running(30)], [6, stalled], [9, running(900)], [12, running(903)]),
    [null, 10, null, null, 1],
  );
});

test("no rate is taken across an outage or a hidden tab", () => {
  assert.deepEqual(rates([0, running(0)], [3, null], [6, running(60)]), [null, null, null]);
  assert.deepEqual(rates([0, running(0)], [600, running(6000)], [603, running(6000)]), [
    null,
    null,
    0,
  ]);
});

test("every warning of the manual has a title", () => {
  const manual = readFileSync(
    new URL("../../../../../docs/monitoring.md", import.meta.url),
    "utf8",
  );
  const section = manual.split("## Warnings")[1].split("\n## ")[0];
  const codes = section
    .match(/^\| [^|]+/gm)
    .join()
    .match(/[a-z]+_[a-z_]+/g);
  assert.ok(codes.length > 1);
  for (const code of codes) assert.notEqual(warningTitle(code), warningTitle(""), code);
});
