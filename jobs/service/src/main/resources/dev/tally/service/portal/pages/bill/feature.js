/** @type {Feature} */
export const bill = {};
