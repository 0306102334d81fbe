/** The files that this browser has sent, so that a second time gets a warning. */

const STORED = "tally.sentFiles";
const MOST = 100;

/** @typedef {{name: string, size: number, modified: number, time: number, id: string}} SentFile */

/** @returns {SentFile[]} */
function all() {
  try {
    return [...JSON.parse(localStorage.getItem(STORED) ?? "[]")];
  } catch {
    return [];
  }
}

/** @param {SentFile[]} files */
function store(files) {
  try {
    localStorage.setItem(STORED, JSON.stringify(files.slice(0, MOST)));
  } catch {
    // A full storage costs a later warning, and must not stop a send.
  }
}

export const sentFiles = {
  /** In Unix seconds. A copy has another name, and a new download another date. @param {File} file */
  lastTime: (file) =>
    all().find(
      ({ name, size, modified }) =>
        size === file.size && (name === file.name || modified === file.lastModified),
    )?.time,

  /** Before the send starts, since the tab may not live to see its end. @param {File} file @param {string} id @param {number} time */
  add: ({ name, size, lastModified }, id, time) =>
    store([{ name, size, modified: lastModified, time, id }, ...all()]),

  /** For a send that took no event. @param {string} id */
  remove: (id) => store(all().filter((sent) => sent.id !== id)),
};
