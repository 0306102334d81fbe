/** The time zones on offer. A browser's own list has outdated names, such as Asia/Calcutta. */
import { options } from "../kit/widgets.js";
import { isZone, localZone, RENAMED_ZONES } from "../words/times.js";

/** @type {string[]} */
let known = [];

/** Keeps those of the service's zones that the browser knows too. @param {string[]} zones */
export function offerZones(zones) {
  const listed = new Set(Intl.supportedValuesOf("timeZone"));
  known = zones.filter((zone) => !RENAMED_ZONES.has(zone) && (listed.has(zone) || isZone(zone)));
}

/** For a `select`. @param {string} chosen */
export function zoneOptions(chosen) {
  const zones = new Set([chosen, localZone(), "UTC", ...known]);
  return options([...zones].map((name) => [name, name.replaceAll("_", " ")]));
}
