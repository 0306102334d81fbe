/** The lists of rejects, and what narrows them. */
import { fill, h } from "../kit/dom.js";
import { failure, loading, notice, options } from "../kit/widgets.js";
import { get, refused } from "../service/api.js";
import { poll } from "../service/poll.js";
import { grouped } from "../words/numbers.js";
import { REJECT_CODES } from "./reject-codes.js";
import { causeList } from "./reject-groups.js";
import { countInWords, findRejects, LIMIT, mentions, narrowed } from "./reject-search.js";

/** @import { Finding } from "./reject-search.js" */
/** @import { RejectOffers } from "./reject-groups.js" */

/**
 * What the user has narrowed the lists to.
 * @typedef {{code: string, q: string}} Narrowing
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

/** @param {string} name of a counter, or empty for all @param {boolean} exists @returns {RejectScope[]} */
function scopes(name, exists) {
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
      only: (reject) => !reject.formerCounter,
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

/** @param {AbortSignal} signal @param {RejectScope} scope @param {Narrowing} narrowing @param {RejectOffers["tryAgain"]} tryAgain */
function rejectCard(signal, scope, narrowing, tryAgain) {
  /** @type {Finding | null} */
  let finding = null;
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
    if (!finding) return;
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

  /** @param {AbortSignal} signal */
  async function load(signal) {
    finding = await findRejects(
      (params) => get("v1/rejected", { ...scope.params, ...params, limit: LIMIT }, signal),
      narrowing.code,
    );
    element.hidden = false;
    show();
  }

  const reload = poll(signal, 4000, load, (error) => {
    // Nothing is meant for a counter that is not in force.
    element.hidden = refused(error, 404) && error.code === "unknown_counter";
    const stale =
      causes.element.hasChildNodes() &&
      h("p", "note", "The list below is from before, and may be out of date.");
    finding = null;
    fill(total);
    fill(state, failure(error, reload), stale);
  });

  function searchAgain() {
    finding = null;
    causes.clear();
    fill(total);
    fill(state, loading());
    reload();
  }

  function sift() {
    causes.clear();
    show();
  }

  return { element, searchAgain, sift };
}

/**
 * @param {AbortSignal} signal
 * @param {{name: string, exists: boolean}} counter the name is empty for all counters
 * @param {Narrowing} narrowing is changed in place @param {() => void} changed
 * @param {RejectOffers["tryAgain"]} tryAgain
 */
export function rejectsPanel(signal, { name, exists }, narrowing, changed, tryAgain) {
  const cards = scopes(name, exists).map((scope) => rejectCard(signal, scope, narrowing, tryAgain));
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
        for (const card of cards) card.searchAgain();
      },
    },
    options([["", "All causes"]]),
    options([...REJECT_CODES].map(([value, [title]]) => [value, title])),
  );
  code.value = narrowing.code;
  return [h("div", "toolbar", search, code), ...cards.map(({ element }) => element)];
}
