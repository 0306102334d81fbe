/** The frame around every page, and which page a URL opens. */

import { missingCounterPage } from "./counter/deletion.js";
import { fill, h } from "./kit/dom.js";
import { themeButton } from "./kit/theme.js";
import { button, empty, failure, heading, loading, notice } from "./kit/widgets.js";
import { offerZones } from "./range/zones.js";
import { pageAt, SECTIONS } from "./routes.js";
import { get, mayAdminister, refused } from "./service/api.js";
import { followPipeline } from "./service/pipeline.js";
import { hasToken, signOut, tokens } from "./service/token.js";
import { plural } from "./words/numbers.js";

const SHOWS_HEALTH_IN_FULL = /^\/(status|rejected|(counters\/[^/]+\/)?activity)$/;

const sections = SECTIONS.map(([href, label]) => h("a", { href }, label));
const main = h("main", { tabindex: -1 });
const account = h("div", "account");
const health = h("div", "health");
let leaving = new AbortController();

/** @type {Promise<Pick<Visit, "mayEdit" | "flinkUrl">> | null} */
let access = null;
/** Whether the page on show was drawn for an admin. @type {boolean | undefined} */
let drawnMayEdit;
let didNotLoad = false;

async function readAccess() {
  const { flinkUrl, zones } = await get("portal/settings", {});
  offerZones(zones);
  const mayEdit = await mayAdminister();
  fill(
    account,
    !mayEdit && h("span", "badge", "read only"),
    hasToken() && button("Sign out", signOut, "quiet"),
  );
  return { flinkUrl, mayEdit };
}

/** A page that was drawn for one role must not stay for another. Otherwise its state is kept. */
async function checkAccess() {
  const asked = readAccess();
  access = asked;
  const granted = await asked.catch(() => null);
  if (access !== asked) return;
  if (!granted) access = null;
  else if (drawnMayEdit === !granted.mayEdit) open();
}

/** A token gets another role by a restart of the service, which a hidden tab does not see. */
function watchAccess() {
  let wasAway = false;
  followPipeline(new AbortController().signal, (status) => {
    if (status && (wasAway || !access)) checkAccess();
    if (status && wasAway && didNotLoad) open();
    wasAway = !status;
  });
  tokens.addEventListener("change", checkAccess);
  document.addEventListener("visibilitychange", () => document.hidden || checkAccess());
}

function noSuchPage() {
  const back = h("a", { class: "button", href: "#/" }, "See all counters");
  const advice = empty("There is no such page", "Check the address.", back);
  return h("div", "stack", heading("Not found"), h("div", "card", advice));
}

/** @param {Page} page @param {Visit} visit */
async function contentOf(page, visit) {
  try {
    return await page.open(visit);
  } catch (error) {
    if (visit.name && refused(error, 404) && error.code === "unknown_counter")
      return missingCounterPage(visit);
    throw error;
  }
}

async function open() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [path = "", ...search] = location.hash.slice(1).split("?");
  const page = pageAt(path);
  for (const link of sections) link.ariaCurrent = link.hash === page?.section ? "page" : null;
  health.hidden = SHOWS_HEALTH_IN_FULL.test(path);
  main.replaceChildren(loading());
  didNotLoad = false;
  let content;
  try {
    const name = decodeURIComponent(page?.path.exec(path)?.[1] ?? "");
    const params = new URLSearchParams(search.join("?"));
    access ??= readAccess();
    const granted = await access;
    if (signal.aborted) return;
    drawnMayEdit = granted.mayEdit;
    content = page ? await contentOf(page, { name, params, signal, ...granted }) : noSuchPage();
  } catch (error) {
    if (signal.aborted) return;
    access = null;
    didNotLoad = true;
    content =
      error instanceof URIError
        ? noSuchPage()
        : h("div", "stack", heading("This page did not load"), failure(error, open));
  }
  if (signal.aborted) return;
  main.replaceChildren(content);
  scrollTo(0, 0);
  main.querySelector("h1")?.focus({ preventScroll: true });
}

/** Warns on every page while values are in doubt. A page reports its own failures to connect. */
function watchHealth() {
  followPipeline(new AbortController().signal, (status) => {
    if (!status) return fill(health);
    const { state, warnings } = status;
    const trouble =
      state === "running"
        ? warnings.length > 0 &&
          `Totals or alerts are at risk: ${plural(warnings.length, "warning")}.`
        : `Counting has ${state}, so recent events may be missing.`;
    const why = h("a", { href: "#/status" }, "See why");
    fill(health, trouble && notice("warning", h("span", {}, trouble), why));
  });
}

/** @param {KeyboardEvent} event */
function searchOnSlash(event) {
  const typing = event.target instanceof Element && event.target.matches("input, textarea, select");
  const search = main.querySelector("input[type=search]");
  if (
    event.key === "/" &&
    !typing &&
    !event.ctrlKey &&
    !event.metaKey &&
    search instanceof HTMLElement
  ) {
    event.preventDefault();
    search.focus();
  }
}

document.body.append(
  button("Skip to the content", () => main.focus(), "skip"),
  h(
    "header",
    "top",
    h("a", { class: "brand", href: "#/" }, h("img", { src: "portal/icon.svg", alt: "" }), "Tally"),
    h("nav", { "aria-label": "Pages" }, sections),
    account,
    themeButton(),
  ),
  health,
  main,
);
addEventListener("hashchange", open);
addEventListener("keydown", searchOnSlash);
open();
watchAccess();
watchHealth();
