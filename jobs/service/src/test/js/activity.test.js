import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { nearMisses } from "#pages/activity/near-miss.js";
import { meaningOf, outcomesOf, sinceInWords, statusInWords } from "#pages/activity/outcomes.js";
import { codeInWords, REJECT_CODES } from "#pages/activity/reject-codes.js";
import {
  countInWords,
  findRejects,
  glance,
  isOutdated,
  isOwn,
  LIMIT,
  messageKey,
} from "#pages/activity/reject-search.js";
import { canBeTried, eventToTry, refusalVerdict, verdicts } from "#pages/activity/trial.js";

test("every reject code of the service has a title and advice", () => {
  const file = "../../../../../schemas/src/main/java/dev/tally/event/RejectCode.java";
  const source = readFileSync(new URL(file, import.meta.url), "utf8");
  const codes = source.match(/(?<=^ {2})[A-Z_]+(?=[,;]$)/gm).map((code) => code.toLowerCase());
  assert.deepEqual([...REJECT_CODES.keys()], codes);
  assert.equal(codeInWords("of_a_later_release").title, "Another cause");
});

/** The causes found in a topic that has these runs of rejects, newest first. */
async function found(runs, { code = "", readable = Number.POSITIVE_INFINITY } = {}) {
  const topic = runs.flatMap(([code, count]) => Array(count).fill({ code }));
  const search = async ({ code, exceptCodes = "" }) => {
    const rejected = topic
      .slice(0, readable)
      .filter(
        (each) => (!code || each.code === code) && !exceptCodes.split(",").includes(each.code),
      )
      .slice(0, LIMIT);
    return { rejected, exhaustive: rejected.length === LIMIT || readable >= topic.length };
  };
  const { causes, cutShort } = await findRejects(search, code);
  const counts = causes.map(
    (each) => `${each.code} ${countInWords(each.rejects.length, each.whole)}`,
  );
  return cutShort ? [...counts, "cut short"] : counts;
}

test("a flood hides no other cause, and its cap is no total", async () => {
  assert.deepEqual(
    await found([
      ["a", 2],
      ["b", 997],
    ]),
    ["b 997", "a 2"],
  );
  assert.deepEqual(
    await found([
      ["a", 2],
      ["b", 5000],
      ["c", 3],
      ["a", 4],
    ]),
    ["b 1,000 or more", "a 6", "c 3"],
  );
  assert.deepEqual(
    await found([
      ["a", 600],
      ["b", 700],
    ]),
    ["a 600", "b 700"],
  );
  assert.deepEqual(
    await found(
      [
        ["a", 2000],
        ["b", 7],
      ],
      { code: "b" },
    ),
    ["b 7"],
  );
  assert.deepEqual(await found([["a", 2000]], { code: "a" }), ["a 1,000 or more"]);
});

test("a search that ends early makes every count a floor", async () => {
  assert.deepEqual(
    await found(
      [
        ["a", 5],
        ["b", 9],
      ],
      { readable: 7 },
    ),
    ["a 5 or more", "b 2 or more", "cut short"],
  );
  assert.deepEqual(
    await found(
      [
        ["a", 5],
        ["b", 9],
      ],
      { readable: 5, code: "b" },
    ),
    ["cut short"],
  );
  const floods = [..."abcde"].map((code) => [code, LIMIT]);
  assert.deepEqual((await found(floods)).slice(3), ["d 1,000 or more", "cut short"]);
});

test("a search is repeated for a new reject, for other counters, and now and then", () => {
  const [newest, counters] = [[{ origin: "t-0@1" }], [{ id: 1, name: "a", status: "pending" }]];
  const searched = glance(newest, counters, 0);
  assert.ok(!isOutdated(searched, glance(newest, [{ id: 1, name: "a" }], 29_000)));
  assert.ok(isOutdated(searched, glance([{ origin: "t-0@2" }], counters, 1)));
  assert.ok(isOutdated(searched, glance(newest, [{ id: 2, name: "a" }], 1)));
  assert.ok(isOutdated(searched, glance(newest, counters, 30_000)));
});

test("an earlier counter's reject is not the present one's, marked or not", () => {
  const rejects = [{ counterId: 2 }, {}, { counterId: 1 }, { formerCounter: true }];
  assert.deepEqual(
    rejects.map((reject) => isOwn(reject, 2)),
    [true, true, false, false],
  );
});

