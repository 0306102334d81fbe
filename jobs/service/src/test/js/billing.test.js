import assert from "node:assert/strict";
import { test } from "node:test";
import { billingOf, closingInWords, closingRefusal } from "#pages/words/billing.js";

test("a copy keeps what its aggregation can have, and never a closing", () => {
  const counter = { itemized: true, late: "carry", closedBefore: 900 };
  assert.deepEqual(billingOf(counter, "sum"), { itemized: true, late: "carry" });
  assert.deepEqual(billingOf(counter, "avg"), { itemized: true, late: "reject" });
  assert.deepEqual(billingOf(counter, "max"), { itemized: false, late: "reject" });
  assert.deepEqual(billingOf({}, "count"), { itemized: false, late: "reject" });
});

test("history tells a close from a reopening", () => {
  const [march, april] = [1741996800, 1744675200];
  assert.match(closingInWords(null, april), /^closed the time before .*Apr.*2025/);
  assert.match(closingInWords(april, march), /^reopened the time from .*Mar.*2025/);
  assert.equal(closingInWords(april, null), "reopened all time");
});

test("a refused closing is told in plain words, unless its cause is not foreseen", () => {
  const told = (status, message) => closingRefusal({ status, message });
  assert.match(told(400, "before: 2999-01-01T00:00:00Z is not in the past"), /not ended yet/);
  assert.match(
    told(409, "The counter x is backfilling. Close it once that has ended."),
    /past events/,
  );
  assert.match(told(409, "before: … To move that back, set reopen to true"), /closed already/);
  assert.match(told(412, ""), /changed or replaced/);
  assert.match(told(503, ""), /safe to try again/);
  assert.equal(told(403, "This token may not"), "");
});
