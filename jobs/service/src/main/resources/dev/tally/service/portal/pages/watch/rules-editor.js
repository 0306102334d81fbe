/** Edits a counter's alert rules, in its form and on its tab. */
import { fill, h } from "../kit/dom.js";
import { button, icon } from "../kit/widgets.js";
import { ruleSentence } from "../words/alerts.js";
import { localZone } from "../words/times.js";
import { ruleFields } from "./rule-fields.js";
import {
  blankRule,
  MAX_RULES,
  problemsOf,
  restartInWords,
  ruleList,
  toRule,
  toTyped,
} from "./typed-rules.js";

/** @import { Place } from "./rule-fields.js" */
/** @import { TypedRule, Watched } from "./typed-rules.js" */

/** @param {Place} place @param {string} problem none if empty */
export function showProblem({ control, error }, problem) {
  if (error.textContent !== problem) error.textContent = problem;
  control.ariaInvalid = problem ? "true" : null;
}

/**
 * @param {Api.AlertRule[]} start @param {() => Watched} counter
 * @param {() => void} changed called after each keystroke, and when a rule comes or goes
 * @param {{inForce?: boolean, draft?: TypedRule[]}} options whether the job already follows `start`,
 *   and what `draft()` gave in an earlier editor of the same `start`
 */
export function rulesEditor(start, counter, changed, { inForce = false, draft } = {}) {
  const saved = ruleList(start);
  let made = 0;
  /** @type {ReturnType<typeof ruleCard>[]} */
  let cards = [];
  /** The controls whose problems are shown. One that is still being filled in is not scolded. */
  const left = new WeakSet();
  /** The errors that this wrote, and so may clear. The others are the service's. */
  const written = new WeakSet();
  const list = h("div", "stack");
  const full = h("p", "note", `A counter has ${MAX_RULES} rules at most.`);
  const add = button(
    [icon("plus"), "Add a rule"],
    () => {
      const card = append(blankRule(localZone()));
      edited();
      card.fields.name.control.focus();
    },
    "quiet add",
  );

  /** @param {TypedRule} typed */
  function ruleCard(typed) {
    const fields = ruleFields(`rule-${made++}`, typed, edited);
    const [title, sentence, restart] = [h("h3"), h("p", "sentence"), h("p", "note")];
    const remove = button("Remove", () => drop(typed), "quiet");
    const element = h(
      "div",
      { class: "rule stack", role: "group" },
      h("div", "card-head", title, remove),
      fields.elements,
      sentence,
      restart,
    );
    element.addEventListener("change", ({ target }) => {
      if (target) left.add(target);
      whenReleased(refresh);
    });
    return { typed, fields, element, title, remove, sentence, restart };
  }

  /** @param {TypedRule} typed */
  function append(typed) {
    const card = ruleCard(typed);
    cards.push(card);
    list.append(card.element);
    return card;
  }

  /** @param {TypedRule} typed */
  function drop(typed) {
    cards.find((card) => card.typed === typed)?.element.remove();
    cards = cards.filter((card) => card.typed !== typed);
    edited();
    add.focus();
  }

  function judged() {
    const watched = counter();
    /** @type {string[]} */
    const names = [];
    return cards.map((card) => {
      const before = saved[card.typed.origin ?? -1];
      const rule = toRule(card.typed, watched, before);
      const problems = problemsOf({ ...card.typed, name: rule.name }, watched, names);
      names.push(rule.name);
      return { ...card, before, rule, problems };
    });
  }

  const complete = () => judged().filter(({ problems }) => !problems.size);

  function refresh() {
    const watched = counter();
    judged().forEach((card, index) => {
      const { fields, rule, before, problems } = card;
      fields.fit(watched);
      card.element.ariaLabel = `Rule ${index + 1}`;
      card.remove.ariaLabel = `Remove rule ${index + 1}`;
      fill(card.title, `Rule ${index + 1}`);
      const readable = [...problems.keys()].every((path) => path === "name");
      fill(card.sentence, readable && ruleSentence(rule, watched));
      fill(card.restart, inForce && before && !problems.size && restartInWords(rule, before));
      for (const [path, place] of fields.places()) {
        const problem = problems.get(path);
        if (!problem) {
          left.delete(place.control);
          if (written.delete(place.error)) showProblem(place, "");
        } else if (left.has(place.control) || !isBeingTyped(place.control)) {
          left.add(place.control);
          written.add(place.error);
          showProblem(place, problem);
        }
      }
    });
    add.hidden = cards.length >= MAX_RULES;
    full.hidden = !add.hidden;
  }

  function edited() {
    refresh();
    changed();
  }

  const typed = draft ?? saved.map((rule, index) => toTyped(rule, index, localZone()));
  for (const rule of structuredClone(typed)) append(rule);
  // The form that holds this may not be able to give its counter yet.
  queueMicrotask(refresh);

  return {
    element: h("div", "rules stack", list, add, full),
    /** Without those that are incomplete. */
    rules: () => complete().map(({ rule }) => rule),
    /** All that is typed, complete or not, as plain JSON. */
    draft: () => structuredClone(cards.map((card) => card.typed)),
    refresh,
    /** What must be mended before saving. Once a `problem` is shown, this clears it when mended. */
    incomplete: () =>
      judged().flatMap(({ fields, problems }) =>
        [...fields.places()].flatMap(([path, { control, error }]) => {
          const problem = problems.get(path);
          if (!problem) return [];
          written.add(error);
          return [{ control, error, problem }];
        }),
      ),
    /** Where the service's complaint about `rules()` belongs. @param {string} path such as `alerts[1].window` */
    placeOf(path) {
      const [, index, name = "", within] =
        path.match(/^alerts\[(\d+)\](?:\.(\w+)(?:\[(.*)\])?)?/s) ?? [];
      const places = complete()[Number(index)]?.fields.places();
      if (!places) return undefined;
      const exact = name === "where" ? `where.${within?.slice(1, -1)}` : `${name}[${within}]`;
      const first = [...places].find(
        ([key, { control }]) => key.startsWith(name) && !isEmpty(control),
      )?.[1];
      return places.get(exact) ?? places.get(name) ?? first ?? places.get("name");
    },
  };
}

/** @param {HTMLElement} control */
const isEmpty = (control) => control instanceof HTMLInputElement && !control.value;

/** Empty, or under the cursor. @param {HTMLElement} control */
const isBeingTyped = (control) => control === document.activeElement || isEmpty(control);

/** A line that appears while a button is pressed would move it from under the pointer. @param {() => void} work */
function whenReleased(work) {
  if (!document.querySelector(":active")) return work();
  addEventListener("pointerup", () => setTimeout(work), { once: true });
}
