import { sparkline } from "../chart/sparkline.js";
import { fill, h } from "../kit/dom.js";
import { counterLink } from "../kit/links.js";
import { failure, figure, heading, icon, loading, number, statusBadge } from "../kit/widgets.js";
import { readCounters } from "../service/api.js";
import { followPipeline } from "../service/pipeline.js";
import { poll } from "../service/poll.js";
import { plural } from "../words/numbers.js";
import { ago, moment } from "../words/times.js";
import { jobState } from "./job-state.js";
import { withReading } from "./rate.js";

/** @import { Child } from "../kit/dom.js" */
/** @import { Reading } from "./rate.js" */

/** @param {string} label @param {Child} value @param {string} note @param {(number | null)[]} history */
function tile(label, value, note, history = []) {
  const known = history.filter((each) => each !== null).length;
  return h(
    "div",
    "card tile",
    h("dl", {}, figure(label, value, note)),
    known > 1 && sparkline(history, true),
  );
}

/** @param {string} href @param {string} label */
function outside(href, label) {
  return h(
    "a",
    { class: "button", href, target: "_blank", rel: "noreferrer" },
    label,
    icon("outside"),
  );
}

/** @param {Api.Counter[]} counters */
function countersOfNote(counters) {
  const others = counters.filter(({ status }) => status !== "active");
  const rows = others.map((counter) =>
    h(
      "li",
      {},
      statusBadge(counter),
      h("a", { href: counterLink(counter.name), "data-id": counter.name }, counter.name),
      h("span", "muted", counter.statusReason),
    ),
  );
  const active = `${counters.length - others.length} of ${plural(counters.length, "counter")} active.`;
  return [
    h("p", "muted", counters.length ? active : "There are none yet."),
    h("ul", "plain", rows),
  ];
}

/** @param {Api.Status} status @param {Reading[]} readings */
function measures({ state, lag, processed, completeThrough: through }, readings) {
  const perSecond = readings.at(-1)?.rate ?? null;
  const noRate =
    state !== "running" ? "Not counting" : processed === null ? "Unknown" : "Measuring…";
  return [
    tile(
      "Lag",
      lag === null ? "Unknown" : number(lag),
      "Records that wait to be stored",
      readings.map((each) => each.lag ?? null),
    ),
    tile(
      "Rate",
      perSecond === null ? noRate : number(perSecond),
      "Records processed a second",
      readings.map((each) => each.rate ?? null),
    ),
    tile(
      "Complete through",
      through ? ago(through) : "Unknown",
      through
        ? `All that Kafka took before ${moment(through)} is processed`
        : "Not known until the job has reported, and has read the past events",
    ),
  ];
}

/** @param {Visit} visit */
export function statusPage({ signal, flinkUrl }) {
  /** @type {Reading[]} */
  let readings = [];
  let isOpen = false;
  const tiles = h("div", "tiles");
  const counters = h("div", "stack tight", loading());
  const counterCard = h("section", "card stack tight", h("h2", {}, "Counters"), counters);

  followPipeline(signal, (status) => {
    // The status that is at hand when the page opens is of an unknown moment, so it gives no rate.
    if (isOpen) readings = withReading(readings, status, performance.now());
    counterCard.hidden = !status;
    fill(tiles, status && measures(status, readings));
  });
  isOpen = true;
  poll(
    signal,
    5000,
    async (signal) => fill(counters, countersOfNote(await readCounters(signal))),
    (error) => fill(counters, failure(error)),
  );

  const links = h(
    "div",
    "actions",
    h("a", { class: "button", href: "#/activity" }, "Why did it not count?"),
    flinkUrl && outside(flinkUrl, "Flink UI"),
    outside("openapi.json", "OpenAPI"),
  );
  return h(
    "div",
    "stack",
    h("div", "page-head", heading("Status"), links),
    jobState(signal),
    tiles,
    counterCard,
  );
}
