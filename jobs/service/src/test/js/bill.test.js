import assert from "node:assert/strict";
import { test } from "node:test";
import {
  correctionOf,
  effectIn,
  obstacle,
  operandOf,
  outcomeOf,
  siblingsOf,
  supersession,
} from "#pages/bill/correction-rules.js";
import { negated, newLines, standing, takenBack } from "#pages/bill/lines.js";
import { monthAt, monthName, standingOf } from "#pages/bill/periods.js";
import { billLink, readView } from "#pages/bill/view.js";
import { exactly, stringify } from "#pages/service/json.js";

const OSLO = "Europe/Oslo";
const [MARCH, APRIL, MAY] = ["03-01T00:00+01:00", "04-01T00:00+02:00", "05-01T00:00+02:00"].map(
  (time) => Date.parse(`2025-${time}`) / 1000,
);
const line = (kind, value, others) => ({
  time: MARCH,
  id: "a",
  source: null,
  kind,
  value,
  ...others,
});
const counter = {
  id: 1,
  name: "c",
  eventType: "t",
  aggregation: "sum",
  itemized: true,
  late: "reject",
};

test("a month is the zone's", () => {
  assert.deepEqual(monthAt(APRIL, OSLO), { range: "custom", from: "2025-04-01", to: "2025-05-01" });
  assert.equal(monthAt(APRIL, "UTC").from, "2025-03-01");
  assert.equal(monthAt(APRIL, OSLO, -4).from, "2024-12-01");
  assert.equal(monthName({ fromTime: MARCH, toTime: APRIL }, OSLO), "Mar 2025");
  assert.equal(monthName({ fromTime: MARCH, toTime: APRIL }, "UTC"), "");
  assert.equal(monthName({ fromTime: MARCH, toTime: MAY }, OSLO), "");
});

test("a period is final only if the answer says so, and is closed only once it has ended", () => {
  function of(closedBefore, answer, current = MAY) {
    const range = { fromTime: MARCH, toTime: APRIL, ...answer };
    const { label, mayClose, mayReopen } = standingOf(range, { closedBefore }, OSLO, current);
    return [label, mayClose, mayReopen];
  }
  assert.deepEqual(of(null), ["Open", true, false]);
  assert.deepEqual(of(MARCH), ["Open", true, false]);
  assert.deepEqual(of(null, {}, APRIL - 1), ["Open", false, false]);
  assert.deepEqual(of(APRIL - 900), ["Partly closed", true, true]);
  assert.deepEqual(of(APRIL), ["Closed, not yet final", false, true]);
  assert.deepEqual(of(MAY, { final: true }), ["Final", false, true]);
});

test("an address leads to a key as soon as it names all of one", () => {
  const view = (search, template) => readView(new URLSearchParams(search), template);
  assert.equal(view("", "all").key, "all");
  assert.equal(view("customer=a:b", "c:{t}").key, "c:a%3Ab");
  assert.equal(view("customer=a", "c:{t}:{r}").key, "");
  assert.equal(view("key=c:a:eu&by=r", "c:{t}:{r}").customer, "eu");
  const mangled = view("by=x&page=-1.5&find=q&zone=UTC", "c:{t}:{r}");
  assert.deepEqual([mangled.by, mangled.page], ["t", 1]);
  assert.doesNotMatch(billLink("c", mangled, { customer: "a" }), /find|page/);
});

test("a void marks the one line that it takes back", () => {
  const large = "9007199254740993.1";
  assert.deepEqual([0, -2, exactly(large)].map(negated), ["0", "2", `-${large}`]);
  const lines = [
    line("event", 5),
    line("event", 5, { source: "other" }),
    line("void", -5),
    line("amend", 5),
    line("event", exactly(large), { id: "b" }),
    line("void", exactly(`-${large}`), { id: "b", time: APRIL, eventTime: MARCH }),
  ];
  const fates = takenBack(lines);
  assert.deepEqual(
    lines.map((one) => fates.get(one)),
    ["amended", undefined, undefined, undefined, "voided", undefined],
  );
  assert.deepEqual(standing(lines), [lines[1], lines[3]]);
  assert.deepEqual(newLines([line("void", -5)], [line("void", -5), line("void", -5)]), [
    line("void", -5),
  ]);
});

