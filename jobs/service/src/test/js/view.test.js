import assert from "node:assert/strict";
import { test } from "node:test";
import { query } from "#pages/kit/links.js";
import { curl, linksFrom, readView } from "#pages/overview/view.js";
import { boundsOf } from "#pages/range/ranges.js";

const read = (text) => readView(new URLSearchParams(text), "15m", "percentile");

test("a view survives its URL", () => {
  const view = {
    key: "k:a%3A b&c=d+é#?",
    prefix: "a",
    range: "custom",
    from: "2019-03-01T00:00",
    to: "",
    step: "1h",
    p: "99.9",
    zone: "Etc/GMT+5",
  };
  assert.deepEqual(read(query(view)), view);
});

test("a mangled link falls back to the defaults", () => {
  const defaults = read("");
  assert.deepEqual(read("range=constructor&step=2h&zone=Nowhere&p=101"), defaults);
});

test("bounds alone make a custom range", () => {
  const view = read("from=now-3d");
  assert.deepEqual(boundsOf(view), { fromTime: "now-3d", toTime: "" });
});

test("a key leads to the same key and range in other tabs, and to lines only if it has any", () => {
  const view = { key: "k:a%3Ab", range: "7d", from: "", to: "", zone: "UTC", p: "" };
  const links = (itemized) => linksFrom({ name: "k", itemized }, view, { "f&": "a:b" });
  assert.deepEqual(
    links(true).map(([href]) => href),
    [
      "#/counters/k/bill?key=k:a%253Ab&range=7d&zone=UTC",
      "#/counters/k/explore?dim.f%26=a:b&range=7d&zone=UTC",
    ],
  );
  assert.equal(links(false).length, 1);
});

test("a key cannot end the quoting of the curl command, which never holds the token", () => {
  assert.equal(
    curl(`http://t/v1/series${query({ key: "k:Hell's $(x)" })}`, true),
    `curl -H "Authorization: Bearer $TALLY_TOKEN" 'http://t/v1/series?key=k:Hell%27s%20%24(x)'`,
  );
});
