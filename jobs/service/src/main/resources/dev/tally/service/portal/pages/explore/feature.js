/** @type {Feature} */
export const explore = {};
