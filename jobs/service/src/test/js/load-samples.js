/** Answers of the service, for the tests of loading a file. */

export const column = (name, ...cells) => ({ name, samples: cells.map((cell) => ({ cell })) });

export const counter = (changes = {}) => ({
  id: 1,
  name: "revenue",
  eventType: "sale",
  template: "sale:{country}",
  status: "active",
  ...changes,
});

/** Ten events with times and ids, which one counter takes. */
export const checked = (changes = {}, time = {}) => ({
  kind: "checked",
  events: 10,
  unidentified: 0,
  skipped: 0,
  dropped: 0,
  rejected: 0,
  reasons: [],
  unmatched: [],
  counters: [{ name: "revenue", counted: 10, corrections: 0 }],
  reading: {
    columns: [],
    sheets: [],
    time: { columns: ["time"], zone: "UTC", untimed: 0, inZone: 0, ...time },
  },
  ...changes,
});
