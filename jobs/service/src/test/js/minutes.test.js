import assert from "node:assert/strict";
import { test } from "node:test";
import { whyPartial } from "#pages/chart/partial.js";
import { ticks } from "#pages/chart/ticks.js";
import { readView } from "#pages/overview/view.js";
import { stepFor } from "#pages/range/steps.js";
import { parse } from "#pages/service/json.js";
import { rulesInWords } from "#pages/words/alerts.js";

test("rules are put in words with every digit, and junk in none", () => {
  const rules = parse(`[{"name": "burst", "window": "10m", "atLeast": [5, 9007199254740993]},
    {"name": "slow", "period": "1mo", "zone": "Asia/Tokyo", "atLeast": [0.5], "p": 0, "where": {"plan": "free"}},
    {"name": "ever", "atLeast": [1]}]`);
  assert.deepEqual(rulesInWords(rules), [
    "burst: at least 5 or 9,007,199,254,740,993 within 10 minutes",
    'slow: 0th percentile at least 0.5 in a calendar month (Asia/Tokyo), where plan is "free"',
    "ever: at least 1 in all time",
  ]);
  for (const junk of ["[{", null, {}, [null]]) assert.deepEqual(rulesInWords(junk), []);
});

test("only a minute counter has steps under a quarter hour", () => {
  const link = new URLSearchParams("step=5m");
  assert.deepEqual([readView(link, "1m").step, readView(link, "15m").step], ["5m", ""]);
  const automatic = (resolution) => [1, 12, 24].map((hours) => stepFor(hours * 3600, resolution));
  assert.deepEqual(automatic("1m"), ["1m", "5m", "15m"]);
  assert.deepEqual(automatic("15m"), ["15m", "15m", "15m"]);
});

test("a range that ends on a minute may cut its last step", () => {
  const cut = (step, toTime) =>
    whyPartial({ points: [{ time: 0 }], step, fromTime: 0, toTime }, "UTC")[0] ===
    "cut by the range";
  assert.deepEqual([cut("15m", 420), cut("5m", 120)], [true, true]);
  assert.deepEqual([cut("15m", 900), cut("5m", 300), cut("1m", 60)], [false, false, false]);
});

test("a chart of minutes is labelled within a quarter hour", () => {
  const times = Array.from({ length: 10 }, (_, minute) => 3660 + minute * 60);
  assert.deepEqual([...ticks(times, "1m", "UTC", 3).values()], ["01:05", "01:10"]);
});
