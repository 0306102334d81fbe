import assert from "node:assert/strict";
import { test } from "node:test";
import {
  changed,
  firstChoices,
  following,
  mentionInWords,
  parametersOf,
} from "#pages/load/choices.js";
import { risksOf } from "#pages/load/risks.js";
import {
  areEvents,
  fittingTypes,
  likelyIds,
  likelyTimes,
  typeFromName,
} from "#pages/load/suggestions.js";
import {
  breakInWords,
  endingTitle,
  forThePage,
  gainInWords,
  objectionTo,
  rangeOf,
} from "#pages/load/wording.js";
import { Exact } from "#pages/service/json.js";
import { checked, column, counter } from "./load-samples.js";

test("only what was chosen becomes a parameter, and the zone always does", () => {
  const choices = { ...firstChoices(" sale "), idField: ["invoice", "line"], amend: true };
  assert.deepEqual(parametersOf(choices, "Asia/Tokyo"), {
    type: "sale",
    zone: "Asia/Tokyo",
    amend: "true",
    idField: "invoice,line",
  });
  assert.equal(parametersOf({ ...choices, sheet: "March " }, "UTC").sheet, "March ");
});

test("another sheet drops the columns, and another type the counter", () => {
  const choices = { ...firstChoices("sale"), sheet: "A", timeField: ["day"], counter: "revenue" };
  assert.deepEqual(changed(choices, { sheet: "B" }).timeField, []);
  assert.equal(changed(choices, { type: "ride" }).counter, "");
  assert.deepEqual(changed(choices, { zone: "UTC" }), { ...choices, zone: "UTC" });
});

test("advice sets its option only if it names a value or a switch", () => {
  const choices = { ...firstChoices("sale"), wholeNumbers: ["a"] };
  const follow = (option, value) => following({ option, value }, choices, ["Date", "Time", "x,y"]);
  assert.deepEqual(follow("dateOrder", "dmy"), { dateOrder: "dmy" });
  assert.deepEqual(follow("skipBroken"), { skipBroken: true });
  assert.deepEqual(follow("timeField", "date,time"), { timeField: ["Date", "Time"] });
  assert.deepEqual(follow("idField", "x,y"), { idField: ["x,y"] });
  assert.deepEqual(follow("wholeNumbers", "b"), { wholeNumbers: ["a", "b"] });
  assert.equal(follow("sheet"), null);
  assert.equal(mentionInWords({ option: "dateOrder", value: "mdy" }), "Month first");
});

test("next month's file gets the same type, which is a counter's if the name says so", () => {
  const counters = [counter({ eventType: "Ride" })];
  for (const [name, type] of [
    ["Online-Retail 2025-03 (1).csv.gz", "online_retail"],
    ["flights-20k.json", "flights"],
    ["rides_Q1.xlsx", "Ride"],
    ["ride_refunds.csv", "ride_refunds"],
    ["売上.csv", "売上"],
    ["2025.csv", "event"],
  ])
    assert.equal(typeFromName(name, counters), type);
});

test("columns suggest a type, a time and an id", () => {
  const columns = [
    column("Order No", "1", "2"),
    column("CustomerID", "C1", "C1"),
    column("pickup", "2019-03-23 20:21:09", "3/4/19"),
    column("ts", "1741950000", "1741950001"),
    column("travel_time", "12", "15"),
    column("City ID", "7", null),
    column("Amount", "1.200,50", "1.200.300"),
  ];
  assert.deepEqual(likelyTimes(columns), ["pickup", "ts"]);
  assert.deepEqual(likelyIds(columns), ["Order No"]);
  const counters = [
    counter({ eventType: "fits", template: "a:{city_id}", valueField: "amount" }),
    counter({ eventType: "lacks", template: "b:{city_id}", valueField: "tip" }),
  ];
  assert.deepEqual(fittingTypes(columns, counters), ["fits"]);
});

test("a column called type makes rows events only if a counter takes its values", () => {
  assert.ok(areEvents([column("type", "sale")], [counter()]));
  assert.ok(areEvents([column("key", "sale:x")], [counter({ eventType: null })]));
  assert.ok(!areEvents([column("type", "debit")], [counter()]));
});

