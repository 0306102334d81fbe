import assert from "node:assert/strict";
import { test } from "node:test";
import { parse, stringify } from "#pages/service/json.js";
import { measureOf } from "#pages/words/aggregations.js";
import { defaultsInWords, inWords, OPS, toCondition, toTyped } from "#pages/words/conditions.js";
import { keyLabel, keyPrefix, suggestedName, toggled } from "#pages/words/templates.js";

const sent = (op, text) => stringify(toCondition({ field: "f", op, text }).value);

test("a typed value is a number only if JSON would write it so", () => {
  assert.equal(sent("eq", " 9007199254740993 "), "9007199254740993");
  assert.equal(sent("eq", "007"), '"007"');
  assert.equal(sent("eq", '"7"'), '"7"');
  assert.equal(sent("eq", "true"), "true");
  assert.equal(sent("prefix", "12"), '"12"');
  assert.equal(sent("in", 'credit card, "a, b" ,3,'), '["credit card","a, b",3]');
  assert.equal(sent("missing", ""), "false");
});

test("editing a counter leaves its filter as it was", () => {
  const filter = String.raw`[
    {"field":"a","op":"notIn","value":["7",7,"true",false,""," x","a,b","say \"hi\", twice",1.50]},
    {"field":"b","op":"eq","value":"\"quoted\""},
    {"field":"c","op":"prefix","value":"12"},
    {"field":"e","op":"contains","value":"a, b"},
    {"field":"$.f","op":"contains","value":7},
    {"field":"d","op":"exists","value":false}]`;
  assert.deepEqual(parse(filter).map(toTyped).map(toCondition), parse(filter));
  assert.equal(inWords({ field: "d", op: "exists", value: false }), "d is missing");
  assert.equal(inWords({ field: "tags", op: "contains", value: "gift" }), "tags contains gift");
  assert.ok(OPS.has("contains"));
});

test("a suggested name is always one that the service takes", () => {
  const name = (eventType, ...fields) => suggestedName({ eventType, aggregation: "count" }, fields);
  assert.equal(
    suggestedName({ eventType: "ride", aggregation: "sum", valueField: "tip" }, ["cityId"]),
    "ride_sum_tip_by_city_id",
  );
  assert.equal(name("com.café.Order"), "com_cafe_order");
  for (const odd of ["404", "雨", "<b>", "x".repeat(99)])
    assert.match(name(odd), /^[a-z][a-z0-9_]{0,63}$/);
});

test("a field goes into a template and out again", () => {
  assert.equal(toggled("rides:{city}", "kind"), "rides:{city}:{kind}");
  assert.equal(toggled("rides:{city}:{kind}", "city"), "rides:{kind}");
});

test("keys are found and named by their fields", () => {
  assert.equal(keyPrefix("rides:city:{id}", "50%"), "rides:city:50%25");
  assert.equal(keyPrefix("rides:city:{id}", "rides:city:a%3A"), "rides:city:a%3A");
  assert.equal(keyLabel("r:{b}:{1}", { key: "r:x:y", dimensions: { 1: "y", b: "x" } }), "x · y");
  assert.equal(keyLabel("total", { key: "total", dimensions: {} }), "total");
});

test("a counter says what it measures", () => {
  const order = { eventType: "order", aggregation: "sum", valueField: null };
  assert.equal(measureOf({ ...order, valueField: "total" }), "Sum of total in order events");
  assert.equal(
    measureOf({ ...order, valueExpression: "n * price", each: "items" }),
    "Sum of n * price in the elements of items in order events",
  );
  assert.equal(
    measureOf({ ...order, aggregation: "count", each: "tags" }),
    "Count of the elements of tags in order events",
  );
});

test("defaults are shown with every digit, whatever an invalid row holds", () => {
  assert.equal(
    defaultsInWords(parse('{"n": 9007199254740993, "region": "none"}')),
    'n is 9007199254740993, and region is "none"',
  );
  for (const none of [{}, null, undefined, "{broken"]) assert.equal(defaultsInWords(none), "");
});
