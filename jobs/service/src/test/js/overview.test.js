import assert from "node:assert/strict";
import { test } from "node:test";
import { valueName } from "#pages/words/aggregations.js";
import { percentileChoices, readPercentile } from "#pages/words/percentiles.js";
import { dimensionsOf, keyOf } from "#pages/words/templates.js";

test("a key and its fields' values give each other", () => {
  const template = "r:{a}:by:{__proto__}";
  const key = "r:12%3A30:by:5%253A";
  const dimensions = dimensionsOf(template, key);
  assert.deepEqual(Object.entries(dimensions), [
    ["a", "12:30"],
    ["__proto__", "5%3A"],
  ]);
  assert.equal(keyOf(template, dimensions), key);
  assert.deepEqual(dimensionsOf("total", "total"), {});
  for (const foreign of ["s:1:by:2", "r:1:by", "r::by:2", "r:1:by:2:3"])
    assert.equal(dimensionsOf(template, foreign), null);
});

test("a percentile is read from a link, named and offered", () => {
  const read = (p, aggregation = "percentile") =>
    readPercentile(new URLSearchParams({ p }), aggregation);
  assert.deepEqual(
    ["95.0", "0", "50", "101", "-1", "x"].map((p) => read(p)),
    ["95", "0", "", "", "", ""],
  );
  assert.equal(read("95", "sum"), "");
  assert.deepEqual(
    ["", "1", "11", "22", "99.1"].map((p) => valueName("percentile", p).split(" ")[0]),
    ["Median", "1st", "11th", "22nd", "99.1th"],
  );
  assert.deepEqual(percentileChoices("42").slice(4, 6), [
    ["42", "42nd percentile"],
    ["", "Median"],
  ]);
});
