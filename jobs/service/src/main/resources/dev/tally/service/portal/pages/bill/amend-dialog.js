/** Asks for an event's right values. A line holds only what the event added, so the rest is typed anew. */

import { confirm } from "../kit/confirm.js";
import { h } from "../kit/dom.js";
import { field, textInput } from "../kit/fields.js";
import { get, Problem, send } from "../service/api.js";
import { dimensionsOf } from "../words/templates.js";
import { inFormsTerms } from "../words/warnings.js";
import { correct, prepare, reachList } from "./correction.js";
import { correctionOf, operandOf } from "./correction-rules.js";
import { toTheSecond } from "./periods.js";

/** The fields that these counters read, with their kinds. @param {Api.Counter[]} counters @param {AbortSignal} signal */
async function fieldsRead(counters, signal) {
  /** @type {Api.FieldsRead[]} */
  const all = (await get("v1/events/fields", {}, signal)).counters;
  const entries = counters.flatMap((counter) =>
    Object.entries(all.find(({ name }) => name === counter.name)?.fields ?? {}),
  );
  // A number also serves as a part of a key, so that kind wins.
  return new Map([...entries, ...entries.filter(([, kind]) => kind !== "text")]);
}

/** Why a counter would take the old value back and count nothing, or not take the amend. @param {object} amend @param {Api.Counter[]} takers */
async function doubtsAbout(amend, takers) {
  /** @type {Api.CorrectionReceipt} */
  const { reasons = [], counters = [] } = await send("POST", "v1/events?dryRun=true", amend);
  /** @param {string | null} name */
  const takes = (name) => takers.some((taker) => taker.name === name);
  return {
    refusals: reasons
      .filter(({ counter, code }) => takes(counter) && code !== "closed")
      .map(
        ({ counter, message }) =>
          `The counter ${counter} cannot use these values. ${inFormsTerms(message)}.`,
      ),
    filters: counters
      .filter(({ name, filtered }) => takes(name) && filtered)
      .map(({ name }) => name),
  };
}

/** @param {string} name a field's @param {Api.Counter[]} counters */
function defaultOf(name, counters) {
  const defaults = counters.flatMap((counter) => Object.entries(counter.defaults ?? {}));
  const value = defaults.find(([field]) => field === name)?.[1];
  return value !== undefined && `Left empty, it is taken as ${value}.`;
}

/** @param {import("./bill-tab.js").Bill} bill @param {Api.Line} line */
export function askToAmend(bill, line) {
  const { key, zone } = bill.view;
  const { signal } = bill.visit;
  return prepare(bill, line, async (situation) => {
    const { counter, siblings } = situation;
    const takers = [counter, ...siblings].filter(({ itemized, paused }) => itemized && !paused);
    if (takers.some(({ each }) => each)) {
      const how =
        "This event holds a list, so it cannot be typed in here. Load a file with the whole corrected event under the same id, as an amend.";
      return { tone: "info", sentences: [how], link: h("a", { href: "#/load" }, "Load a file") };
    }
    const isDirect = !counter.eventType;
    const kinds = isDirect ? new Map([["value", "number"]]) : await fieldsRead(takers, signal);
    const known = new Map(Object.entries(dimensionsOf(counter.template, key) ?? {}));
    const valueField = isDirect ? "value" : counter.valueField;
    if (valueField) known.set(valueField, String(line.value));
    const inputs = [...kinds].map(([name, kind]) => ({
      name,
      kind,
      input: textInput({ value: known.get(name) }),
    }));
    const time = line.eventTime ?? line.time;
    /** The values that the user has been told a filter turns away. */
    let warnedOf = "";

    async function act() {
      const given = inputs.filter(({ input }) => input.value !== "");
      const data = Object.fromEntries(
        given.map(({ name, kind, input }) => [name, operandOf(input.value, kind)]),
      );
      if (isDirect && !given.length) throw new Problem(400, "", "Give the right value.");
      const amend = {
        ...correctionOf("amend", counter, key, line),
        time: new Date(time * 1000).toISOString(),
        ...(isDirect ? data : { data }),
      };
      const { refusals, filters } = await doubtsAbout(amend, takers);
      if (refusals.length) throw new Problem(400, "", refusals.join(" "));
      if (filters.length && warnedOf !== JSON.stringify(data)) {
        warnedOf = JSON.stringify(data);
        const loss = `The filter of ${filters.join(" and ")} turns these values away, so nothing would count there in place of the old value. Choose Amend again if that is right.`;
        throw new Problem(400, "", loss);
      }
      await correct(bill, situation, line, amend);
    }

    const what = `Give all the values that the event at ${toTheSecond(time, zone)} should have had. They count in place of the old ones, at the same time.`;
    const forgotten =
      "A counter forgets an id after a time, 35 days by default. An amend then counts on top of the old value. You are told if that happens to this key.";
    const details = h(
      "div",
      "stack tight",
      inputs.map(
        ({ name, input }, i) => field(`amend-${i}`, name, input, defaultOf(name, takers)).element,
      ),
      h("p", "muted", "It reaches these counters:"),
      reachList("amend", situation, line, zone),
      h("p", "note", forgotten),
    );
    confirm(`Amend ${line.id}?`, what, "Amend", act, signal, details);
    return null;
  });
}