test("two counters of one name do not share a group", () => {
  const reject = { counter: "rides", message: "Why" };
  const keys = [{ counterId: 1 }, { counterId: 2 }, {}, { formerCounter: true }].map((more) =>
    messageKey({ ...reject, ...more }),
  );
  assert.equal(new Set(keys).size, 4);
  assert.equal(messageKey({ ...reject, counterId: 1, formerCounter: true }), keys[0]);
});

test("a near miss is a slip of case, punctuation or a letter or two", () => {
  const counters = ["ride", "page_view", "order.created", "ab", null].map((eventType) => ({
    eventType,
  }));
  const meant = (type) =>
    nearMisses(type, counters)
      .map(({ eventType }) => eventType)
      .join();
  for (const type of ["Ride", "rdie", "rides", "rid", "ride ", "bride"])
    assert.equal(meant(type), "ride");
  assert.equal(meant("PageView"), "page_view");
  assert.equal(meant("ordr.creatd"), "order.created");
  for (const type of ["walk", "ac", "order.deleted", "", "riders"]) assert.equal(meant(type), "");
});

test("the numbers say since when they run", () => {
  assert.match(
    sinceInWords(3600, undefined, "UTC"),
    /job last started, on 1 Jan 1970, 01:00.*not all-time.*approximate/,
  );
  assert.match(
    sinceInWords(3600, { countingSince: 7200 }, "UTC"),
    /was created, on 1 Jan 1970, 02:00/,
  );
  assert.match(sinceInWords(null), /not reported/);
  assert.equal(outcomesOf({ counters: {} }, "constructor"), undefined);
});

test("an invalid counter is put into words, whatever its row holds", () => {
  const counter = { status: "invalid", filter: "nonsense", countingSince: null };
  assert.equal(meaningOf("filtered", counter), "It has no filter now.");
  assert.match(statusInWords(counter), /counts nothing/);
  assert.match(statusInWords({ ...counter, countingSince: 5 }), /last valid one/);
});

test("a filtered event shows its value beside each condition", () => {
  const filter = ["a.b", "toString", "id", "n", "zone"].map((field) => ({
    field,
    op: "eq",
    value: 1,
  }));
  const trial = { counters: [{ name: "c", counted: 0, corrections: 0 }] };
  const event =
    '{"id": "e", "n": 9007199254740993, "data": {"id": "x", "n": null, "a": {"b": "7"}}}';
  assert.deepEqual(verdicts(trial, event, [{ name: "c", filter, defaults: { zone: 2 } }])[0].why, [
    'The filter needs: a.b is 1. The event has "7".',
    "The filter needs: toString is 1. The event has no such field.",
    'The filter needs: id is 1. The event has "e".',
    "The filter needs: n is 1. The event has 9007199254740993.",
    "The filter needs: zone is 1.",
  ]);
});

test("each counter gets one verdict", () => {
  const counters = [
    { name: "a", paused: true },
    { name: "b", corrections: 1 },
    { name: "c", counted: 1 },
    { name: "d" },
  ];
  const reasons = [{ counter: "d", code: "closed", message: "Why" }];
  const all = verdicts({ counters, reasons }, '{"id": 0}', []);
  assert.deepEqual(
    all.map(({ counter, label }) => `${counter} ${label}`),
    ["d Rejected", "a Skipped", "b Corrects", "c Counted"],
  );
  assert.match(all[3].why[1], /repeat/);
  const refusal = "event 1: bad_time: The time is odd. No event of this request was taken.";
  assert.equal(refusalVerdict(refusal).why[0], "Unusable time. The time is odd.");
  assert.equal(refusalVerdict("body: is empty"), null);
});

test("a reject is offered for a trial only if that would read the same event", () => {
  const reject = { origin: "tally.events-2@7", event: "{}", truncated: false };
  assert.ok(canBeTried(reject));
  for (const change of [{ origin: "orders-2@7" }, { truncated: true }, { event: "\ufffd" }])
    assert.ok(!canBeTried({ ...reject, ...change }));
});

test("a reject's headers are tried with it", () => {
  const attributes = { type: "ride" };
  assert.equal(
    eventToTry({ event: '{"n": 1.50}', attributes }),
    '{"type":"ride","data":{"n": 1.50}}',
  );
  assert.equal(eventToTry({ event: "", attributes }), '{"type":"ride"}');
});
