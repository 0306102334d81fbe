/** Which page an address opens. Each folder declares its own. */
import { activity } from "./activity/feature.js";
import { bill } from "./bill/feature.js";
import { counterPage } from "./counter/counter-page.js";
import { countersPage } from "./counters/counters-page.js";
import { editCounterPage, newCounterPage } from "./define/form-page.js";
import { explore } from "./explore/feature.js";
import { load } from "./load/feature.js";
import { overviewTab } from "./overview/overview-tab.js";
import { statusPage } from "./status/status-page.js";
import { watch } from "./watch/feature.js";

/** @type {Feature[]} */
const FEATURES = [
  {
    sections: [["#/", "Counters"]],
    pages: [
      { path: /^\/?$/, section: "#/", open: countersPage },
      { path: /^\/new$/, section: "#/", open: newCounterPage },
      { path: /^\/counters\/([^/]+)\/edit$/, section: "#/", open: editCounterPage },
    ],
    counterTabs: [{ slug: "", label: "Overview", open: overviewTab }],
  },
  explore,
  load,
  bill,
  watch,
  activity,
  {
    sections: [["#/status", "Status"]],
    pages: [{ path: /^\/status$/, section: "#/status", open: statusPage }],
  },
];

export const SECTIONS = FEATURES.flatMap(({ sections }) => sections ?? []);
const TABS = FEATURES.flatMap(({ counterTabs }) => counterTabs ?? []);

/** @type {Page[]} */
const PAGES = [
  ...FEATURES.flatMap(({ pages }) => pages ?? []),
  ...TABS.map((tab) => ({
    path: new RegExp(`^/counters/([^/]+)${tab.slug && `/${tab.slug}`}$`),
    section: "#/",
    /** @param {Visit} visit */
    open: (visit) => counterPage(visit, tab, TABS),
  })),
];

/** @param {string} address what follows the `#`, without its parameters */
export const pageAt = (address) => PAGES.find(({ path }) => path.test(address));
