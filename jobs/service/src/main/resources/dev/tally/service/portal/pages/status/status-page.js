import { sparkline } from "../chart/sparkline.js";
import { fill, h } from "../kit/dom.js";
import { counterLink } from "../kit/links.js";
import {
  failure,
  figure,
  heading,
  icon,
  loading,
  notice,
  number,
  statusBadge,
} from "../kit/widgets.js";
import { get } from "../service/api.js";
import { poll } from "../service/poll.js";
import { plural } from "../words/numbers.js";
import { ago, moment } from "../words/times.js";
import { rate } from "./rate.js";

/** @import { Child } from "../kit/dom.js" */

const KEPT_READINGS = 150;
const STATES = {
  running: ["Running", "Events are being counted."],
  stalled: ["Stalled", "Counting is not advancing."],
  stopped: ["Stopped", "The job has stopped to protect the totals."],
};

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

/** @param {Visit} visit */
export function statusPage({ signal, flinkUrl }) {
  /** @type {(import("./rate.js").Reading & {lag: number | null, rate?: number | null})[]} */
  let readings = [];
  const state = h("div", "stack tight", loading());
  const tiles = h("div", "tiles");
  const counters = h("div", "stack tight", loading());

  /** @param {AbortSignal} signal */
  async function load(signal) {
    /** @type {Api.Status} */
    const status = await get("v1/status", {}, signal);
    const { lag, processed, completeThrough: through } = status;
    const reading = { millis: performance.now(), lag, processed };
    const perSecond = rate([...readings, reading]);
    readings = [...readings, { ...reading, rate: perSecond }].slice(-KEPT_READINGS);
    const [title, meaning] = STATES[status.state];
    const verdict = [h("h2", {}, title), h("p", "muted", status.reason ?? meaning)];
    fill(
      state,
      h("div", { class: `card verdict ${status.state}`, role: "status" }, verdict),
      status.warnings.map(({ code, message }) =>
        notice("warning", h("span", {}, message), h("code", {}, code)),
      ),
    );
    const measuring = typeof processed === "number" ? "Measuring…" : "Unknown";
    fill(
      tiles,
      tile(
        "Lag",
        lag === null ? "Unknown" : number(lag),
        "Records that wait to be stored",
        readings.map((each) => each.lag),
      ),
      tile(
        "Rate",
        perSecond === null ? measuring : number(perSecond),
        "Records processed a second",
        readings.map((each) => each.rate ?? null),
      ),
      tile(
        "Complete through",
        through ? ago(through) : "Unknown",
        through
          ? `All that Kafka took before ${moment(through)} is processed`
          : "The job has not reported yet",
      ),
    );
  }

  const reload = poll(signal, 2000, load, (error) => {
    fill(state, failure(error, reload));
    fill(tiles);
  });
  poll(
    signal,
    5000,
    async (signal) =>
      fill(counters, countersOfNote((await get("v1/counters", {}, signal)).counters)),
    (error) => fill(counters, failure(error)),
  );

  const links = h(
    "div",
    "actions",
    flinkUrl && outside(flinkUrl, "Flink UI"),
    outside("openapi.json", "OpenAPI"),
  );
  return h(
    "div",
    "stack",
    h("div", "page-head", heading("Status"), links),
    state,
    tiles,
    h("section", "card stack tight", h("h2", {}, "Counters"), counters),
    !flinkUrl && h("p", "note", "Set http.flinkUrl to get a link to Flink's UI here."),
  );
}
