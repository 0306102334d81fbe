/** Alerts as rows. A row that stays keeps its nodes, and with them focus, selection and scroll. */
import { fill, h } from "../kit/dom.js";
import { counterLink } from "../kit/links.js";
import { number } from "../kit/widgets.js";
import { judgedRange } from "../words/alerts.js";
import { localZone, moment } from "../words/times.js";
import { alertLinks } from "./alert-links.js";

/** @import { Logged } from "./alert-log.js" */

/** @param {Api.Alert["data"]} data */
function keyParts({ key, dimensions }) {
  const parts = Object.entries(dimensions ?? {}).map(([field, value]) =>
    h("span", {}, h("bdi", "muted", field), " ", h("bdi", {}, value)),
  );
  return h("p", { class: "key-parts", title: key }, parts.length ? parts : h("bdi", {}, key));
}

/** @param {Logged} alert @param {Api.Counter[]} counters @param {boolean} namesCounter */
function cells(alert, counters, namesCounter) {
  const { time, data, counterId } = alert;
  const zone = localZone();
  const second = Math.floor(Date.parse(time) / 1000);
  const when = second ? `${moment(second, zone)}:${String(second % 60).padStart(2, "0")}` : time;
  const links = alertLinks(alert, counters, zone);
  const counter = links
    ? h("a", { href: counterLink(links.counter, "alerts"), "data-id": "counter" }, links.counter)
    : data.counter;
  /** @param {string} label @param {string} href */
  const link = (label, href) =>
    href && h("a", { href, "data-id": label, "aria-label": `${label} of ${data.key}` }, label);
  return [
    h(
      "div",
      "what",
      h("p", {}, h("bdi", "rule-name", data.alert), namesCounter && [" on ", counter]),
      keyParts(data),
    ),
    h(
      "div",
      "amount",
      h("p", "value", number(data.value, data.estimated)),
      h("p", "note threshold", "Threshold ", number(data.threshold)),
    ),
    h(
      "div",
      "when",
      h("time", { datetime: time }, when),
      h("p", "note judged", `Judged: ${judgedRange(data, zone)}`),
    ),
    h(
      "p",
      "links",
      links
        ? [link("Chart", links.chart), link("Lines", links.lines)]
        : counterId !== null && h("span", "badge", "counter deleted"),
    ),
  ];
}

/** @param {boolean} namesCounter false where all are of one counter */
export function alertList(namesCounter) {
  const element = h("ol", { class: "alerts", "aria-label": "Alerts, newest first" });
  /** @type {Map<string, HTMLElement>} */
  let rows = new Map();

  /** @param {Logged[]} alerts @param {Api.Counter[]} counters @param {Set<string>} fresh ids to draw the eye to */
  function show(alerts, counters, fresh) {
    const old = rows;
    rows = new Map();
    for (const alert of alerts) {
      const row = old.get(alert.id) ?? h("li", fresh.has(alert.id) ? "fresh" : {});
      fill(row, cells(alert, counters, namesCounter));
      rows.set(alert.id, row);
    }
    for (const [id, row] of old) if (!rows.has(id)) row.remove();
    let next = element.firstElementChild;
    for (const row of rows.values()) {
      if (row === next) next = row.nextElementSibling;
      else element.insertBefore(row, next);
    }
  }

  return { element, show };
}