test("a correction keeps the source, and names a direct key in place of a type", () => {
  const sent = (by, of) => stringify(correctionOf("void", by, "c:a", of));
  assert.equal(
    sent(counter, line("event", 1, { source: "s" })),
    '{"type":"t","id":"a","source":"s","tallyaction":"void"}',
  );
  assert.equal(
    sent({ eventType: null }, line("event", 1)),
    '{"key":"c:a","id":"a","tallyaction":"void"}',
  );
  const typed = [
    operandOf(" 0.10000000000000000001", "number"),
    operandOf("007", "text"),
    operandOf("true", "boolean"),
  ];
  assert.equal(stringify(typed), '[0.10000000000000000001,"007",true]');
});

test("the question says what each counter will do", () => {
  const [closed, event] = [{ ...counter, closedBefore: APRIL }, line("event", 1)];
  assert.equal(obstacle(counter, event, OSLO), "");
  assert.equal(obstacle({ ...closed, late: "carry" }, event, OSLO), "");
  assert.match(obstacle(closed, event, OSLO), /Reopen/);
  assert.match(obstacle({ ...counter, paused: true }, event, OSLO), /Resume/);
  assert.match(
    effectIn("void", { ...counter, each: "items" }, event, OSLO),
    /every element of items/,
  );
  assert.match(effectIn("void", { ...counter, paused: true }, event, OSLO), /keeps the event/);
  assert.match(effectIn("void", closed, event, OSLO), /keeps the event/);
  assert.match(effectIn("amend", counter, event, OSLO), /counts the new values/);
  const [sibling, direct] = [
    { id: 2, eventType: "t" },
    { id: 3, eventType: null },
  ];
  assert.deepEqual(siblingsOf(counter, [counter, sibling, direct]), [sibling]);
  assert.deepEqual(siblingsOf(direct, [direct, { id: 4, eventType: null }]), []);
});

test("only a new line shows that a correction applied", () => {
  function told(action, added, rejects = []) {
    const { tone, sentences } = outcomeOf(action, "c", line("event", 5), added, rejects, OSLO);
    return `${tone}: ${sentences.join(" ")}`;
  }
  const back = [line("void", -5)];
  assert.match(
    told("void", back, [{ code: "not_itemized", counter: "d" }]),
    /^info: a was voided: 5 /,
  );
  assert.match(
    told("void", back, [{ code: "closed", counter: "d" }]),
    /^warning: .*Nothing changed in d/,
  );
  assert.match(told("void", []), /^warning: This key got no new line/);
  assert.match(
    told("void", [], [{ code: "unknown_event", counter: "c" }]),
    /^bad: a was not voided.*forgets/,
  );
  assert.match(told("amend", [line("amend", 7)]), /^bad: .*7 now counts on top/);
  assert.match(told("void", [line("void", -5, { time: APRIL })]), /counts on 1 Apr 2025/);
  const reopened = [...back, line("amend", 7, { time: MARCH - 86_400 })];
  assert.match(told("amend", reopened), /new value counts on 28 Feb 2025.*earlier bill/);
});

test("a line whose credit is on a later bill is not corrected again", () => {
  const event = line("event", 5);
  const carried = { time: APRIL, eventTime: MARCH };
  const [credit, amend] = [line("void", -5, carried), line("amend", 7, carried)];
  assert.equal(supersession({ ...event }, [event], OSLO), null);
  assert.match(supersession(event, [event, credit], OSLO).text, /credit on 1 Apr.*line stays/);
  const amended = supersession(event, [event, credit, amend], OSLO);
  assert.match(amended.text, /already been amended/);
  assert.equal(amended.last, amend);
  assert.equal(supersession(amend, [event, credit, amend], OSLO), null);
  assert.match(supersession(event, [], OSLO).text, /no longer has a line/);
});
