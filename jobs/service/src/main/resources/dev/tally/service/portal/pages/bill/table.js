/** The card that customers, keys and lines are listed in: a search, an export and pages. */
import { fill, h } from "../kit/dom.js";
import { textInput } from "../kit/fields.js";
import { button, failure, icon, loading } from "../kit/widgets.js";
import { debounced } from "../service/poll.js";
import { grouped } from "../words/numbers.js";
import { PAGE_ROWS } from "./view.js";

/** @import { Child } from "../kit/dom.js" */

/** @template T @param {T[]} rows @param {number} wanted one past the end gives the last page */
export function pageOf(rows, wanted) {
  const page = Math.max(1, Math.min(wanted, Math.ceil(rows.length / PAGE_ROWS)));
  return { page, rows: rows.slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS) };
}

/** @param {string} className @param {Child[]} heads @param {HTMLElement[]} rows */
export function table(className, heads, rows) {
  const cells = heads.map((head) => h("th", { scope: "col" }, head));
  return h("table", className, h("thead", {}, h("tr", {}, cells)), h("tbody", {}, rows));
}

/**
 * @param {import("./bill-tab.js").Bill} bill @param {string} title @param {string} searchLabel
 * @param {() => Promise<void>} download @param {Child} [control] goes beside the search
 */
export function tableCard({ visit, view, change }, title, searchLabel, download, control) {
  const [body, foot, problem] = [h("div", "stack tight"), h("div", "card-foot"), h("div")];
  /** @type {HTMLInputElement} */
  const search = textInput({
    type: "search",
    placeholder: searchLabel,
    "aria-label": searchLabel,
    value: view.find,
    input: debounced(visit.signal, () => change({ find: search.value }, "replaceState")),
  });
  const save = button([icon("download"), "CSV"], async () => {
    if (save.ariaBusy) return;
    save.ariaBusy = "true";
    fill(problem);
    await download().catch((error) => visit.signal.aborted || fill(problem, failure(error)));
    save.ariaBusy = null;
  });
  save.title = "Every row of the period, whatever the search and the page";

  /** @param {string} label @param {number} page @param {boolean} exists */
  function turn(label, page, exists) {
    // A disabled button would drop the focus on reaching the last page.
    function click() {
      if (!exists) return;
      change({ page });
      element.scrollIntoView();
    }
    const state = { "aria-disabled": String(!exists), "data-id": label, "data-page": page };
    return h("button", { type: "button", ...state, click }, label);
  }

  const element = h(
    "section",
    { class: "card stack bill-table", "aria-label": title },
    h("div", "card-head", h("h2", {}, title), save),
    h("div", "toolbar", search, control),
    problem,
    body,
    foot,
  );

  return {
    element,
    /** Takes away the rows of an earlier view. @param {string} [what] */
    wait(what) {
      // Were the card to shrink, the page would jump.
      body.style.minHeight = `${body.offsetHeight}px`;
      fill(body, loading(what));
    },
    /**
     * @param {Child[]} content @param {number} page
     * @param {number} count of all the rows @param {boolean} more whether there are others still
     */
    show(content, page, count, more) {
      body.style.minHeight = "";
      fill(body, ...content);
      const last = Math.min(count, page * PAGE_ROWS);
      const span = `${grouped((page - 1) * PAGE_ROWS + 1)} to ${grouped(last)}`;
      const turns = [
        turn("Previous page", page - 1, page > 1),
        turn("Next page", page + 1, last < count),
      ];
      fill(
        foot,
        count > 0 && h("span", "note", `${span} of ${more ? "more than " : ""}${grouped(count)}`),
        count > PAGE_ROWS && h("div", "actions", turns),
      );
    },
  };
}
