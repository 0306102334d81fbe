/** The alerts that a page holds: the latest, without repeats or gaps, and no more than a bound. */

export const KEPT_ALERTS = 1000;

/**
 * @typedef {Api.Alert & {counterId: number | null}} Logged
 * @typedef {object} AlertLog
 * @property {Logged[]} alerts newest first
 * @property {string} cursor where to go on, or empty to start from the newest
 * @property {boolean} cut whether older ones may be missing
 * @property {boolean} behind whether newer ones may be
 */

/** @type {AlertLog} */
export const UNREAD = { alerts: [], cursor: "", cut: false, behind: true };

/** @param {AlertLog} log @param {Api.Alerts} answer to a request for `KEPT_ALERTS` after its cursor @returns {AlertLog} */
export function extended(log, { alerts, counterIds, more = false, next }) {
  const given = alerts.map((alert, index) => ({
    ...alert,
    counterId: counterIds?.[index] ?? null,
  }));
  if (!log.cursor) return { alerts: given, cursor: next, cut: more, behind: false };
  // What waits would push all of these out, so reading through it is no use.
  if (more && given.length === KEPT_ALERTS) return { ...log, cursor: "", behind: true };
  const all = [...notIn(log, given), ...log.alerts];
  const cut = log.cut || all.length > KEPT_ALERTS;
  return { alerts: all.slice(0, KEPT_ALERTS), cursor: next, cut, behind: more };
}

/** @param {AlertLog} log @param {Logged[]} alerts */
export function notIn(log, alerts) {
  const held = new Set(log.alerts.map(({ id }) => id));
  return alerts.filter(({ id }) => !held.has(id));
}

/** @param {string} text */
const folded = (text) => text.normalize().toLowerCase();

/** Those that have each word in their counter, rule or key. @param {Logged[]} alerts @param {string} search */
export function matching(alerts, search) {
  const words = folded(search).split(/\s+/).filter(Boolean);
  if (!words.length) return alerts;
  return alerts.filter(({ data: { counter, alert, key, dimensions } }) => {
    const text = folded([counter, alert, key, ...Object.values(dimensions ?? {})].join(" "));
    return words.every((word) => text.includes(word));
  });
}
