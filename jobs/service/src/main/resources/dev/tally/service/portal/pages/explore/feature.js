import { exploreTab } from "./explore-tab.js";

/** @type {Feature} */
export const explore = { counterTabs: [{ slug: "explore", label: "Explore", open: exploreTab }] };