test("each costly mistake needs its own consent", () => {
  const titles = (...given) => risksOf(...given).map(({ title }) => title);
  assert.deepEqual(titles(checked(), ""), []);
  assert.deepEqual(titles(checked({}, { inZone: 1 }), "UTC"), []);
  const careless = checked(
    { unidentified: 10, counters: [], skipped: 2 },
    { untimed: 1, inZone: 9 },
  );
  assert.deepEqual(titles(careless, "", 0), [
    "This file was sent before",
    "1 event has no time",
    "The time zone is only assumed",
    "The events have no id",
    "No counter takes these events",
    "2 of the rows would be left out",
  ]);
  const paused = checked({ counters: [{ paused: true, counted: 10, corrections: 0 }] });
  assert.deepEqual(titles(paused, ""), ["None of these events would count"]);
});

test("what cannot be loaded is told before any upload", () => {
  const file = { name: "a.csv", size: 2048 };
  assert.equal(objectionTo([file], false, 2048), "");
  assert.match(objectionTo([file], false, 1024), /has 2 KiB, which is over the limit of 1 KiB/);
  assert.match(objectionTo([{ ...file, size: 0 }], false, 1024), /is empty/);
  assert.match(objectionTo([file], true, 4096), /a folder/);
  assert.match(objectionTo([file, file], false, 4096), /2 files/);
});

test("what a counter gains keeps every digit", () => {
  const forecast = { counted: 2, corrections: 0, total: new Exact("9007199254740993.25") };
  assert.equal(gainInWords(forecast), "would count 2 events, and add 9,007,199,254,740,993.25.");
});

test("a file of corrections is not said to add nothing", () => {
  const amends = { counted: 0, corrections: 2, total: 0, amendedTotal: 7 };
  assert.match(gainInWords(amends), /^would take 2 corrections\. They add 7\./);
  assert.match(gainInWords({ ...amends, counted: 1, total: 3 }), /add 3\. It would also take 2/);
});

test("a send that broke off says what is sent and what is in doubt", () => {
  const tell = (ending, progress, unidentified = 10) => {
    const send = { checked: checked({ unidentified }), progress, ending };
    return [endingTitle(send), ...breakInWords(send, ending)].join(" ");
  };
  const lost = { kind: "lost" };
  assert.match(tell(lost, { phase: "sending", sent: 4 }), /first 4 of 10 events.* other 6 .*twice/);
  assert.match(
    tell(lost, { phase: "uploading", sent: 0 }, 0),
    /may have taken.* send the file again with/,
  );
  assert.match(tell(lost, { phase: "counting", sent: 10 }), /^Sent 10 .* do not send them again/);
  const failed = { kind: "failed", phase: "sending", sent: 4, unsentFromLine: 6 };
  assert.match(
    tell({ ...failed, inDoubt: { events: 2, toLine: 7 } }),
    /4 of 10 events were sent: those before line 6\. The next 2, up to line 7, .* rows before line 8/,
  );
  const oneLine = { checked: checked({ unidentified: 10, reading: { format: "json" } }) };
  const told = breakInWords({ ...oneLine, ending: failed }, failed).join(" ");
  assert.match(told, /without the rows that gave the first 4 events/);
  assert.doesNotMatch(told, /line/);
});

test("the range of a link holds the last event, on a day of 25 hours too", () => {
  const at = (text) => Date.parse(text) / 1000;
  const time = {
    earliest: at("2024-10-25T22:30Z"),
    latest: at("2024-10-26T22:00Z"),
    zone: "Europe/Berlin",
  };
  assert.deepEqual(rangeOf({ checked: checked({}, time) }, 0), {
    range: "custom",
    from: "2024-10-26T00:00",
    to: "2024-10-28T00:00",
    zone: "Europe/Berlin",
  });
  const later = at("2025-01-01T12:00Z");
  const partly = { checked: checked({}, { ...time, untimed: 1 }), began: later };
  assert.equal(rangeOf(partly, later).to, "2025-01-02T00:00");
});

test("the reader's advice speaks of controls, and leaves the user's text alone", () => {
  const [id, first] = [{ option: "idField", example: "a,OTHER" }, { option: "firstWins" }];
  assert.deepEqual(
    forThePage(
      ['a.csv: line 2: "give as in " repeats. Name more, as in ', id, ". Or give ", first],
      "a.csv",
    ),
    ['Line 2: "give as in " repeats. Name more under ', id, ". Or choose ", first],
  );
});
