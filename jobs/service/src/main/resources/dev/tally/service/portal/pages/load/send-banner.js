/** Keeps a send in sight on the other pages, and warns before its tab is closed. */
import { fill, h } from "../kit/dom.js";
import { button } from "../kit/widgets.js";
import { endingTitle, isAllSent, progressInWords, TOOK_NOTHING } from "./wording.js";

let watching = new AbortController();

/** @param {import("./file-load.js").FileLoad | null} load in place of the last */
export function watchSend(load) {
  watching.abort();
  watching = new AbortController();
  if (!load) return;
  const { signal } = watching;
  const words = h("span");
  const dismiss = button("Dismiss", () => banner.remove(), "quiet");
  const banner = h(
    "aside",
    { class: "card actions load-banner", "aria-label": "The file that you sent" },
    h("div", {}, h("strong", {}, h("bdi", {}, load.file.name)), h("br"), words),
    h("a", { href: "#/load" }, "Show"),
    dismiss,
  );

  // An ending is told only to a user who was away when it came.
  const update = () => {
    const { send, isSending } = load;
    if (location.hash.split("?")[0] === "#/load") return banner.remove();
    if (isSending && !banner.isConnected) document.body.append(banner);
    dismiss.hidden = isSending;
    if (!send) fill(words, TOOK_NOTHING);
    else fill(words, isSending ? progressInWords(send.progress) : endingTitle(send));
  };

  /** @param {BeforeUnloadEvent} event */
  const warn = (event) => {
    if (load.send && load.isSending && !isAllSent(load.send)) event.preventDefault();
  };

  load.addEventListener("change", update, { signal });
  addEventListener("hashchange", update, { signal });
  addEventListener("beforeunload", warn, { signal });
  signal.addEventListener("abort", () => banner.remove());
}
