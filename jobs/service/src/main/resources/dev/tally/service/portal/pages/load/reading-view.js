/** How a file's columns and times were read, and the events that it gives. */
import { fill, h } from "../kit/dom.js";
import { wallClock } from "../words/times.js";
import { table } from "./parts.js";

const KINDS = {
  time: "Time",
  zone: "Zone",
  id: "Id",
  number: "Number",
  boolean: "True or false",
  text: "Text",
};

/** In words that no date order can mistake. @param {string} sent in RFC 3339 @param {string} zone */
function timeInWords(sent, zone) {
  const time = Date.parse(sent) / 1000;
  if (Number.isNaN(time)) return sent;
  return wallClock(time, zone)
    .toUTCString()
    .slice(5, -4)
    .replace(/^0/, "")
    .replace(/ (?=\S+$)/, ", ");
}

/** @param {Api.FileColumn["samples"][number] | undefined} sample @param {string | null} zone of a time column */
function cell(sample, zone) {
  if (!sample) return null;
  const { cell, sent } = sample;
  const became = sent !== null && zone ? timeInWords(sent, zone) : sent;
  return [
    cell === null ? h("span", "note", "empty") : h("bdi", {}, cell),
    became !== null && became !== cell && h("div", "load-became", "→ ", h("bdi", {}, became)),
  ];
}

/** @param {Api.FileColumn} column */
function usage({ name, readAs, fields }) {
  const readers = fields.map(({ field, counters }) =>
    h(
      "div",
      "note",
      field !== name && ["as ", h("bdi", {}, field), " "],
      `for ${counters.join(", ")}`,
    ),
  );
  const tone = readAs === "time" || readAs === "id" || readAs === "zone" ? "active" : "";
  return [readAs && h("span", `badge ${tone}`, KINDS[readAs]), ...readers];
}

/** A row for each column, so that a wide file grows downwards. @param {Api.FileReading} reading */
function columnsTable({ columns, time }) {
  const lines = [...new Set(columns.flatMap(({ samples }) => samples.map(({ line }) => line)))];
  const count = Math.max(...columns.map(({ samples }) => samples.length));
  const heads = Array.from({ length: count }, (_, i) =>
    lines.length === count ? `Line ${lines[i]}` : `Row ${i + 1}`,
  );
  const rows = columns.map((column) => [
    [h("strong", {}, h("bdi", {}, column.name)), h("div", {}, usage(column))],
    ...heads.map((_, i) =>
      cell(column.samples[i], column.readAs === "time" ? (time?.zone ?? null) : null),
    ),
  ]);
  return table("Columns", ["Column", ...heads], rows, "load-columns");
}

/** @param {Api.FileTimes} time */
function timesInWords({ columns, zone, zoneColumn, dateOrder }) {
  if (columns.length === 0) return "No column gives the time.";
  const order = dateOrder && { dmy: "day", mdy: "month", ymd: "year" }[dateOrder];
  const from = columns.map((name) => `“${name}”`).join(" and ");
  const zones = zoneColumn ? ` Each row's zone comes from “${zoneColumn}”.` : "";
  return `Times come from ${from}${order ? `, with the ${order} first` : ""}.${zones} They are shown in ${zone}.`;
}

export function readingView() {
  const columns = h("div", "stack tight");
  const events = h("div", "stack tight");
  const fold = h("details", {}, h("summary", {}, "The first events"), events);
  const element = h(
    "section",
    { class: "card stack load-reading", "aria-label": "How it was read" },
    columns,
    fold,
  );

  /** @param {Api.FileChecked | Api.FileRefused | null} outcome */
  function show(outcome) {
    element.hidden = !outcome?.reading.columns.length;
    if (!outcome || element.hidden) return;
    const { reading } = outcome;
    const passed = outcome.kind === "checked";
    fill(
      columns,
      h("h2", {}, passed ? "How it was read" : "The file's first rows"),
      reading.time &&
        h("p", "muted", timesInWords(reading.time), " An arrow shows what a cell became."),
      columnsTable(reading),
      reading.moreColumns && h("p", "note", "The file has more columns. They are sent too."),
    );
    fold.hidden = !passed;
    fill(events, passed && outcome.firstEvents.map((event) => h("pre", {}, event)));
  }

  return { element, show };
}
