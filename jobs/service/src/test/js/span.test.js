import assert from "node:assert/strict";
import { test } from "node:test";
import { dataSpan, retained, spanRemarks, wholeSteps } from "#pages/range/data-span.js";
import { END_OF_TIME } from "#pages/words/times.js";

const at = (text) => Date.parse(text) / 1000;
const local = (text) => at(`${text}+05:30`);
const counter = { name: "n", template: "n:{k}", resolution: "15m", retentionDays: null };
const ALL = { range: "all", from: "", to: "", step: "", zone: "Asia/Kolkata" };

/** On a service whose clock shows 20 March 2019, 12:00, and that has data in these quarter hours. */
function spanOf(t, quarters, view = {}, changes = {}) {
  globalThis.sessionStorage = { getItem: () => null };
  t.mock.method(globalThis, "fetch", async (url) => {
    const params = new URL(url, "http://t").searchParams;
    if (url.startsWith("v1/count")) return Response.json({ fromTime: local("2019-03-20T12:00") });
    const starts =
      params.get("step") === "1d"
        ? quarters.map((time) => local(`${time.slice(0, 10)}T00:00`))
        : quarters.map(local).filter((time) => time >= at(params.get("fromTime")));
    return Response.json({
      toTime: local("2019-03-20T12:15"),
      rows: starts.map((time) => ({ time })),
    });
  });
  const signal = new AbortController().signal;
  return dataSpan({ ...counter, ...changes }, {}, { ...ALL, ...view }, signal);
}

test("all time ends after its last day, now, or after what is dated ahead, by the service's clock", async (t) => {
  const until = async (last) => {
    const { bounds, isAhead } = await spanOf(t, ["2019-03-05T23:45", last]);
    assert.equal(bounds.fromTime, "2019-03-05");
    return [bounds.toTime, isAhead];
  };
  assert.deepEqual(await until("2019-03-19T23:45"), ["2019-03-20", undefined]);
  assert.deepEqual(await until("2019-03-20T00:00"), [undefined, undefined]);
  assert.deepEqual(await until("2019-03-20T12:00"), [undefined, undefined]);
  assert.deepEqual(await until("2019-03-20T12:15"), ["2019-03-20T07:00:00Z", true]);
  assert.deepEqual(await until("2019-03-21T05:30"), ["2019-03-21T00:15:00Z", true]);
  assert.ok((await spanOf(t, [])).nothing);
});

test("an open start moves to the first step with data, and a given end stays", async (t) => {
  const view = { range: "custom", to: "2019-03-10T23:59", step: "1w" };
  const { bounds } = await spanOf(t, ["2019-03-05T23:45"], view);
  assert.deepEqual(bounds, { fromTime: "2019-03-04", toTime: "2019-03-10T23:59" });
});

test("all time is rounded out to whole steps on the zone's calendar", () => {
  const [first, last] = ["2019-01-31T00:00", "2019-03-31T00:00"].map(local);
  const bounds = (step) => Object.values(wholeSteps(first, last, step, "Asia/Kolkata"));
  assert.deepEqual(bounds("1h"), ["2019-01-31", "2019-04-01"]);
  assert.deepEqual(bounds("1w"), ["2019-01-28", "2019-04-01"]);
  assert.deepEqual(bounds("1mo"), ["2019-01-01", "2019-04-01"]);
});

test("what has expired is left off a range, and that is said", async (t) => {
  const span = await spanOf(t, [], { range: "30d" }, { retentionDays: 2 });
  const keptFrom = at("2019-03-18T00:00Z");
  assert.equal(retained({ fromTime: 0, toTime: END_OF_TIME }, span).fromTime, keptFrom);
  assert.deepEqual(retained({ fromTime: 0, toTime: 900 }, span), { fromTime: 900, toTime: 900 });
  const said = (range, fromTime) =>
    spanRemarks({ retentionDays: 2 }, { ...ALL, range }, span, { fromTime });
  const cut = ["This counter keeps 2 days, so it has nothing from before 18 Mar 2019, 05:30."];
  assert.deepEqual(said("30d", keptFrom - 900), cut);
  assert.deepEqual(said("30d", keptFrom), []);
  assert.deepEqual(said("all", keptFrom + 900), cut);
});
