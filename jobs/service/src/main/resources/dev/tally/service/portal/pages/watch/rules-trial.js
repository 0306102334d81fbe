/** Tries rules, saved or not, on a counter's totals as they are now. */
import { fill, h } from "../kit/dom.js";
import { button, failure, loading, notice, number } from "../kit/widgets.js";
import { refused, send } from "../service/api.js";
import { followPipeline } from "../service/pipeline.js";
import { debounced, poll } from "../service/poll.js";
import { judgedRange, ruleWarnings } from "../words/alerts.js";
import { freshness } from "../words/freshness.js";
import { keyLabel } from "../words/templates.js";
import { clockOf, localZone, now, wallClock } from "../words/times.js";
import { keyLinks } from "./alert-links.js";
import { hasFewKeys, largestKeys, standing } from "./standing.js";

/** @typedef {NonNullable<Api.Preview["alerts"]>[number]} Previewed */

/** @param {Api.Counter} counter @param {Api.AlertRule} rule @param {Previewed} range @param {AbortSignal} signal */
async function keysPast(counter, rule, range, signal) {
  try {
    const { words, keys } = standing(rule, await largestKeys(counter, rule, range, signal));
    const rows = keys.map((key) => {
      const href = keyLinks(counter, { ...range, key: key.key, p: rule.p }, localZone()).chart;
      const link = h(
        "a",
        { href, "data-id": `${rule.name} ${key.key}` },
        h("bdi", {}, keyLabel(counter.template, key)),
      );
      return h("li", {}, link, number(key.value ?? null, key.estimated));
    });
    return [h("p", {}, words), h("ol", "past", rows)];
  } catch (error) {
    if (!refused(error, 400)) throw error;
    return [h("p", "muted", "Its keys cannot be ranked here. The rule watches them all the same.")];
  }
}

/**
 * @param {AbortSignal} signal @param {() => Api.Tagged} counter @param {() => Api.AlertRule[]} rules
 * @param {(error: unknown) => boolean} refuse shows a refusal of the rules beside its field, if it can
 */
export function rulesTrial(signal, counter, rules, refuse) {
  const [body, warnings, doubt] = [
    h("div", "stack", loading()),
    h("div", "stack tight"),
    h("span"),
  ];
  /** Whether the user has asked for one ranking of many keys. */
  let asked = false;
  let ranksUnasked = true;
  /** Whether what is shown cost too much to renew unasked, and is still of these rules. */
  let settled = false;

  function rankButton() {
    const rank = button(asked ? "Look again" : "Find the keys past a threshold", () => {
      asked = true;
      settled = false;
      body.ariaBusy = "true";
      refresh();
    });
    rank.dataset.id = "rank";
    return h("div", "actions", rank, h("span", "note", "It has many keys, so this can take long."));
  }

  /** @param {AbortSignal} signal */
  async function load(signal) {
    if (settled) return;
    const [{ tag: _, ...tried }, alerts] = [counter(), rules()];
    if (!alerts.length) {
      fill(warnings);
      return show(h("p", "muted", "Once a rule is complete, the keys past it show here."));
    }
    /** @type {Api.Preview} */
    const preview = await send("POST", "v1/preview", { ...tried, alerts }, signal);
    ranksUnasked &&= await hasFewKeys(tried, signal);
    const ranks = ranksUnasked || asked;
    const entries = [];
    for (const [index, range] of (preview.alerts ?? []).entries()) {
      const rule = alerts[index];
      const past = rule && ranks && (await keysPast(tried, rule, range, signal));
      const title = h("p", {}, h("bdi", "rule-name", range.name));
      entries.push(h("li", {}, title, h("p", "note", judgedRange(range)), past));
    }
    if (signal.aborted) return;
    const time = clockOf(wallClock(now(), localZone()));
    // The counter's page already shows those of the saved rules.
    const known = ruleWarnings(tried.warnings);
    const added = ruleWarnings(preview.warnings).filter((warning) => !known.includes(warning));
    fill(
      warnings,
      added.map((warning) => notice("warning", warning)),
    );
    show(
      h("ul", "stack", entries),
      !ranksUnasked && rankButton(),
      ranks &&
        h(
          "p",
          "note",
          `As of ${time}. A key fires at an event, so one that is already past a new threshold waits for its next.`,
        ),
    );
    [settled, asked] = [asked, false];
  }

  /** @param {import("../kit/dom.js").Child[]} content */
  function show(...content) {
    body.ariaBusy = null;
    fill(body, ...content);
  }

  const refresh = poll(signal, 10_000, load, (error) =>
    show(refuse(error) ? h("p", "muted", "Mend the marked field.") : failure(error, refresh)),
  );
  const refreshSoon = debounced(signal, refresh);
  followPipeline(signal, (status) => {
    const fresh = freshness({ fromTime: 0, toTime: Infinity }, "active", status);
    const mark = fresh?.tone === "warning" && fresh;
    fill(doubt, mark && h("span", { class: "badge warning", title: mark.why }, mark.label));
  });

  return {
    /** They belong above the button that saves. */
    warnings,
    element: h(
      "aside",
      { class: "card stack rules-trial", "aria-label": "Right now" },
      h("div", "titled", h("h2", {}, "Right now"), doubt),
      body,
    ),
    /** The rules are others now. */
    outdate() {
      settled = asked = false;
      body.ariaBusy = "true";
      refreshSoon();
    },
  };
}
