import assert from "node:assert/strict";
import { test } from "node:test";
import { changesOf, comparison, countingChanges } from "#pages/define/edits.js";
import { effectsOf } from "#pages/define/effects.js";
import { definitionOf, entriesOf, omissions, unreadableParts } from "#pages/define/entries.js";
import { inFormula, withFields } from "#pages/define/formulas.js";
import { mendsFor } from "#pages/define/mending.js";
import { copyOf, followingNames } from "#pages/define/naming.js";
import { objectionOf } from "#pages/define/objections.js";
import { groupsToOffer, readable, valuesToOffer } from "#pages/define/suggestions.js";
import { draftOf } from "#pages/kit/drafts.js";
import { parse } from "#pages/service/json.js";
import { inFormsTerms } from "#pages/words/warnings.js";

const SALES = parse(`{
  "name": "sales", "template": "sold:sku:{sku}", "eventType": "order", "aggregation": "sum",
  "valueField": null, "valueExpression": "n * price", "each": "items",
  "filter": [{"field": "shop", "op": "in", "value": ["oslo", 7]}],
  "defaults": {"__proto__": "7", "n": 9007199254740993, "gift": false, "sku": "a, \\"b\\""},
  "itemized": true, "late": "carry", "resolution": "1m", "alerts": [{"name": "r", "atLeast": [1]}],
  "description": " two\\r\\nlines", "retentionDays": 30, "cacheMillis": 500, "backfill": false}`);

const typed = (changes) => ({ ...entriesOf(SALES), ...changes });

test("a counter goes through the form unchanged", () => {
  assert.deepEqual(definitionOf(entriesOf(SALES)), SALES);
});

const ODD = {
  ...SALES,
  ...parse(String.raw`{
    "eventType": " order", "valueExpression": null, "valueField": "Net ", "each": "\"items\"",
    "filter": [
      {"field": " shop", "op": "notIn", "value": ["7", 7, "", " x", "a,b", "\"", "two\r\nlines", 0.0000001]},
      {"field": " ", "op": "eq", "value": ""}, {"field": "a\nb", "op": "in", "value": []},
      {"field": "code", "op": "prefix", "value": 12}],
    "defaults": {"Net ": 12345678901234567890123456789012345678, "Net": "a\nb"}}`),
};

test("odd names and values go through the form unchanged", () => {
  const entries = entriesOf(ODD);
  assert.deepEqual(definitionOf(entries), ODD);
  assert.deepEqual(omissions(entries), []);
  assert.deepEqual(
    changesOf(ODD, definitionOf({ ...entries, filter: entries.filter.toSpliced(2, 1) })),
    {
      filter: ODD.filter.toSpliced(2, 1),
    },
  );
});

test("a change to one part of a condition leaves its other parts", () => {
  const [row] = entriesOf(ODD).filter;
  const asInputHolds = (text) => text.replace(/[\r\n]/g, "");
  const filter = [{ ...row, text: `${asInputHolds(row.text)}, new` }];
  const [saved] = ODD.filter;
  assert.deepEqual(definitionOf(typed({ filter })).filter, [
    { ...saved, value: [...saved.value, "new"] },
  ]);
});

test("what is wrong in an invalid row is not turned into something valid", () => {
  const filter = [
    { field: "a", op: "eq", value: [1, 2] },
    { field: "b", op: "eq", value: {} },
    "c",
  ];
  const entries = entriesOf({ ...SALES, filter, defaults: { a: null } });
  assert.deepEqual(definitionOf(entries).filter, filter);
  assert.equal(omissions(entries)[0].field, "defaults");
  assert.deepEqual(unreadableParts({ filter: "{oops", defaults: [1], alerts: null }), [
    ["filter", "{oops"],
    ["defaults", [1]],
  ]);
  assert.deepEqual(unreadableParts(SALES), []);
});

test("a draft belongs to one counter, also where its id or its name is used again", () => {
  const one = { id: 1, name: "a", template: "a" };
  const all = [one, { ...one, id: 2 }, { ...one, name: "b" }, { ...one, template: "b" }];
  assert.equal(new Set(all.map((counter) => draftOf("edit", counter))).size, all.length);
});

