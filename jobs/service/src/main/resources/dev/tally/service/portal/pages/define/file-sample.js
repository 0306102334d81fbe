/** Events of a file that is not sent yet, which the form previews in place of Kafka's. */
import { dropDraft, keepDraft, readDraft } from "../kit/drafts.js";

/** @typedef {{fileName: string, eventType: string, events: string[]}} FileSample */

const STORED = "file-sample";

/** Half of what the service takes, which leaves room for the counter. */
const MOST_BYTES = 1 << 20;

/** For when the tab's storage is full. @type {FileSample | null} */
let held = null;

/** Opens the form. It leads back to `#/load`. @param {FileSample} sample its events are JSON texts */
export function defineFromFile({ fileName, eventType, events }) {
  let bytes = 0;
  const fitting = events.filter((event) => {
    bytes += new TextEncoder().encode(JSON.stringify(event)).length + 1;
    return bytes <= MOST_BYTES;
  });
  held = { fileName, eventType, events: fitting };
  keepDraft(STORED, held);
  location.hash = "#/new?from=file";
}

/** @returns {FileSample | null} */
export const fileSample = () => held ?? readDraft(STORED);

export function dropFileSample() {
  held = null;
  dropDraft(STORED);
}
