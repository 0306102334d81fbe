/** Unix seconds on the clock of an IANA zone. */

export const HOUR = 3600;
export const DAY = 24 * HOUR;

/** 1 January 2200. Events may be dated ahead, so all time does not end now. */
export const END_OF_TIME = 7_258_118_400;

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const WEEKDAYS = "Sun Mon Tue Wed Thu Fri Sat".split(" ");

/** Browsers still report these zones by names that IANA has replaced. */
export const RENAMED_ZONES = new Map([
  ["America/Godthab", "America/Nuuk"],
  ["Asia/Calcutta", "Asia/Kolkata"],
  ["Asia/Katmandu", "Asia/Kathmandu"],
  ["Asia/Rangoon", "Asia/Yangon"],
  ["Asia/Saigon", "Asia/Ho_Chi_Minh"],
  ["Atlantic/Faeroe", "Atlantic/Faroe"],
  ["Europe/Kiev", "Europe/Kyiv"],
]);

/** @type {Map<string, Intl.DateTimeFormat>} */
const formats = new Map();

export function now() {
  return Math.floor(Date.now() / 1000);
}

export function localZone() {
  const given = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const zone = RENAMED_ZONES.get(given) ?? given;
  return isZone(zone) ? zone : "UTC";
}

/** @param {string} zone */
export function isZone(zone) {
  try {
    offset(0, zone);
    return Boolean(zone);
  } catch {
    return false;
  }
}

/** Such as `-04:00`, or empty. @param {number} time @param {string} zone */
function offset(time, zone) {
  const format =
    formats.get(zone) ??
    new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" });
  formats.set(zone, format);
  return format.format(time * 1000).replace(/.*GMT(\+00:00$)?/, "");
}

/** A date whose UTC fields read as the zone's clock does. @param {number} time @param {string} zone */
export function wallClock(time, zone) {
  const text = offset(time, zone);
  const [hours = 0, minutes = 0, seconds = 0] = text.slice(1).split(":").map(Number);
  const ahead = (hours * HOUR + minutes * 60 + seconds) * (text.startsWith("+") ? 1 : -1);
  return new Date((time + ahead) * 1000);
}

/** As the API and a `datetime-local` input take it. @param {number} time @param {string} zone */
export function localText(time, zone) {
  return wallClock(time, zone).toISOString().slice(0, 16);
}

/** @param {Date} wall */
export const clockOf = (wall) => wall.toISOString().slice(11, 16);

/** @param {Date} wall */
export const dayOf = (wall) => `${wall.getUTCDate()} ${MONTHS[wall.getUTCMonth()]}`;

/** @param {Date} wall */
export const monthOf = (wall) => `${MONTHS[wall.getUTCMonth()]} ${wall.getUTCFullYear()}`;

/** @param {Date} wall */
const dateOf = (wall) => `${dayOf(wall)} ${wall.getUTCFullYear()}`;

/** @param {number} time */
export function moment(time, zone = localZone()) {
  const wall = wallClock(time, zone);
  return `${dateOf(wall)}, ${clockOf(wall)}`;
}

/**
 * Names the step that starts at a time. The offset tells apart the two hours that read alike when
 * clocks go back.
 * @param {number} time @param {Api.Step} step @param {string} zone
 */
export function stepName(time, step, zone) {
  const wall = wallClock(time, zone);
  if (step === "1mo") return monthOf(wall);
  if (step === "1w") return `Week of ${dateOf(wall)}`;
  const day = `${WEEKDAYS[wall.getUTCDay()]} ${dateOf(wall)}`;
  if (step === "1d") return day;
  const nearChange = offset(time - 2 * HOUR, zone) !== offset(time + 2 * HOUR, zone);
  return `${day}, ${clockOf(wall)}${nearChange ? ` (UTC${offset(time, zone)})` : ""}`;
}

/** @param {number} time */
export function ago(time, current = now()) {
  const seconds = Math.max(0, current - time);
  if (seconds < 120) return `${seconds} s ago`;
  if (seconds < 2 * HOUR) return `${Math.floor(seconds / 60)} min ago`;
  if (seconds < 2 * DAY) return `${Math.floor(seconds / HOUR)} h ago`;
  return `${Math.floor(seconds / DAY)} days ago`;
}
