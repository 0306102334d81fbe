import assert from "node:assert/strict";
import { test } from "node:test";
import { whyChartPartial } from "#pages/chart/partial.js";
import {
  drilled,
  groupId,
  groupName,
  onlyKey,
  refiltered,
  regrouped,
  slotted,
  TOGETHER,
  valuesOf,
} from "#pages/explore/groups.js";
import { timeline } from "#pages/explore/timeline.js";
import { linkParams, readView } from "#pages/explore/view.js";
import { query } from "#pages/kit/links.js";

const template = "sold:{shop}:by:{__proto__}";
const counter = { template, aggregation: "percentile", resolution: "15m" };
const read = (search, changes) => readView(new URLSearchParams(search), { ...counter, ...changes });

test("a view survives its URL, whatever its values hold", () => {
  const odd = ["a,b", "c:d", "%3A", "*", " <b>&#?+"];
  const view = {
    ...{ range: "custom", from: "2019-03-01T00:00", to: "2019-04-01", zone: "Asia/Kolkata" },
    groupBy: ["shop", "__proto__"],
    filter: new Map([["__proto__", odd]]),
    compare: [TOGETHER, ...odd.map((value) => groupId(["*", value]))],
    ...{ step: "1d", p: "99.9", top: 100 },
  };
  assert.deepEqual(read(query(linkParams(view))), { view, faults: [] });
  const ungrouped = { ...view, groupBy: [], compare: [] };
  assert.deepEqual(read(query(linkParams(ungrouped))), { view: ungrouped, faults: [] });
  assert.deepEqual(valuesOf(groupId(odd)), odd);
  assert.equal(groupName(groupId(["*"])), "*");
});

test("a link without a grouping gets the first field that is still open", () => {
  assert.deepEqual(read("").view.groupBy, ["shop"]);
  assert.deepEqual(read("dim.shop=a").view.groupBy, ["__proto__"]);
  assert.deepEqual(read("dim.shop=a&dim.shop=b").view.groupBy, ["shop"]);
  assert.deepEqual(read("", { template: "total" }).view.groupBy, []);
  assert.deepEqual(read("groupBy=a,b", { template: "k:{c}:{a,b}" }).view.groupBy, ["a,b"]);
});

test("whatever a link gets wrong falls back, and is named", () => {
  const mangled = [
    ...["groupBy=city", "dim.city=Oslo", "dim.shop=", "dim_shop=a", "range=fortnight"],
    ...["from=2019-02-30", "from=2019-03-01&to=soon", "from=1969-01-01", "zone=Mars/Olympus"],
    ...["step=1m", "p=101", "compare=a:b", "compare=", "compare=%25"],
  ];
  for (const search of mangled) {
    const { view, faults } = read(search);
    assert.deepEqual(view, read("").view, search);
    assert.equal(faults.length, 1, search);
  }
  for (const search of [
    "range=7d&range=30d",
    "range=7d&from=2019-03-01",
    "dim.shop=a&groupBy=shop&compare=b",
  ])
    assert.equal(read(search).faults.length, 1, search);
  assert.equal(read("p=50", { aggregation: "sum" }).faults.length, 1);
  assert.deepEqual(read("p=50").faults, []);
});

test("drilling leads field by field to one key", () => {
  const shop = drilled(read("dim.shop=a:b&dim.shop=c&top=100").view, template, groupId(["a:b"]));
  assert.deepEqual([shop.groupBy, shop.top], [["__proto__"], 0]);
  assert.equal(onlyKey(template, shop.filter), null);
  const key = drilled(shop, template, groupId(["5%"]));
  assert.deepEqual(key.groupBy, []);
  assert.equal(onlyKey(template, key.filter), "sold:a%3Ab:by:5%25");
  assert.equal(onlyKey("total", new Map()), "total");
});

test("fields and values are toggled", () => {
  assert.deepEqual(regrouped(["a", "b"], ["b"], "a"), ["a", "b"]);
  assert.deepEqual(regrouped(["a", "b"], ["a", "b"], "a"), ["b"]);
  assert.deepEqual(regrouped(["a", "b,c"], ["b,c"], "a"), ["a"]);
  const one = refiltered(new Map(), "a", "x");
  assert.deepEqual([...refiltered(one, "a", "y")], [["a", ["x", "y"]]]);
  assert.deepEqual([...refiltered(one, "a", "x")], []);
});

test("a line keeps its colour when others come and go", () => {
  const first = slotted(["a", "b", "c"], new Map());
  assert.deepEqual(Object.fromEntries(slotted(["c", "d", "a"], first)), { c: 2, d: 1, a: 0 });
  assert.deepEqual(Object.fromEntries(slotted(["d", "c"], first)), { d: 0, c: 2 });
});

test("gaps are filled, and the future is charted as far as it has data", () => {
  const points = [0, 900, 1800, 2700].map((time) => ({ time }));
  const blank = { points, step: "15m", fromTime: 0, toTime: 3600 };
  const cells = [
    { id: "a", row: { time: 0, value: 0 } },
    { id: "a", row: { time: 1800, value: -2 } },
    { id: "not picked", row: { time: 2700, value: 7 } },
  ];
  const chart = (noData, now) => timeline(blank, new Map([["a", 0]]), cells, noData, now);
  const values = ({ lines }) => lines[0].points.map(({ value }) => value);
  assert.deepEqual(values(chart(0, 9999)), [0, 0, -2, 0]);
  assert.deepEqual(values(chart(null, 9999)), [0, null, -2, null]);
  assert.deepEqual([values(chart(0, 100)), chart(0, 100).toTime], [[0, 0, -2], 2700]);
});

test("a step is partial if the range or the retention cuts it, or if it is not over", () => {
  const day = 86_400;
  const now = 12.5 * day;
  const points = [10, 11, 12, 13].map((days) => ({ time: days * day - 3600 }));
  const chart = { fromTime: 10 * day, toTime: 14 * day - 3600, step: "1d", lines: [{ points }] };
  const reasons = ["cut by the range", "", "not over yet", "in the future"];
  assert.deepEqual(whyChartPartial(chart, "Europe/Oslo", now), reasons);
});
