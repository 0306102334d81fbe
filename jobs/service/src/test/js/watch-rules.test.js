import assert from "node:assert/strict";
import { test } from "node:test";
import { parse, stringify } from "#pages/service/json.js";
import {
  blankRule,
  problemsOf,
  readNumber,
  restartInWords,
  toRule,
  toTyped,
} from "#pages/watch/typed-rules.js";
import { judgedRange, ruleSentence, ruleWarnings } from "#pages/words/alerts.js";

const counter = { template: "k:{plan}:{$.__proto__}", aggregation: "percentile", resolution: "1m" };
const typed = (changes) => ({ ...blankRule("UTC"), name: "r", thresholds: ["1"], ...changes });
const wrong = (changes, taken = []) => [...problemsOf(typed(changes), counter, taken).keys()];

test("a threshold keeps every digit, and a comma counts only between thousands", () => {
  const read = [
    ["1,000", "1000"],
    [" 12,345,678.50 ", "12345678.5"],
    ["9007199254740993", "9007199254740993"],
    ["0.00000001", "0.00000001"],
    [".5", "0.5"],
    ["007", "7"],
    ["-0.0", "0"],
    ["-3", "-3"],
  ];
  for (const [text, digits] of read) assert.equal(stringify(readNumber(text)), digits);
  const refused = [
    "",
    ".",
    "-",
    "1,5",
    "0,500",
    "800, 1000",
    "1.000,5",
    "1e3",
    "5k",
    "9".repeat(39),
  ];
  for (const text of refused) assert.equal(readNumber(text), null, text);
});

test("a rule that is left alone is saved exactly as it was", () => {
  for (const text of [
    '{"name":" spaced ","window":"090m","atLeast":[9007199254740993,0,-0.1]}',
    '{"name":"no zone","period":"1d","atLeast":[1],"where":{"__proto__":" x ","plan":"007"},"p":0}',
    '{"name":"zone","period":"1mo","zone":"UTC","atLeast":[1],"p":99.99999999999999999}',
    '{"name":"ever","atLeast":[1]}',
  ]) {
    const saved = parse(text);
    const kept = JSON.parse(JSON.stringify(toTyped(saved, 0, "Asia/Kolkata")));
    assert.deepEqual([...problemsOf(kept, counter, [])], []);
    assert.equal(stringify(toRule(kept, counter, saved)), text);
    assert.equal(restartInWords(toRule(kept, counter, saved), saved), "");
  }
});

test("controls that do not apply are left out of the rule", () => {
  const all = typed({ span: "all", p: "95", thresholds: ["", "2"], where: [["plan", ""]] });
  assert.deepEqual(toRule(all, { aggregation: "sum" }), { name: "r", atLeast: [2] });
});

test("each problem names its control", () => {
  assert.deepEqual(wrong({}), []);
  assert.deepEqual(wrong({ name: " ", thresholds: [""] }), ["name", "atLeast[0]"]);
  assert.deepEqual(wrong({}, ["r"]), ["name"]);
  assert.deepEqual(wrong({ thresholds: ["1,000", "1,5", "1000.0"] }), ["atLeast[1]", "atLeast[2]"]);
  for (const length of ["", "0", "1.5", "367"])
    assert.deepEqual(wrong({ length, unit: "d" }), ["window"]);
  assert.deepEqual(wrong({ length: "366", unit: "d" }), []);
  assert.deepEqual(wrong({ length: "junk", span: "1d" }), []);
  assert.deepEqual(wrong({ where: [["gone", "x"]], p: "100.1" }), ["where.gone", "p"]);
});

test("only what the job tells rules apart by starts one afresh", () => {
  const saved = { name: "r", window: "1h", atLeast: [1, 2] };
  const after = (changes) => restartInWords({ ...saved, ...changes }, saved);
  for (const same of [{ window: "60m" }, { atLeast: [2] }, { where: { plan: "x" } }, { p: 50 }])
    assert.equal(after(same), "");
  for (const other of [{ name: "s" }, { window: "2h" }, { p: 95 }])
    assert.match(after(other), /starts the rule afresh/);
  assert.match(after({ atLeast: [1, 3] }), /threshold starts afresh/);
});

test("a rule reads back as a sentence", () => {
  const quota = {
    period: "1mo",
    zone: "Europe/Oslo",
    atLeast: [800, 1000],
    where: { plan: "free" },
  };
  assert.equal(
    ruleSentence(quota, { aggregation: "sum" }),
    `Fires when a key's sum is at least 800 or 1,000 in a calendar month (Europe/Oslo), where plan is "free". For one key, each threshold fires once in each month.`,
  );
  const ever = (retentionDays) =>
    ruleSentence({ atLeast: [1] }, { aggregation: "max", retentionDays });
  assert.match(ever(null), /maximum is at least 1 in all time\. .* only once/);
  assert.match(ever(7), /7 days that the counter keeps/);
});

test("a judged range names its day once", () => {
  const range = (fromTime, toTime) => judgedRange({ fromTime, toTime }, "UTC");
  assert.equal(range(60, 660), "1 Jan 1970, 00:01 until 00:11");
  assert.equal(range(60, 86400), "1 Jan 1970, 00:01 until 2 Jan 1970, 00:00");
  assert.equal(range(0, 86400), "All time");
});

test("warnings about rules name no field of the API, and keep a rule's name", () => {
  const message =
    'The window or period of "than retentionDays, which is 1" reaches further back than retentionDays, which is 7. What has expired does not count towards a threshold.';
  assert.deepEqual(
    ruleWarnings([
      { code: "unused_default", message: "Other." },
      { code: "range_over_retention", message },
    ]),
    [message.replace("than retentionDays, which is 7", "than the counter keeps its totals")],
  );
});
