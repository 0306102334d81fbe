/** Events of a file that is not sent yet, which the form previews in place of Kafka's. */

/** @typedef {{fileName: string, eventType: string, events: string[]}} FileSample */

/** @type {FileSample | null} */
let held = null;

/** Opens the form. It leads back to `#/load`. @param {FileSample} sample its events are JSON texts */
export function defineFromFile(sample) {
  held = sample;
  location.hash = "#/new?from=file";
}

/** Null after a reload, which also loses the file. */
export const fileSample = () => held;
