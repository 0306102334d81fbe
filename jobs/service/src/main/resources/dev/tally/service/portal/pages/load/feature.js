/** @type {Feature} */
export const load = {};