test("what an aggregation cannot have is left out", () => {
  const kept = (aggregation) => {
    const { valueExpression, itemized, late } = definitionOf(typed({ aggregation }));
    return [valueExpression, itemized, late];
  };
  assert.deepEqual(kept("count"), [null, true, "carry"]);
  assert.deepEqual(kept("avg"), ["n * price", true, "reject"]);
  assert.deepEqual(kept("percentile"), ["n * price", false, "reject"]);
  assert.equal(definitionOf(typed({ valueField: "n" })).valueField, null);
});

test("nothing that was typed is dropped without a word", () => {
  const filter = [
    { field: "", op: "eq", text: "" },
    { field: "a", op: "eq", text: " " },
    { field: "b", op: "missing", text: "" },
  ];
  const defaults = [
    { field: "n", text: "1" },
    { field: " n", text: "2" },
    { field: "", text: "3" },
  ];
  const found = omissions(typed({ filter, defaults, valueExpression: "", name: "" }));
  assert.deepEqual(
    found.map(({ field, row = "" }) => field + row),
    ["filter1", "defaults2", "defaults0", "valueExpression", "name"],
  );
  assert.equal(omissions(entriesOf({}))[0].field, "eventType");
  assert.deepEqual(omissions(entriesOf(SALES)), []);
});

test("an error finds its field, and its row among unfinished ones", () => {
  const entries = typed({ filter: [{ field: "", op: "eq", text: "" }, ...typed().filter] });
  const place = (detail) => objectionOf(detail, entries);
  assert.deepEqual(place("template: has an empty part"), {
    field: "template",
    problem: "Has an empty part.",
  });
  assert.equal(place("filter[0].value[1]: must be a string").row, 1);
  assert.equal(place('defaults["n"]: must be a number').row, 1);
  assert.equal(place('alerts[1].where["a: b"]: is no field').field, 'alerts[1].where["a: b"]');
  assert.equal(place("MySQL did not answer.").field, "");
});

test("a duplicate keeps its literal parts, and conflicts with no counter", () => {
  const named = ({ name, template }) => `${name} ${template}`;
  assert.equal(named(copyOf(SALES, [SALES])), "sales_copy sold_copy:sku:{sku}");
  assert.equal(
    named(copyOf(SALES, [SALES, copyOf(SALES, [SALES])])),
    "sales_copy_2 sold_copy_2:sku:{sku}",
  );
  assert.match(copyOf({ ...SALES, name: "x".repeat(64) }, []).name, /^x{59}_copy$/);
});

test("the name and the template follow the choices until they are typed", () => {
  const entries = { ...entriesOf({ eventType: "ride" }), template: "ride:{city}" };
  const rivals = [{ name: "ride_by_city", template: "taken:{x}" }];
  assert.deepEqual(followingNames(entries, rivals), {
    name: "ride_by_city_2",
    template: "ride_by_city_2:{city}",
  });
  const own = { ...entries, ownName: true, name: "taken" };
  assert.equal(followingNames(own, rivals).template, "taken_2:{city}");
  assert.equal(followingNames({ ...own, ownTemplate: true }, rivals).template, "ride:{city}");
});

test("an edit sends only what was changed", () => {
  const odd = { ...SALES, eventType: " order", filter: [{ field: "a", op: "exists" }] };
  assert.deepEqual(changesOf(odd, definitionOf(entriesOf(odd))), {});
  const defaults = typed().defaults.toReversed();
  const changes = changesOf(SALES, definitionOf(typed({ defaults, filter: [], cacheMillis: "" })));
  assert.deepEqual(changes, { filter: [], cacheMillis: 0 });
  assert.equal(countingChanges(changes), "the filter");
  assert.equal(countingChanges({ description: "", alerts: [] }), "");
  const broken = { ...SALES, status: "invalid", filter: "{oops", defaults: 7 };
  assert.deepEqual(changesOf(broken, definitionOf(entriesOf(broken))), {
    filter: [],
    defaults: {},
  });
});

