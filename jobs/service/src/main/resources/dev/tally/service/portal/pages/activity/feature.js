import { rejectedPage } from "./rejected-page.js";

/** @type {Feature} */
export const activity = {
  sections: [["#/rejected", "Rejected"]],
  pages: [{ path: /^\/rejected$/, section: "#/rejected", open: rejectedPage }],
};
