/** The page that takes a file. The file stays here while the user is on other pages. */
import { fill, h } from "../kit/dom.js";
import { readOnlyPage } from "../kit/read-only.js";
import { button, empty, failure, heading, notice } from "../kit/widgets.js";
import { get, readCounters } from "../service/api.js";
import { poll } from "../service/poll.js";
import { checkView } from "./check-view.js";
import { FileLoad } from "./file-load.js";
import { filePicker } from "./file-picker.js";
import { watchSend } from "./send-banner.js";
import { sendView } from "./send-view.js";
import { recall, transfer } from "./transfer.js";
import { formatInWords, objectionTo, sizeInWords } from "./wording.js";

const TITLE = "Load a file";

/** @type {FileLoad | null} */
let held = null;

/** @param {Visit} visit */
export async function loadPage({ signal, mayEdit }) {
  if (!mayEdit) return readOnlyPage(TITLE, "Loading a file");

  /** @type {Api.FileLimits} */
  const { maxFileBytes } = await get("portal/settings", {}, signal);
  let counters = await readCounters(signal);
  signal.throwIfAborted();

  const title = heading(TITLE);
  const objection = h("div");
  const trouble = h("div");
  const head = h("div");
  const body = h("div");
  const picker = filePicker(take, signal);
  const element = h("div", "stack load", title, picker.input, objection, trouble, head, body);
  let following = new AbortController();

  /** @param {File[]} files @param {boolean} hasFolder */
  function take(files, hasFolder) {
    const why = held?.isSending
      ? "A file is being sent. Wait for its end, or stop it, before you choose another."
      : objectionTo(files, hasFolder, maxFileBytes);
    fill(objection, why && notice("bad", why));
    const [file] = files;
    if (why || !file) return;
    // A mended version of the same file is read in the same way.
    const choices = held?.file.name === file.name ? held.choices : undefined;
    hold(new FileLoad(file, counters, { transfer, recall }, choices));
  }

  /** @param {FileLoad | null} load */
  function hold(load) {
    held?.stop();
    held = load;
    watchSend(load);
    load?.check();
    show();
    title.focus({ preventScroll: true });
  }

  function clear() {
    fill(objection);
    hold(null);
  }

  /** Before a send, which must not wait for the next poll. */
  async function refresh() {
    counters = await readCounters(signal);
    held?.meet(counters);
  }

  function show() {
    following.abort();
    following = new AbortController();
    const load = held;
    if (!load) {
      fill(head);
      return body.replaceChildren(dropZone(picker.open, maxFileBytes));
    }
    const mine = AbortSignal.any([signal, following.signal]);
    const { send } = load;
    const view = send ? sendView(load, send, clear) : checkView(load, picker.open, refresh, mine);
    const update = () => {
      if (load.send !== send) {
        show();
        return title.focus();
      }
      fill(head, fileCard(load, picker.open, clear));
      view.update();
    };
    body.replaceChildren(view.element);
    load.addEventListener("change", update, { signal: mine });
    update();
  }

  held?.meet(counters);
  show();
  poll(
    signal,
    1500,
    () => refresh().then(() => fill(trouble)),
    (error) => fill(trouble, held && !held.send && !held.error && failure(error)),
  );
  return element;
}

/** @param {() => void} choose @param {number} maxBytes */
function dropZone(choose, maxBytes) {
  const zone = empty(
    "Drop a file here",
    "It is checked first, and you see what each counter would take. Nothing counts until you send it.",
    button("Choose a file", choose, "primary"),
  );
  const kinds = `CSV, TSV, JSON or JSON Lines, gzipped or not, or an Excel workbook. Up to ${sizeInWords(maxBytes)}.`;
  zone.append(h("p", "note", kinds));
  return h("div", "card load-zone", zone);
}

/** @param {FileLoad} load @param {() => void} choose @param {() => void} clear */
function fileCard({ file, outcome, send }, choose, clear) {
  const facts = [sizeInWords(file.size), ...(outcome ? formatInWords(outcome.reading) : [])];
  const another = h(
    "button",
    { type: "button", "data-id": "another", click: choose },
    "Choose another file",
  );
  const remove = h(
    "button",
    { type: "button", "data-id": "remove", class: "quiet", click: clear },
    "Remove",
  );
  return h(
    "div",
    "card page-head load-file",
    h("div", {}, h("h2", {}, h("bdi", {}, file.name)), h("p", "note", facts.join(" · "))),
    !send && h("div", "actions", another, remove),
  );
}
