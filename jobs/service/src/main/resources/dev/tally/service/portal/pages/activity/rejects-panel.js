/** The lists of rejects, and what narrows them. */
import { fill, h } from "../kit/dom.js";
import { failure, loading, notice, options } from "../kit/widgets.js";
import { get, refused } from "../service/api.js";
import { poll } from "../service/poll.js";
import { grouped } from "../words/numbers.js";
import { REJECT_CODES } from "./reject-codes.js";
import { causeList } from "./reject-groups.js";
import {
  countInWords,
  findRejects,
  glance,
  isOutdated,
  isOwn,
  LIMIT,
  mentions,
  narrowed,
} from "./reject-search.js";

/** @import { Finding, Glance } from "./reject-search.js" */
/** @import { RejectOffers } from "./reject-groups.js" */

/**
 * What the user has narrowed the lists to.
 * @typedef {{code: string, q: string}} Narrowing
 */

/**
 * Whose rejects are listed. `name` is empty for all, and `counters` gives those known so far.
 * @typedef {{name: string, exists: boolean, counters: () => Api.Counter[]}} Subject
 */

/**
 * @typedef {object} RejectScope
 * @property {string} title
 * @property {string} about
 * @property {{counter?: string, meantFor?: string}} params
 * @property {boolean} namesCounters
 * @property {(reject: Api.Rejected) => boolean} [only]
 */

const KEPT =
  "All that Tally still holds, also from before the job's last start, so the count can differ from the numbers above. One stays listed after it is mended and sent again.";

/** @param {Subject} subject @returns {RejectScope[]} */
function scopes({ name, exists, counters }) {
  if (!name) {
    const about = `${KEPT} An event is listed for each counter that refused it, and may have counted for others.`;
    return [{ title: "Rejected events", about, params: {}, namesCounters: true }];
  }
  const params = { counter: name };
  if (!exists)
    return [
      {
        title: "Rejected by earlier counters of this name",
        about: KEPT,
        params,
        namesCounters: true,
      },
    ];
  return [
    {
      title: "Rejected by this counter",
      about: KEPT,
      params,
      namesCounters: false,
      // A counter that has never been valid does not hold its name.
      only: (reject) => isOwn(reject, counters().find((each) => each.name === name)?.id),
    },
    {
      title: "Rejected, and perhaps meant for it",
      about:
        "No counter could use these, so they may or may not have been meant for this one. Events that plainly have another type or another counter's key are left out.",
      params: { meantFor: name },
      namesCounters: false,
    },
  ];
}

/** @param {Finding} finding @param {Narrowing} narrowing */
function limitsInWords({ causes, cutShort }, { q }) {
  const capped = causes.some(({ rejects }) => rejects.length === LIMIT);
  return [
    capped && `Only the latest ${grouped(LIMIT)} of a cause are ${q ? "searched" : "listed"}.`,
    cutShort &&
      "The search ended before it reached the oldest rejects, so there may be more, of other causes too.",
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * @param {RejectScope} scope @param {Narrowing} narrowing @param {RejectOffers["tryAgain"]} tryAgain
 * @param {() => void} retry
 */
function rejectCard(scope, narrowing, tryAgain, retry) {
  /** @type {Finding | null} */
  let finding = null;
  /** Null until a search succeeds, and after a failure. @type {Glance | null} */
  let searched = null;
  const [total, state] = [h("span", "total"), h("div", "stack tight", loading())];
  const causes = causeList({ namesCounters: scope.namesCounters, tryAgain });
  const element = h(
    "section",
    { class: "card stack rejects", "aria-label": scope.title },
    h(
      "div",
      {},
      h("div", "card-head", h("h2", {}, scope.title), total),
      h("p", "note", scope.about),
    ),
    state,
    causes.element,
  );

  function show() {
    if (!finding || !searched) return;
    const { q, code } = narrowing;
    const shown = narrowed(
      finding.causes,
      (reject) => (scope.only?.(reject) ?? true) && (!q || mentions(reject, q)),
    );
    const count = shown.reduce((sum, { rejects }) => sum + rejects.length, 0);
    const whole = !finding.cutShort && finding.causes.every((cause) => cause.whole);
    const limits = limitsInWords(finding, narrowing);
    const none =
      q || code
        ? "None matches. Try all causes, or another search."
        : whole
          ? "There are none."
          : "None was found.";
    fill(total, count > 0 && countInWords(count, whole));
    fill(state, limits && notice("info", limits), count === 0 && h("p", "muted", none));
    causes.show(shown.map((cause) => [cause.code, cause]));
  }

  /** @param {Glance} latest @param {AbortSignal} signal */
  async function follow(latest, signal) {
    if (!searched || isOutdated(searched, latest)) {
      const found = await findRejects(
        (params) => get("v1/rejected", { ...scope.params, ...params, limit: LIMIT }, signal),
        narrowing.code,
      );
      signal.throwIfAborted();
      [finding, searched] = [found, { ...latest, millis: performance.now() }];
    }
    element.hidden = false;
    show();
  }

  /** @param {unknown} error */
  function fail(error) {
    // Nothing is meant for a counter that is not in force.
    element.hidden = refused(error, 404) && error.code === "unknown_counter";
    const stale =
      causes.element.hasChildNodes() &&
      h("p", "note", "The list below is from before, and may be out of date.");
    searched = null;
    fill(total);
    fill(state, failure(error, retry), stale);
  }

  function forget() {
    finding = searched = null;
    causes.clear();
    fill(total);
    fill(state, loading());
  }

  function sift() {
    causes.clear();
    state.querySelector(":scope > .note")?.remove();
    show();
  }

  return { element, follow, fail, forget, sift };
}

/**
 * @param {AbortSignal} signal @param {Subject} subject
 * @param {Narrowing} narrowing is changed in place @param {() => void} changed
 * @param {RejectOffers["tryAgain"]} tryAgain
 */
export function rejectsPanel(signal, subject, narrowing, changed, tryAgain) {
  const cards = scopes(subject).map((scope) =>
    rejectCard(scope, narrowing, tryAgain, () => reload()),
  );

  /** One list after the other, since the service runs only two searches at a time. @param {AbortSignal} signal */
  async function load(signal) {
    const { rejected } = await get("v1/rejected", { limit: 1 }, signal);
    const latest = glance(rejected, subject.counters(), performance.now());
    for (const card of cards) {
      await card.follow(latest, signal).catch((error) => signal.aborted || card.fail(error));
    }
  }

  /** @type {() => void} */
  const reload = poll(signal, 4000, load, (error) => {
    for (const card of cards) card.fail(error);
  });
  const search = h("input", {
    type: "search",
    placeholder: "Search the rejected events",
    "aria-label": "Search the rejected events",
    value: narrowing.q,
    input() {
      narrowing.q = search.value;
      changed();
      for (const card of cards) card.sift();
    },
  });
  const code = h(
    "select",
    {
      "aria-label": "Cause",
      change() {
        narrowing.code = code.value;
        changed();
        for (const card of cards) card.forget();
        reload();
      },
    },
    options([["", "All causes"]]),
    options([...REJECT_CODES].map(([value, [title]]) => [value, title])),
  );
  code.value = narrowing.code;
  return [h("div", "toolbar", search, code), ...cards.map(({ element }) => element)];
}
