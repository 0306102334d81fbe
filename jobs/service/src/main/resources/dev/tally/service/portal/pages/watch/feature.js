/** @type {Feature} */
export const watch = {};
