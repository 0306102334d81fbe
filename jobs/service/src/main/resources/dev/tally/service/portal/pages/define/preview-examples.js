/** A few of the sample's events, and what each would add. */
import { h } from "../kit/dom.js";
import { number } from "../kit/widgets.js";
import { grouped } from "../words/numbers.js";
import { keyLabel } from "../words/templates.js";
import { moment } from "../words/times.js";
import { withFields } from "./formulas.js";

/** @import { Child } from "../kit/dom.js" */

/** Its id keeps it open, and focused, from one preview to the next. @param {string} id @param {Child} title @param {Child[]} children */
export const disclosure = (id, title, ...children) =>
  h("details", {}, h("summary", { "data-id": id }, title), ...children);

/** @param {Api.Addition} addition @param {Api.Definition} draft */
function additionRow(addition, { template, valueExpression }) {
  const { value, member, operands } = addition;
  const given = new Map(Object.entries(operands ?? {}));
  const working =
    operands && valueExpression && `${withFields(valueExpression, (field) => given.get(field))} = `;
  return h(
    "li",
    "addition",
    h("bdi", {}, keyLabel(template, addition)),
    h(
      "span",
      {},
      working && h("code", "muted", working),
      value === undefined ? h("bdi", {}, member) : number(value),
    ),
  );
}

/** @param {Api.Example[]} examples @param {Api.Definition} draft */
export function examplesOf(examples, draft) {
  if (!examples.length) return null;
  const step = draft.resolution === "1m" ? "minute" : "quarter hour";
  const items = examples.map(({ origin, event, bucket, additions, additionCount }) => {
    const rest = additionCount - additions.length;
    return h(
      "div",
      "worked",
      h(
        "ul",
        {},
        additions.map((addition) => additionRow(addition, draft)),
      ),
      rest > 0 && h("p", "note", `And ${grouped(rest)} more.`),
      disclosure(origin, `An event in the ${step} from ${moment(bucket)}`, h("pre", {}, event)),
    );
  });
  const title = "What single events add";
  return draft.valueExpression || draft.each
    ? h("div", {}, h("h3", {}, title), items)
    : disclosure("examples", title, items);
}
