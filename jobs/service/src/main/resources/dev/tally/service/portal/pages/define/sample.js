/** The events that suggestions and previews come from: Kafka's latest, or a file's. */
import { get, send } from "../service/api.js";
import { plural } from "../words/numbers.js";

/** The service lists the most frequent. */
const MOST_TYPES = 100;

/**
 * @typedef {object} Sample
 * @property {boolean} isLive whether asking again can give other events
 * @property {(wanted: string, signal: AbortSignal) => Promise<{eventTypes: Api.EventType[]}>} types
 * @property {(counter: object, signal: AbortSignal) => Promise<Api.Preview>} preview
 * @property {(sampled: number) => string} inWords
 */

/** @param {import("./file-sample.js").FileSample | null} file @returns {Sample} */
export function sampleOf(file) {
  if (!file) {
    return {
      isLive: true,
      async types(wanted, signal) {
        /** @type {{eventTypes: Api.EventType[]}} */
        const frequent = await get("v1/event-types", {}, signal);
        const names = frequent.eventTypes.map(({ type }) => type);
        const mayBeCut = wanted && names.length >= MOST_TYPES && !names.includes(wanted);
        return mayBeCut ? get("v1/event-types", { first: wanted }, signal) : frequent;
      },
      preview: (counter, signal) => send("POST", "v1/preview", counter, signal),
      inWords: (sampled) => `the latest ${plural(sampled, "event")} of all types`,
    };
  }
  const { fileName, events } = file;
  return {
    isLive: false,
    types: (_, signal) => send("POST", "portal/event-types", { events }, signal),
    preview: (counter, signal) => send("POST", "portal/preview", { counter, events }, signal),
    inWords: (sampled) => `${plural(sampled, "event")} from ${fileName}`,
  };
}
