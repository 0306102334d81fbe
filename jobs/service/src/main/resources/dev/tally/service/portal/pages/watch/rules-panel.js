/** A counter's rules, read as sentences or edited in place. */

import { confirm } from "../kit/confirm.js";
import { fill, h } from "../kit/dom.js";
import { draftOf, dropDraft, keepDraft, readDraft } from "../kit/drafts.js";
import { button, failure, notice } from "../kit/widgets.js";
import { refused } from "../service/api.js";
import { stringify } from "../service/json.js";
import { ruleSentence, rulesInWords } from "../words/alerts.js";
import { sentence } from "../words/problems.js";
import { localZone } from "../words/times.js";
import { rulesEditor, showProblem } from "./rules-editor.js";
import { rulesTrial } from "./rules-trial.js";
import { rulesVersion, saveRules } from "./save-rules.js";
import { blankRule, ruleList } from "./typed-rules.js";

/**
 * An edit of the rules `start`. It may be saved over the version `seen`.
 * @typedef {{start: Api.AlertRule[], seen: string, typed?: import("./typed-rules.js").TypedRule[]}} Draft
 */

/** @param {Api.Counter} counter @param {boolean} mayEdit */
function sentences(counter, mayEdit) {
  const rules = ruleList(counter.alerts).map((rule) =>
    h("li", {}, h("bdi", "rule-name", String(rule.name)), h("p", {}, ruleSentence(rule, counter))),
  );
  if (rules.length) return h("ul", "stack", rules);
  const about = "A rule watches each key, and fires an alert when its value reaches a threshold.";
  return h("p", "muted", `No rules yet. ${about}`, !mayEdit && " An admin can add one.");
}

/** @param {CounterVisit} visit */
export function rulesPanel({ signal, mayEdit, counter, follow, update }) {
  const draftName = draftOf("rules", counter());
  /** @type {{editor: ReturnType<typeof rulesEditor>, start: Api.AlertRule[], seen: string} | null} */
  let edit = null;
  let saving = false;
  /** The field that the service refused. @type {import("./rule-fields.js").Place | undefined} */
  let blamed;

  const [reading, editing, conflict, problem] = [h("div"), h("div"), h("div"), h("div")];
  const state = h("span", { class: "note", role: "status" });
  const open = button("", () => {
    const start = ruleList(counter().alerts);
    const typed = start.length ? {} : { typed: [blankRule(localZone())] };
    begin({ start, seen: rulesVersion(counter()), ...typed });
    editing.querySelector("input")?.focus();
  });
  const save = button("Save rules", trySaving, "primary");
  const actions = h("div", "actions", save, button("Cancel", cancel));
  const rules = () => edit?.editor.rules() ?? ruleList(counter().alerts);
  const trial = mayEdit ? rulesTrial(signal, counter, rules, blame) : null;

  /** @param {Draft} draft */
  function begin({ start, seen, typed }) {
    const options = { inForce: true, ...(typed && { draft: typed }) };
    edit = { editor: rulesEditor(start, counter, changed, options), start, seen };
    editing.replaceChildren(edit.editor.element);
    changed();
  }

  const isChanged = () =>
    edit !== null &&
    (edit.editor.incomplete().length > 0 || stringify(rules()) !== stringify(edit.start));

  function changed() {
    if (blamed) showProblem(blamed, "");
    blamed = undefined;
    fill(problem);
    fill(state, isChanged() && "Not saved yet");
    if (edit && isChanged())
      keepDraft(draftName, { start: edit.start, seen: edit.seen, typed: edit.editor.draft() });
    else dropDraft(draftName);
    draw();
  }

  /** @param {string} outcome */
  function end(outcome) {
    edit = null;
    editing.replaceChildren();
    changed();
    fill(state, outcome);
    open.focus();
  }

  function cancel() {
    if (!isChanged()) return end("");
    const loss = "What you changed here is lost. The saved rules stay as they are.";
    // The closing dialog hands the focus back to a button that is gone by then.
    const discard = async () => void setTimeout(end, 0, "");
    confirm("Discard your changes?", loss, "Discard", discard, signal);
  }

  /** @param {unknown} error @returns {boolean} whether it now stands beside a field */
  function blame(error) {
    const [, path = "", text = ""] =
      (refused(error, 400) && error.message.match(/^(alerts\[.*?): (.*)$/s)) || [];
    blamed = edit?.editor.placeOf(path);
    if (blamed) showProblem(blamed, sentence(text));
    return Boolean(blamed);
  }

  async function trySaving() {
    if (!edit || saving) return;
    const missing = edit.editor.incomplete();
    for (const place of missing) showProblem(place, place.problem);
    if (missing[0]) return missing[0].control.focus();
    // Typing on during the save would be lost when the editor closes.
    editing.inert = saving = true;
    fill(state, "Saving…");
    const outcome = await saveRules(counter(), edit.seen, rules(), signal).catch((error) => ({
      error,
    }));
    editing.inert = saving = false;
    if ("saved" in outcome && outcome.saved) dropDraft(draftName);
    if (signal.aborted) return;
    if ("error" in outcome) {
      changed();
      if (blame(outcome.error)) blamed?.control.focus();
      else fill(problem, failure(outcome.error));
      return;
    }
    update(outcome.counter);
    if (outcome.saved) return end("Saved");
    changed();
    conflict.querySelector("button")?.focus();
  }

  function choice() {
    const theirs = rulesInWords(counter().alerts).map((rule) => h("li", {}, rule));
    const replace = button("Replace them with mine", () => {
      if (edit) edit.seen = rulesVersion(counter());
      changed();
      save.focus();
      trySaving();
    });
    const question = "Someone else changed these rules while you were editing.";
    return notice(
      "warning",
      h(
        "div",
        "stack tight",
        h(
          "p",
          {},
          h("strong", {}, question),
          theirs.length ? " They are now:" : " Now there are none.",
        ),
        h("ul", {}, theirs),
        h(
          "div",
          "actions",
          button("Keep theirs, discard mine", () => end("")),
          replace,
        ),
      ),
    );
  }

  let tried = "";

  function draw() {
    if (signal.aborted) return;
    const saved = ruleList(counter().alerts);
    // There is nothing to choose between equal rules, as after a save whose answer was lost.
    if (edit && !edit.editor.incomplete().length && stringify(rules()) === stringify(saved))
      edit.seen = rulesVersion(counter());
    const overtaken = edit !== null && !saving && edit.seen !== rulesVersion(counter());
    fill(reading, !edit && sentences(counter(), mayEdit));
    fill(conflict, overtaken && choice());
    fill(open, saved.length ? "Edit rules" : "Add a rule");
    open.hidden = !mayEdit || edit !== null;
    actions.hidden = !edit || overtaken;
    if (!trial) return;
    trial.element.hidden = !edit && !saved.length;
    const current = stringify(rules());
    if (tried && tried !== current) trial.outdate();
    tried = current;
  }

  const draft = mayEdit && readDraft(draftName);
  if (draft) begin(draft);
  follow(draw);

  const head = h("div", "card-head", h("div", "titled", h("h2", {}, "Rules"), state), open);
  const card = h(
    "section",
    "card stack",
    head,
    reading,
    editing,
    trial?.warnings,
    conflict,
    problem,
    actions,
  );
  return h("div", "watch-columns rules-panel", card, trial?.element);
}
