import assert from "node:assert/strict";
import { test } from "node:test";
import { billingOf, closingInWords } from "#pages/words/billing.js";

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
