import assert from "node:assert/strict";
import { test } from "node:test";
import { lastDeletedFirst } from "#pages/counter/deletion.js";
import { editInWords, pausesInWords, recountInWords } from "#pages/words/counting-changes.js";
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
    "Another counter is already called a.",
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

test("the question before counting again says what is lost and what comes back", () => {
  const told = (counter, changes, prospect = { whole: true }) =>
    recountInWords(counter, { pauses: [], ...changes }, prospect, "UTC");
  const plainly = told({}, {});
  assert.equal(plainly.loss, "");
  assert.doesNotMatch(plainly.differences.join(), /pause|closed|earlier name|amend|alerts/);
  const all = told({ itemized: true }, { pauses: [{}], furthestClosing: 60, renamed: true });
  assert.match(all.differences.join(), /during a pause, or for a period that was closed/);
  assert.match(all.differences.join(), /earlier name.*Voids and amends/);
  assert.match(
    told({}, {}, { whole: false, oldest: 60 }).loss,
    /sent before 1 Jan 1970, 00:01, and may lack some/,
  );
});

test("Undo is for the counter that was deleted last, whatever its id", () => {
  const kept = [9, 5, 5].map((purgeAt, id) => ({ id, purgeAt }));
  assert.deepEqual(
    lastDeletedFirst(kept).map(({ id }) => id),
    [0, 2, 1],
  );
});
