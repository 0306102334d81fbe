import assert from "node:assert/strict";
import { test } from "node:test";
import { query } from "#pages/kit/links.js";
import { curl, dataSpan, readView } from "#pages/overview/view.js";
import { boundsOf } from "#pages/range/ranges.js";

test("a view survives its URL", () => {
  const view = {
    key: "k:a%3A b&c=d+é#?",
    prefix: "a",
    range: "custom",
    from: "2019-03-01T00:00",
    to: "",
    step: "1h",
    zone: "Etc/GMT+5",
  };
  assert.deepEqual(readView(new URLSearchParams(query(view))), view);
});

test("a mangled link falls back to the defaults", () => {
  const defaults = readView(new URLSearchParams());
  assert.deepEqual(
    readView(new URLSearchParams("range=constructor&step=2h&zone=Nowhere")),
    defaults,
  );
});

test("bounds alone make a custom range", () => {
  const view = readView(new URLSearchParams("from=now-3d"));
  assert.deepEqual(boundsOf(view), { fromTime: "now-3d", toTime: "" });
});

test("the span of the data drops empty ends, and stays open while data is coming", () => {
  const span = (...values) => dataSpan(values.map((value, time) => ({ time, value })));
  assert.deepEqual(span(0, -1, 0, 2, null), { fromTime: 1, toTime: 4 });
  assert.deepEqual(span(null, 2), { fromTime: 1, toTime: undefined });
  assert.equal(span(0, null), null);
  assert.deepEqual(dataSpan([{ time: 5, value: 1 }], 6), { fromTime: 5, toTime: 6 });
});

test("a key cannot end the quoting of the curl command, which never holds the token", () => {
  assert.equal(
    curl(`http://t/v1/series${query({ key: "k:Hell's $(x)" })}`, true),
    `curl -H "Authorization: Bearer $TALLY_TOKEN" 'http://t/v1/series?key=k:Hell%27s%20%24(x)'`,
  );
});
