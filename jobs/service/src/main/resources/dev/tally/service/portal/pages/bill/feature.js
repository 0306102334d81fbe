import { billTab } from "./bill-tab.js";
import { erasePage } from "./erase-page.js";

/** @type {Feature} */
export const bill = {
  pages: [{ path: /^\/erase$/, section: "#/", open: erasePage }],
  counterTabs: [{ slug: "bill", label: "Bill", open: billTab }],
};
