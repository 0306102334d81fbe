import assert from "node:assert/strict";
import { test } from "node:test";
import { parse, stringify } from "#pages/service/json.js";
import { axisLabels, compare, grouped } from "#pages/words/numbers.js";

const AWKWARD = [
  "9007199254740993",
  "-12345678901234567890123456789012345678.000000000001",
  "1000000000000000000000",
  "0.0000001",
  "119124.97",
  "12.10",
  "0",
];

test("a number keeps every digit through JSON, both ways", () => {
  for (const digits of AWKWARD) {
    const text = `{"value":${digits},"in":[${digits},null,true]}`;
    assert.equal(String(parse(text).value), digits);
    assert.equal(Number(parse(text).value), Number(digits));
    assert.equal(stringify(parse(text)), text);
  }
});

test("times stay numbers, and strings are left alone", () => {
  const value = { time: 1727215200, key: 'a\\":9007199254740993,"\\', 1.5: "1.50", none: null };
  assert.deepEqual(parse(JSON.stringify(value)), value);
});

test("an event of a mebibyte of escapes is read", () => {
  const event = '"'.repeat(1 << 20);
  assert.equal(parse(JSON.stringify({ event })).event, event);
});

test("only the whole part is grouped", () => {
  assert.equal(grouped(parse("-9007199254740993.1234567")), "-9,007,199,254,740,993.1234567");
  assert.equal(grouped(-100), "-100");
  assert.equal(grouped(1000), "1,000");
});

test("values that are one double still compare by their digits", () => {
  assert.equal(compare(parse("9007199254740993"), 9007199254740992), 1);
  assert.equal(compare(-0.5, -0.25), -1);
  assert.equal(compare(parse("12.10"), 12.1), 0);
});

test("an axis's labels are short, and differ", () => {
  assert.deepEqual(axisLabels([0, 500000, 1000000]), ["0", "500K", "1M"]);
  assert.deepEqual(axisLabels([1000100, 1000200]), ["1.0001M", "1.0002M"]);
  assert.deepEqual(axisLabels([0.1 + 0.2, 0.0004]), ["0.3", "0.0004"]);
});
