import { loadPage } from "./load-page.js";

/** @type {Feature} */
export const load = {
  sections: [["#/load", "Load"]],
  pages: [{ path: /^\/load$/, section: "#/load", open: loadPage }],
};
