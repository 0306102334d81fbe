/** A total for each customer, or for each key of one. */
import { h } from "../kit/dom.js";
import { counterLink } from "../kit/links.js";
import { empty, notice, number, options } from "../kit/widgets.js";
import { labelled } from "../range/range-controls.js";
import { refused } from "../service/api.js";
import { downloadCsv } from "../service/download.js";
import { scan } from "../service/totals.js";
import { AGGREGATIONS } from "../words/aggregations.js";
import { grouped } from "../words/numbers.js";
import { fieldsOf, keyOf } from "../words/templates.js";
import { pageOf, table, tableCard } from "./table.js";
import { billLink, eraseLink } from "./view.js";

const MOST_ROWS = 1000;

/** @param {import("./bill-tab.js").Bill} bill */
export function totalsPanel(bill) {
  const { visit, view, change } = bill;
  const { name, template, aggregation } = visit.counter();
  const fields = fieldsOf(template);
  const { customer } = view;
  const adds = aggregation === "count" || aggregation === "sum";
  const columns = () => (customer ? fields.filter((field) => field !== view.by) : [view.by]);
  const scope = () => (customer ? { [`dim.${view.by}`]: customer } : {});
  const question = () => ({
    counter: name,
    groupBy: columns().join(),
    zone: view.zone,
    ...scope(),
  });
  /** @type {Api.Answer} */
  let period;

  /** @param {Api.TotalsRow} row */
  const valuesOf = (row) => columns().map((field) => row.dimensions[field] ?? "");

  /** The largest rows that the search finds. @param {AbortSignal} signal */
  async function find(signal) {
    const { fromTime, toTime } = period;
    const params = { ...question(), fromTime, toTime, top: MOST_ROWS };
    const { rows, more } = await scan(params, signal);
    const wanted = view.find.normalize().toLowerCase();
    const found = rows.filter((row) => valuesOf(row).some((v) => v.toLowerCase().includes(wanted)));
    if (!more || !wanted) return { found, more };
    const exact = await scan({ ...params, [`dim.${columns()[0]}`]: view.find }, signal);
    const listed = new Set(found.map((row) => JSON.stringify(valuesOf(row))));
    const smaller = exact.rows.filter((row) => !listed.has(JSON.stringify(valuesOf(row))));
    return { found: [...smaller, ...found], more };
  }

  /** @param {Api.TotalsRow} row */
  function rowOf(row) {
    const label = valuesOf(row).join(" · ");
    const isKey = customer || fields.length === 1;
    const level = isKey
      ? { key: keyOf(template, { [view.by]: customer, ...row.dimensions }) }
      : { customer: label };
    const href = billLink(name, view, level);
    const erase = { href: eraseLink(view.by, label), class: "note", "data-id": `erase ${label}` };
    return h(
      "tr",
      {},
      h("td", {}, h("a", { href, "data-id": href }, h("bdi", {}, label))),
      h("td", "amount", number(row.value, row.estimated)),
      mayErase && h("td", "acts", h("a", { ...erase, "aria-label": `Erase ${label}` }, "Erase")),
    );
  }

  function nothing() {
    if (view.find)
      return empty("Nothing found", `No ${columns().join(" or ")} in this period has that text.`);
    const why = h(
      "a",
      { class: "button", href: counterLink(name, "activity") },
      "Why did it not count?",
    );
    return empty("Nothing to bill", "Nothing counts in this period. Try another month.", why);
  }

  function partialNotice() {
    const largest = `Only the ${grouped(MOST_ROWS)} largest`;
    const text = view.find
      ? `${largest} are searched. To find another ${columns()[0]}, type all of it, in its own case.`
      : `${largest} are listed.`;
    return notice("warning", `${text} The total above and the CSV have all.`);
  }

  /** @param {Api.Answer} total @param {AbortSignal} signal */
  async function load(total, signal) {
    period = total;
    const result = await find(signal).catch((error) =>
      refused(error, 400) ? null : Promise.reject(error),
    );
    if (!result) {
      const advice = `Choose a shorter period, or bill by ${fields[0]}, which has no limit.`;
      return card.show([empty("Too many to list", advice)], 1, 0, false);
    }
    const { page, rows } = pageOf(result.found, view.page);
    const measure = aggregation === "sum" ? "Total" : AGGREGATIONS.get(aggregation);
    const heads = [
      columns().join(" · "),
      measure,
      ...(mayErase ? [h("span", "unseen", "Erase")] : []),
    ];
    const content = [
      result.more && partialNotice(),
      rows.length ? table("bill-totals", heads, rows.map(rowOf)) : nothing(),
      !adds &&
        rows.length > 1 &&
        h(
          "p",
          "note",
          "These do not add up to the figure above, which is of all their events together.",
        ),
    ];
    card.show(content, page, result.found.length, Boolean(result.more) && !view.find);
  }

  const mayErase = visit.mayEdit && !customer;
  /** @type {HTMLSelectElement} */
  const by = h(
    "select",
    { change: () => change({ by: by.value }) },
    options(fields.map((field) => [field, field])),
  );
  by.value = view.by;
  const names = () => [name, "bill", ...(customer ? [customer] : ["by", view.by])];
  const card = tableCard(
    bill,
    customer ? "Keys" : "Customers",
    customer ? "Find a key" : "Find a customer",
    () => downloadCsv("v1/totals", question(), period, names(), visit.signal),
    !customer && fields.length > 1 && labelled("Customer field", by),
  );
  card.wait();
  return { element: card.element, load, expectChange: () => card.wait() };
}
