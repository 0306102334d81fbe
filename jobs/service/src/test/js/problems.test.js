import assert from "node:assert/strict";
import { test } from "node:test";
import { editInWords, pausesInWords } from "#pages/words/counting-changes.js";
import { inPlainWords } from "#pages/words/problems.js";

const plain = (message) => inPlainWords({ code: "invalid_request", message }).text;

test("a refusal names what the page shows, and leaves quoted text alone", () => {
  assert.equal(plain('fromTime: "toTime" is not a time'), 'The start "toTime" is not a time.');
  assert.equal(plain('toTime: "1" is before fromTime "2"'), "The range ends before it starts.");
  assert.equal(
    plain("valueField: is required with an eventType"),
    "The value field is required with an event type.",
  );
  assert.equal(
    plain("name: another counter is already called a"),
    "The name: another counter is already called a.",
  );
});

test("the cause of an outage is only a detail", () => {
  assert.deepEqual(inPlainWords({ code: "overloaded", message: "Too many lookups." }), {
    text: "Tally is busy. Try again in a moment.",
    detail: "Too many lookups.",
  });
});

test("an edit is told with its time and what it replaced", () => {
  const from = { eventType: "trip", filter: [] };
  assert.deepEqual(editInWords({ time: 60, from }, "UTC"), {
    since: "Its event type and filter apply from 1 Jan 1970, 00:01.",
    before:
      "What was counted before then is still in the totals. Earlier event type: trip. Earlier filter: none.",
  });
  assert.equal(pausesInWords({ pauses: [] }), "");
  assert.match(
    pausesInWords({ pauses: [{ fromTime: 0, toTime: 60 }] }, "UTC"),
    /paused from 1 Jan 1970, 00:00 until 1 Jan 1970, 00:01\./,
  );
});
