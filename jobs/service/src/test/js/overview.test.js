import assert from "node:assert/strict";
import { test } from "node:test";
import { matches, traitsOf } from "#pages/counters/summary.js";
import { keyMatcher, keyPrefixes } from "#pages/overview/key-search.js";
import { countInWords, findKeys } from "#pages/overview/keys.js";
import { extremes, marked } from "#pages/overview/points.js";
import { whyNoKey } from "#pages/overview/remarks.js";
import { exactly } from "#pages/service/json.js";
import { measureOf, valueName } from "#pages/words/aggregations.js";
import { filterOf } from "#pages/words/conditions.js";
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

test("as an aggregation, a percentile is not called a median", () => {
  const counter = { aggregation: "percentile", valueField: "ms", eventType: "call" };
  assert.equal(measureOf(counter), "Percentile of ms in call events");
});

const SLOTS = "s:at:{slot}:in:{room}";
const slot = (slot, room) => ({ key: keyOf(SLOTS, { slot, room }), dimensions: { slot, room } });

test("either kind of search finds a key by a value, by several, and whole", () => {
  const key = slot("12:30", "a:b 5%");
  for (const typed of [
    "12",
    "12:",
    " 12:30 ",
    "12%3A30",
    "12:30:a:b",
    "12:30 · a:b 5%",
    "12:30:in:a",
    "s:at:12:30",
    "s:at:12:30:in:a:b 5%",
    key.key,
  ]) {
    assert.ok(keyMatcher(SLOTS, typed)(key), typed);
    assert.ok(
      keyPrefixes(SLOTS, typed).some((prefix) => key.key.startsWith(prefix)),
      typed,
    );
  }
  assert.ok(keyPrefixes(SLOTS, "5%25").includes("s:at:5%2525"));
  assert.ok(keyPrefixes(SLOTS, "s:at:x").includes("s:at:s%3Aat%3Ax"));
});

test("keys at hand are found by any part of any field, and not by the template's words", () => {
  const finds = (typed) => keyMatcher(SLOTS, typed)(slot("12:30", "Oslo"));
  assert.deepEqual(["SLO", ":30", "at", "%", "12:31"].map(finds), [
    true,
    true,
    false,
    false,
    false,
  ]);
});

test("a search asks for few prefixes, and for none that no key can have", () => {
  assert.deepEqual(keyPrefixes(SLOTS, "12"), ["s:at:12"]);
  assert.ok(keyPrefixes("k:{a}:{b}:{c}:{d}", "x:".repeat(100)).length <= 16);
  assert.deepEqual(keyPrefixes(SLOTS, "é".repeat(600)), []);
});

test("a list of keys says how much of the counter it is", () => {
  const words = (count, more, shown) =>
    countInWords({ keys: Array(count), more, ranking: {} }, shown);
  assert.equal(words(1, false, 1), "1 key");
  assert.equal(words(340, false, 12), "Top 12 of 340 keys");
  assert.equal(words(1500, true, 12), "Top 12 of over 1,000 keys");
});

test("keys that are too many to rank are listed by name, and no other refusal is taken for that", async (t) => {
  globalThis.sessionStorage = { getItem: () => null };
  let detail = "prefix: more than 100,000 keys would have to be compared";
  const headers = { "Content-Type": "application/problem+json" };
  t.mock.method(globalThis, "fetch", async (url) =>
    url.startsWith("v1/top")
      ? new Response(JSON.stringify({ detail }), { status: 400, headers })
      : Response.json({ keys: [slot("1", "a")], next: "1.x" }),
  );
  const find = () =>
    findKeys({ name: "s", template: SLOTS }, { prefix: "", range: "7d", zone: "UTC" });
  assert.match(countInWords(await find(), 1), /^Too many to rank/);
  detail = 'toTime: "a" is before fromTime "b"';
  await assert.rejects(find);
});

test("an empty chart blames the search or the range only if there are keys", () => {
  const title = (view, hasKeys) => whyNoKey({ status: "active" }, view, hasKeys).title;
  assert.equal(title({ range: "7d", prefix: "x" }, false), "Nothing to chart yet");
  assert.equal(title({ range: "7d", prefix: "x" }, true), "No key to chart");
  assert.equal(title({ range: "7d", prefix: "" }, true), "No data in this range");
});

/** By the hour, from a quarter past the first. It is now half past the fourth. */
function hours(...values) {
  const points = values.map((value, hour) => ({ time: 3600 * hour, value }));
  return marked({ points, step: "1h", fromTime: 900, toTime: 3600 * values.length }, "UTC", 12_600);
}

test("a step is marked if it is cut, running or yet to come", () => {
  assert.deepEqual(
    hours(1, 1, 1, 1, 1).map(({ gap }) => gap),
    ["cut by the range", "", "", "not over yet", "in the future"],
  );
});

test("a part of a step does not pass for the least amount", () => {
  const found = (aggregation, ...values) =>
    Object.values(extremes(hours(...values), aggregation)).map(
      (point) =>
        point && `${point.value}${point.ofWholeSteps ? " of whole" : ""}${point.gap && "*"}`,
    );
  assert.deepEqual(found("sum", 1, 5, 4, 9, 0), ["9*", "4 of whole"]);
  assert.deepEqual(found("sum", -1, -5, -4, -9), ["-4 of whole", "-9*"]);
  assert.deepEqual(found("avg", 1, 5, null, 0, null), ["5", "0*"]);
  assert.deepEqual(found("avg", null, 5), [undefined, undefined]);
  const [less, more] = ["9007199254740992.5", "9007199254740993"];
  assert.deepEqual(found("max", null, exactly(less), exactly(more)), [more, less]);
});

test("the list's search finds a counter by its filter and its traits", () => {
  const counter = {
    name: "n",
    aggregation: "count",
    filter: [{ field: "kind", op: "ne", value: "hail" }],
    itemized: true,
    closedBefore: 1_740_787_200,
    alerts: [{}, {}],
  };
  assert.equal(filterOf(counter), "kind is not hail");
  assert.ok(matches(counter, "HAIL itemized closed 2 rules"));
  assert.ok(!matches(counter, "snow"));
  const invalid = { filter: "x", alerts: "y", closedBefore: null };
  assert.deepEqual([filterOf(invalid), traitsOf(invalid)], ["", []]);
});
