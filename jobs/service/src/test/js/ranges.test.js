import assert from "node:assert/strict";
import { test } from "node:test";
import { query } from "#pages/kit/links.js";
import { aged, rangeUsed } from "#pages/range/answer-marks.js";
import { carried, choseByDefault, userChose } from "#pages/range/carried.js";
import { boundsOf, rangeBetween } from "#pages/range/ranges.js";
import { whyRefused } from "#pages/range/refusals.js";
import { Problem } from "#pages/service/api.js";
import { fileName } from "#pages/words/file-names.js";
import { freshness } from "#pages/words/freshness.js";
import { notesInWords } from "#pages/words/notes.js";
import { END_OF_TIME } from "#pages/words/times.js";

const at = (text) => Date.parse(text) / 1000;

test("a calendar preset follows the zone's date, over the turn of a year", () => {
  const current = at("2024-12-31T23:30Z");
  const bounds = (range, zone) => Object.values(boundsOf({ range, zone }, current)).join(" ");
  assert.equal(bounds("last-month", "UTC"), "2024-11-01 2024-12-01");
  assert.equal(bounds("last-month", "Europe/Oslo"), "2024-12-01 2025-01-01");
  assert.equal(bounds("last-year", "Europe/Oslo"), "2024-01-01 2025-01-01");
  assert.equal(bounds("yesterday", "Europe/Oslo"), "2024-12-31 2025-01-01");
  assert.equal(bounds("last-week", "UTC"), "2024-12-23 2024-12-30");
});

test("on a Sunday, last week is not the one that is ending", () => {
  assert.deepEqual(boundsOf({ range: "last-week", zone: "UTC" }, at("2025-03-30T12:00Z")), {
    fromTime: "2025-03-17",
    toTime: "2025-03-24",
  });
});

test("the range that was used is shown and names the download", () => {
  const range = { fromTime: at("2025-02-28T23:00Z"), toTime: at("2025-03-31T21:45Z") };
  assert.equal(rangeUsed(range, "Europe/Oslo"), "1 Mar 2025, 00:00 until 31 Mar 2025, 23:45");
  assert.equal(rangeUsed(range, "UTC", range.toTime - 5), "28 Feb 2025, 23:00 until now");
  assert.equal(rangeUsed({ fromTime: 0, toTime: END_OF_TIME }, "UTC"), "All time");
  assert.equal(
    fileName(["fares", "../Tromsø:1"], range, "Europe/Oslo"),
    "fares_-Tromsø-1_2025-03-01_until_2025-03-31T2345",
  );
});

test("an end at 23:59 is noted on a counter of minutes too, unless that is now", () => {
  const answer = { fromTime: 0, toTime: at("2025-03-31T21:59Z") };
  assert.deepEqual(notesInWords(answer, "Europe/Oslo"), [
    { text: "An end at 23:59 leaves out the day's last minute.", dayIsCut: true },
  ]);
  assert.deepEqual(notesInWords(answer, "UTC"), []);
  assert.deepEqual(notesInWords(answer, "Europe/Oslo", answer.toTime - 30), []);
});

test("an answer is live only while the job keeps up", () => {
  const open = { fromTime: 0, toTime: 2000 };
  const running = { state: "running", lag: 5, completeThrough: 999 };
  const label = (answer, status, own = "active") => freshness(answer, own, status, 1000)?.label;
  assert.equal(label(open, running), "Live");
  assert.equal(label({ ...open, toTime: 900 }, running), undefined);
  assert.equal(label(open, { ...running, completeThrough: 900 }), "Catching up");
  assert.equal(label(open, { ...running, state: "stalled" }), "Not counting");
  assert.equal(label(open, running, "paused"), "Paused");
  assert.equal(label(open, running, "backfilling"), "Catching up");
  assert.equal(label(open, null), "Not connected");
  assert.equal(label(open, undefined), undefined);
  assert.equal(label({ ...open, final: true }, null), "Final");
});

test("a list repeats its parameter, whose name is escaped too", () => {
  assert.equal(query({ "dim.a&b": ["x,y", "z"] }), "?dim.a%26b=x%2Cy&dim.a%26b=z");
});

test("an answer that has not been refreshed for a while is not called live", () => {
  const label = (fresh, seconds) => aged(fresh, 1000, 1000 + seconds)?.label;
  const live = { label: "Live", tone: "active" };
  assert.deepEqual([label(live, 15), label(live, 40)], ["Live", "Read 40 s ago"]);
  assert.equal(label({ label: "Final", tone: "info" }, 40), "Final");
  assert.equal(label(null, 40), undefined);
});

test("a range that ends in a repeated hour is widened, and never reversed", () => {
  const between = (from, to, zone = "America/New_York") => {
    const range = rangeBetween(at(from), at(to), zone);
    return `${range.from.slice(11)} ${range.to.slice(11)}`;
  };
  assert.equal(between("2019-11-03T01:45-04:00", "2019-11-03T01:15-05:00"), "01:45 02:00");
  assert.equal(between("2019-11-03T00:45-04:00", "2019-11-03T01:15-04:00"), "00:45 01:15");
  assert.equal(
    between("2019-04-07T01:45+11:00", "2019-04-07T01:30+10:30", "Australia/Lord_Howe"),
    "01:45 02:00",
  );
  const repeated = { fromTime: at("2019-11-03T05:30Z"), toTime: at("2019-11-03T06:30Z") };
  assert.equal(
    rangeUsed(repeated, "America/New_York"),
    "3 Nov 2019, 01:30 (UTC-04:00) until 3 Nov 2019, 01:30 (UTC-05:00)",
  );
  assert.deepEqual(rangeBetween(0, END_OF_TIME, "UTC"), { range: "custom", from: "", to: "" });
});

test("a range goes along to another tab, unless the tab chose it", () => {
  globalThis.location = { hash: "#/counters/a?range=all" };
  const along = () => query(carried(new URLSearchParams("range=all&zone=Pacific/Chatham&key=k")));
  choseByDefault({ range: "all", from: "", to: "" });
  assert.equal(along(), "?zone=Pacific/Chatham");
  userChose();
  assert.equal(along(), "?range=all&zone=Pacific/Chatham");
  choseByDefault({ range: "all", from: "", to: "" });
  location.hash = "#/counters/b?range=all";
  assert.equal(along(), "?range=all&zone=Pacific/Chatham");
});

test("a refusal that the view has caused leads to another view", () => {
  const way = (detail, view) => whyRefused(new Problem(400, "", detail), view)?.way?.changes;
  const reversed = 'toTime: "a" is before fromTime "b"';
  assert.deepEqual(way(reversed, { from: "b", to: "a" }), { from: "a", to: "b" });
  assert.equal(way(reversed, { from: "b", to: "" }).range, "all");
  assert.deepEqual(way("groupBy: this comes to over 100,000 rows.", { step: "1h" }), { step: "" });
  assert.equal(whyRefused(new Problem(503, "overloaded", reversed), {}), null);
});
