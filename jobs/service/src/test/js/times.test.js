import assert from "node:assert/strict";
import { test } from "node:test";
import { whyPartial } from "#pages/chart/partial.js";
import { ticks } from "#pages/chart/ticks.js";
import { rate } from "#pages/status/rate.js";
import { DAY, HOUR, isZone, localText, stepName } from "#pages/words/times.js";

const NEW_YORK = "America/New_York";
const at = (text) => Date.parse(text) / 1000;
const steps = (first, seconds, length) => Array.from({ length }, (_, i) => at(first) + i * seconds);

test("a time reads as on the zone's clock", () => {
  const time = at("2019-03-01T00:00Z");
  assert.equal(localText(time, "UTC"), "2019-03-01T00:00");
  assert.equal(localText(time, "Asia/Kathmandu"), "2019-03-01T05:45");
  assert.equal(localText(time, "America/St_Johns"), "2019-02-28T20:30");
  assert.equal(stepName(time, "1d", NEW_YORK), "Thu 28 Feb 2019");
  assert.equal(isZone("Mars/Olympus"), false);
  assert.equal(isZone(""), false);
});

test("the hour that repeats when clocks go back has two names", () => {
  assert.deepEqual(
    steps("2019-11-03T05:00Z", HOUR, 2).map((time) => stepName(time, "1h", NEW_YORK)),
    ["Sun 3 Nov 2019, 01:00 (UTC-04:00)", "Sun 3 Nov 2019, 01:00 (UTC-05:00)"],
  );
});

test("ticks stay on round local times across a day of 23 hours", () => {
  assert.deepEqual(
    [...ticks(steps("2019-03-10T05:00Z", HOUR, 24), "1h", NEW_YORK, 5)],
    [
      [0, "10 Mar"],
      [5, "06:00"],
      [11, "12:00"],
      [17, "18:00"],
      [23, "11 Mar"],
    ],
  );
});

test("a month of days is marked on Mondays, and years by their numbers", () => {
  const days = ticks(steps("2019-03-01T00:00Z", DAY, 31), "1d", "UTC", 6);
  assert.deepEqual([...days.values()], ["4 Mar", "11 Mar", "18 Mar", "25 Mar"]);
  const years = ticks(steps("2019-03-01T00:00Z", DAY, 1100), "1d", "UTC", 4);
  assert.deepEqual([...years.values()], ["2020", "2021", "2022"]);
});

test("the rate is taken over the last 20 seconds, past readings that are unknown", () => {
  const reading = (seconds, processed) => ({ millis: 1000 * seconds, processed });
  assert.equal(rate([reading(0, 5)]), null);
  assert.equal(rate([reading(0, 5), reading(2, null)]), null);
  assert.equal(rate([reading(0, null), reading(2, 5), reading(4, 10)]), 2.5);
  assert.equal(rate([reading(0, 0), reading(10, 9000), reading(20, 9100), reading(30, 9200)]), 10);
});

test("a step is partial if the range cuts it, or until it is over", () => {
  const points = steps("2019-03-01T05:00Z", DAY, 3).map((time) => ({ time, value: 1 }));
  const why = (from, to, now) =>
    whyPartial({ points, step: "1d", fromTime: at(from), toTime: at(to) }, NEW_YORK, at(now));
  const whole = ["2019-03-01T05:00Z", "2019-03-04T05:00Z"];
  const cut = "cut by the range";
  assert.deepEqual(why(...whole, "2020"), ["", "", ""]);
  assert.deepEqual(why("2019-03-01T06:00Z", "2019-03-04T00:00Z", "2020"), [cut, "", cut]);
  assert.deepEqual(why(...whole, "2019-03-04T04:50Z"), ["", "", "not over yet"]);
  assert.deepEqual(why(...whole, "2019-03-02T06:00Z"), ["", "not over yet", "in the future"]);
});
