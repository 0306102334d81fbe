/** Rejects by cause, then by message, then one by one. */
import { fill, h } from "../kit/dom.js";
import { counterLink } from "../kit/links.js";
import { button } from "../kit/widgets.js";
import { ago, moment } from "../words/times.js";
import { liveList } from "./live-list.js";
import { codeInWords } from "./reject-codes.js";
import { countInWords, groups, messageKey, recordText } from "./reject-search.js";
import { canBeTried } from "./trial.js";

/** @import { Cause } from "./reject-search.js" */

/**
 * @typedef {object} RejectOffers
 * @property {boolean} namesCounters false where all are one counter's
 * @property {((reject: Api.Rejected) => void) | null} tryAgain null for a token that may not
 */

const FIRST_MESSAGES = 5;
const FIRST_EVENTS = 3;
const GROWTH = 4;

/** @param {Api.Rejected} reject @param {RejectOffers} offers */
function example(reject, { namesCounters, tryAgain }) {
  const { origin, time, truncated, counter, renamedTo, formerCounter } = reject;
  const name = namesCounters && !formerCounter && (renamedTo ?? counter);
  const note = h(
    "p",
    "note",
    `Rejected ${moment(time)} · ${origin}`,
    name && [" · ", h("a", { href: counterLink(name, "activity") }, name)],
    truncated && " · only its start is shown",
  );
  const retry =
    tryAgain && canBeTried(reject) && button("Try it", () => tryAgain(reject), "quiet more");
  const text = recordText(reject);
  return h(
    "div",
    { class: "example", tabindex: -1 },
    h("div", "card-foot", note, retry),
    text ? h("pre", {}, text) : h("p", "muted", "It is empty."),
  );
}

/** From a button that has shown all there is, and has gone. @param {Element | null} heir */
function handOverFocus(heir) {
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/** @param {Api.Rejected} reject */
function refuser({ counter, renamedTo, formerCounter }) {
  if (formerCounter) return `an earlier counter named ${counter}`;
  return renamedTo ? `${renamedTo}, then named ${counter}` : (counter ?? "no counter");
}

/** Once it is open, its events stay as they are until the user asks. @param {RejectOffers} offers */
function messageRow(offers) {
  /** @type {Api.Rejected[]} */
  let latest = [];
  let listed = latest;
  const [message, about, count] = [h("span", "message"), h("span", "note"), h("span", "badge")];
  const summary = h("summary", {}, message, about, count);
  const events = h("div");
  const more = button("Show more events", showMore, "quiet more");
  const newer = button("Show the newer events", showNewer, "quiet more");
  const element = h("details", "reject", summary, newer, events, more);
  element.addEventListener("toggle", () => element.open && listLatest());
  newer.hidden = more.hidden = true;

  /** @param {number} most */
  function list(most) {
    const added = listed.slice(events.children.length, most);
    events.append(...added.map((reject) => example(reject, offers)));
    more.hidden = listed.length <= most;
  }

  function showMore() {
    const first = events.children.length;
    list(first * GROWTH);
    if (more.hidden) handOverFocus(events.children.item(first));
  }

  function listLatest() {
    listed = latest;
    newer.hidden = true;
    events.replaceChildren();
    list(FIRST_EVENTS);
  }

  function showNewer() {
    summary.focus();
    listLatest();
  }

  /** @param {{rejects: Api.Rejected[], whole: boolean}} alike newest first */
  function show({ rejects, whole }) {
    const [newest] = rejects;
    if (!newest) return;
    latest = rejects;
    newer.hidden = !listed[0] || listed[0].origin === newest.origin;
    fill(message, newest.message);
    fill(about, offers.namesCounters && `${refuser(newest)} · `, ago(newest.time));
    fill(count, countInWords(rejects.length, whole));
  }

  return { element, show };
}

/** @param {RejectOffers} offers */
function causeRow(offers) {
  /** @type {Cause} */
  let latest;
  let most = FIRST_MESSAGES;
  const [head, advice] = [h("div", "card-head"), h("p", "muted")];
  const messages = liveList("messages", () => messageRow(offers));
  const more = button("Show more messages", showMore, "quiet more");

  function showMore() {
    const first = messages.element.children.length;
    most *= GROWTH;
    show(latest);
    if (more.hidden) handOverFocus(messages.element.querySelectorAll("summary").item(first));
  }

  /** @param {Cause} cause */
  function show(cause) {
    latest = cause;
    const { code, rejects, whole } = cause;
    const words = codeInWords(code);
    fill(
      head,
      h("div", "titled", h("h3", {}, words.title), h("code", "muted", code)),
      h("span", "badge warning", countInWords(rejects.length, whole)),
    );
    fill(advice, words.advice);
    const alike = groups(rejects, messageKey);
    more.hidden =
      messages.show(
        alike.map(([key, rejects]) => [key, { rejects, whole }]),
        most,
      ) === 0;
  }

  return { element: h("div", "cause stack tight", head, advice, messages.element, more), show };
}

/** @param {RejectOffers} offers */
export const causeList = (offers) => liveList("stack", () => causeRow(offers));
