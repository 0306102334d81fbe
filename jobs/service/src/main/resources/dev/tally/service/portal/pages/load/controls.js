/** The kinds of control in the form of options. Each is updated in place, and so keeps the focus. */
import { fill, h } from "../kit/dom.js";
import { textInput } from "../kit/fields.js";
import { options } from "../kit/widgets.js";

/**
 * A value that is not on offer stays visible, since it is still in force.
 * @param {HTMLSelectElement} select @param {Iterable<[string, string]>} choices @param {string} value
 */
export function offer(select, choices, value) {
  const all = new Map(choices);
  if (!all.has(value)) all.set(value, value);
  fill(select, options(all));
  select.value = value;
}

/** @param {string[]} names @returns {[string, string][]} */
export const asThemselves = (names) => names.map((name) => [name, name]);

/**
 * Picks columns in order: a list for each, and one more for the next.
 * @param {string} label @param {number} most @param {(names: string[]) => void} change
 */
export function columnPicker(label, most, change) {
  /** @param {string} [name] @returns {HTMLSelectElement} */
  const list = (name) => h("select", { "aria-label": name, change: pick });
  const first = list();
  const lists = [first];
  const further = h("div", "stack tight");
  /** @type {HTMLInputElement} */
  const typed = textInput({
    "aria-label": `${label}, by name`,
    placeholder: "Or type a name that is not listed",
    change: () => {
      pick(typed.value.trim());
      typed.value = "";
    },
  });

  function pick(added = "") {
    const names = [...lists.map(({ value }) => value), added].filter(Boolean);
    change([...new Set(names)].slice(-most));
  }

  /** @param {string[]} chosen @param {Api.FileReading | null} reading @param {string} none the label of no choice */
  function update(chosen, reading, none) {
    const names = reading?.columns.map(({ name }) => name) ?? [];
    const wanted = Math.min(most, chosen.length + 1);
    while (lists.length < wanted) {
      const next = list(`${label} ${lists.length + 1}`);
      lists.push(next);
      further.append(next);
    }
    for (const spare of lists.splice(wanted)) spare.remove();
    lists.forEach((select, i) => {
      const own = chosen[i] ?? "";
      const free = names.filter((name) => name && (name === own || !chosen.includes(name)));
      const blank = i === 0 ? none : own ? "Remove this column" : "Add a column…";
      offer(select, [["", blank], ...asThemselves(free)], own);
      select.classList.toggle("muted", i > 0 && !own);
    });
    typed.hidden = !reading?.moreColumns;
  }

  return { control: first, others: [further, typed], update };
}