test("two edits clash only where they set one field differently", () => {
  const theirs = { ...SALES, paused: true, description: "a", cacheMillis: 1 };
  const rows = comparison(SALES, theirs, { filter: [], description: "b", cacheMillis: 1 });
  assert.deepEqual(
    rows.map(({ label, theirs, mine, clashes }) => [label, theirs, mine, clashes]),
    [
      ["Filter", null, "None", false],
      ["Description", "a", "b", true],
      ["Cache", "1 ms", "1 ms", false],
      ["Paused", "Yes", null, false],
    ],
  );
});

test("a formula's fields are told from its numbers and functions", () => {
  assert.equal(inFormula('Net "2"'), '"Net ""2"""');
  assert.equal(inFormula("größe.cm"), "größe.cm");
  assert.equal(
    withFields('max(max, 1e6) * "a ""b""" + e6', (field) => `<${field}>`),
    'max(<max>, 1e6) * <a "b"> + <e6>',
  );
});

test("a suggestion is taken up wherever it may be", () => {
  const field = { code: "unknown_field", given: "n", nearest: "No. of" };
  const mends = mendsFor(typed({ template: "n:{n}" }), field, false);
  assert.equal(mends.valueExpression, '"No. of" * price');
  assert.equal(mends.template, "n:{No. of}");
  assert.deepEqual(Object.keys(mendsFor(typed(), field, true)), ["defaults"]);
  assert.deepEqual(mendsFor(typed(), { ...field, given: "price" }, true), {});
  const spaced = mendsFor(
    typed({ valueFrom: "field", valueField: "n" }),
    { ...field, nearest: "n " },
    false,
  );
  assert.equal(definitionOf(typed({ ...spaced, valueFrom: "field" })).valueField, "n ");
  const value = { code: "unmatched_value", field: "shop", given: "oslo", nearest: "Oslo " };
  assert.equal(mendsFor(typed(), value, true).filter[0].text, '"Oslo ", 7');
});

test("with each, the elements' fields are offered before the event's", () => {
  const field = (name, kind, examples = []) => ({ name, kind, examples });
  const fields = [
    field("id", "string"),
    field("far", "string", ["2 miles", "3"]),
    field("sizes", "array", ["1"]),
    { ...field("items", "array"), fields: [field("id", "number")] },
  ];
  const offered = (each) => valuesToOffer(readable(fields, each), false).map(({ name }) => name);
  assert.deepEqual(["", "items", "sizes"].map(offered), [["far"], ["id", "far"], ["sizes", "far"]]);
});

test("a field of amounts is offered as a value", () => {
  const fields = ["$950", "1.200,50 €", "1.2.2020", "A1"].map((name) => ({
    name,
    kind: "string",
    examples: [name],
  }));
  assert.deepEqual(valuesToOffer(fields, false), fields.slice(0, 2));
});

test("no field is offered for a key that a template cannot name", () => {
  const fields = ["a b", "a ", "a:b", "{a}"].map((name) => ({ name, kind: "string", distinct: 1 }));
  assert.deepEqual(groupsToOffer(fields), fields.slice(0, 1));
});

test("effects say so if not all elements were tested", () => {
  const preview = { tested: 4, untested: 1, held: [3], defaulted: {}, additionCount: 9 };
  assert.deepEqual(
    effectsOf(preview, { ...SALES, resolution: "15m" })
      .slice(0, 2)
      .map(([, effect]) => effect),
    ["9 counted", "Holds for 3 of the first 4 elements"],
  );
});

test("a plain counter has no effects to list, and a default of any name has its count", () => {
  const preview = parse('{"tested": 4, "held": [], "defaulted": {"__proto__": 3}}');
  const plain = definitionOf(entriesOf({}));
  assert.deepEqual(effectsOf(preview, plain), []);
  assert.deepEqual(effectsOf(preview, { ...plain, defaults: SALES.defaults })[0], [
    '__proto__ is taken as "7"',
    "In 3 of 4 events",
  ]);
});

test("the service's warnings name things as the form does", () => {
  assert.equal(
    inFormsTerms(
      'valueField "a*b" is read as the name of one field. To compute a value, define a counter with valueExpression in its place.',
    ),
    'The value field "a*b" is read as the name of one field. To compute a value, take it from a formula.',
  );
  assert.match(
    inFormsTerms('A filter sees into an array only with each. From t-0@1: "items": [{"sku": "te…'),
    /only with “Count each element of”\./,
  );
});
