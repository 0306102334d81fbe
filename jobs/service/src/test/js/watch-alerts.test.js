import assert from "node:assert/strict";
import { test } from "node:test";
import { parse } from "#pages/service/json.js";
import { alertLinks, keyLinks } from "#pages/watch/alert-links.js";
import { extended, KEPT_ALERTS, matching, UNREAD } from "#pages/watch/alert-log.js";
import { blindSpots } from "#pages/watch/blind-spots.js";
import { standing } from "#pages/watch/standing.js";

const answer = (ids, more) => ({
  alerts: ids.map((id) => ({ id })),
  more,
  next: `after ${ids[0]}`,
});
const idsOf = ({ alerts }) => alerts.map(({ id }) => id);
const many = (prefix) => Array.from({ length: KEPT_ALERTS }, (_, i) => prefix + i);

test("following drops repeats, and keeps the newest first", () => {
  const log = extended(extended(UNREAD, answer(["b", "a"])), answer(["d", "b", "c"]));
  assert.deepEqual(idsOf(log), ["d", "c", "b", "a"]);
  assert.deepEqual([log.cursor, log.cut, log.behind], ["after d", false, false]);
});

test("a list that loses its oldest alerts is marked as cut, and stays so", () => {
  const full = extended(UNREAD, answer(many("a")));
  const over = extended(full, answer(["new"]));
  assert.deepEqual([full.cut, over.cut, over.alerts.length], [false, true, KEPT_ALERTS]);
  assert.equal(extended(over, answer([])).cut, true);
  assert.equal(extended(UNREAD, answer([], true)).cut, true);
});

test("after a long absence the list starts from the newest, and so has no gap", () => {
  const behind = extended(extended(UNREAD, answer(["old"])), answer(many("a"), true));
  assert.deepEqual([behind.cursor, behind.behind, idsOf(behind)], ["", true, ["old"]]);
  const anew = extended(behind, answer(many("z"), true));
  assert.deepEqual([idsOf(anew), anew.cut, anew.behind], [many("z"), true, false]);
});

test("a search that ended early goes on from its cursor", () => {
  const log = extended(extended(UNREAD, answer(["a"])), answer(["b"], true));
  assert.deepEqual([idsOf(log), log.cursor, log.behind], [["b", "a"], "after b", true]);
});

test("text finds a key as it is spelled and as it reads", () => {
  const data = { counter: "c", alert: "Burst", key: "k:a%3Ab", dimensions: { f: "a:b" } };
  const finds = (text) => matching([{ data }], text).length === 1;
  assert.deepEqual([" ", "A:B", "k:a%3Ab", "burst a:b"].map(finds), [true, true, true, true]);
  assert.equal(finds("burst other"), false);
});

test("an alert links to its own counter by any name, and to no other", () => {
  const data = { counter: "old", alert: "slow", key: "k:1", fromTime: 0, toTime: 86400 };
  const namesake = { id: 2, name: "old" };
  const renamed = { id: 1, name: "new", itemized: true, alerts: [{ name: "slow", p: 0 }] };
  assert.equal(alertLinks({ counterId: 1, data }, [namesake], "UTC"), null);
  assert.equal(alertLinks({ counterId: null, data }, [namesake], "UTC"), null);
  assert.deepEqual(alertLinks({ counterId: 1, data }, [namesake, renamed], "UTC"), {
    counter: "new",
    chart: "#/counters/new?key=k:1&range=all&p=0",
    lines: "#/counters/new/bill?key=k:1&range=all",
  });
});

test("a range in the hour that comes twice is linked in UTC", () => {
  const link = (time) => {
    const fromTime = Date.parse(time) / 1000;
    return keyLinks({ name: "c" }, { key: "k", fromTime, toTime: fromTime + 600 }, "Europe/Oslo");
  };
  assert.match(link("2025-10-26T01:10Z").chart, /from=2025-10-26T01:10&to=.*01:20&zone=UTC$/);
  assert.match(link("2025-10-27T01:10Z").chart, /from=2025-10-27T02:10&.*zone=Europe\/Oslo$/);
  assert.equal(link("2025-10-27T01:10Z").lines, "");
});

test("silence is in doubt while the job is down or behind, or a watched counter is not active", () => {
  const well = { state: "running", lag: 0, completeThrough: 1000, warnings: [] };
  const watched = { name: "c", status: "active", alerts: [{}] };
  const spots = (status, ...counters) => blindSpots(status, counters, 1000).join();
  assert.equal(spots(well, watched, { name: "unwatched", status: "paused", alerts: [] }), "");
  assert.match(spots(null, watched), /does not answer/);
  assert.match(spots({ ...well, state: "stalled" }, watched), /not being judged/);
  assert.match(spots({ ...well, lag: 5, completeThrough: 900 }, watched), /behind/);
  assert.match(spots({ ...well, warnings: [{}] }, watched), /may be missing/);
  assert.match(spots(well, { ...watched, status: "paused" }), /^c is paused/);
});

test("keys are past a threshold by their digits", () => {
  const rule = parse('{"atLeast": [9007199254740995, 9007199254740993]}');
  const [at, under] = parse('[{"value": 9007199254740993}, {"value": 9007199254740992}]');
  assert.deepEqual(standing(rule, [at, under]).keys, [at]);
  assert.match(standing(rule, [under]).words, /^No key is at a threshold/);
  assert.match(standing(rule, Array(6).fill(at)).words, /^More than 5 keys/);
});
