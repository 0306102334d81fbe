import { alertsPage } from "./alerts-page.js";
import { alertsTab } from "./alerts-tab.js";

/** @type {Feature} */
export const watch = {
  sections: [["#/alerts", "Alerts"]],
  pages: [{ path: /^\/alerts$/, section: "#/alerts", open: alertsPage }],
  counterTabs: [{ slug: "alerts", label: "Alerts", open: alertsTab }],
};
