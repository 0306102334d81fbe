/** Saves an answer as a file. A plain link could not carry the token. */
import { h } from "../kit/dom.js";
import { query } from "../kit/links.js";
import { fileName } from "../words/file-names.js";
import { blobOf } from "./api.js";

/**
 * @param {string} path @param {import("../kit/links.js").Params & {zone: string}} params
 * @param {Api.Answer} range the answer on the page, whose bounds the file then has too
 * @param {string[]} names the counter's first, then whatever else tells the file from others
 * @param {AbortSignal} signal
 */
export async function downloadCsv(path, params, range, names, signal) {
  const { fromTime, toTime } = range;
  const url = path + query({ ...params, fromTime, toTime, format: "csv" });
  const href = URL.createObjectURL(await blobOf(url, signal));
  h("a", { href, download: `${fileName(names, range, params.zone)}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
