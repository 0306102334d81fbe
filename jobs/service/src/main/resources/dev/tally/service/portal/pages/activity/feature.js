import { activityPage, activityTab } from "./activity-page.js";

/** @type {Feature} */
export const activity = {
  sections: [["#/activity", "Activity"]],
  // Bookmarks may hold the page's earlier address.
  pages: [{ path: /^\/(?:activity|rejected)$/, section: "#/activity", open: activityPage }],
  counterTabs: [{ slug: "activity", label: "Activity", open: activityTab }],
};
