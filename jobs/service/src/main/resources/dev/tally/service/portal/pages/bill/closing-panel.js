/** Whether the period is open, closed or final, and the way to close or reopen it. */
import { confirm } from "../kit/confirm.js";
import { fill, h } from "../kit/dom.js";
import { counterLink } from "../kit/links.js";
import { button } from "../kit/widgets.js";
import { counterPath, exchange, Problem, tagged } from "../service/api.js";
import { closingRefusal } from "../words/billing.js";
import { fieldsOf } from "../words/templates.js";
import { lateInWords, standingOf, zonedMoment } from "./periods.js";
import { eraseLink } from "./view.js";

/** @param {import("./bill-tab.js").Bill} bill */
export function closingPanel({ visit, view, reload, report }) {
  const { name, signal, mayEdit } = visit;
  const element = h("div", "bill-standing");
  /** @type {Api.Answer | null} */
  let period = null;

  /** @param {Api.Tagged} seen @param {number} edge @param {boolean} reopen */
  function move(seen, edge, reopen) {
    const body = { before: new Date(edge * 1000).toISOString(), reopen };
    const moment = zonedMoment(edge, view.zone);
    const done = reopen
      ? `Reopened ${edge ? `the time from ${moment}` : "all time"}.`
      : `Closed the time before ${moment}.`;
    report.follow(
      reopen ? "Reopening…" : "Closing, and waiting for the last events to be counted…",
      async () => {
        try {
          // Leaving the page must not take back what was confirmed.
          const path = `${counterPath(name)}/close`;
          const answer = await exchange("POST", path, body, undefined, seen.tag);
          visit.update(tagged(answer));
          if (answer.status === 200) return { tone: "info", sentences: [done] };
          const pending = reopen
            ? "It takes effect once counting has caught up, and late events may be turned away until then."
            : "It becomes final by itself once counting has caught up. Export the bill when it says Final.";
          const link = h("a", { href: "#/status" }, "See the status");
          return { tone: "warning", sentences: [done, pending], link };
        } catch (error) {
          const why = error instanceof Problem && closingRefusal(error);
          if (!why) throw error;
          return { tone: "bad", sentences: [why] };
        } finally {
          reload();
        }
      },
    );
  }

  function close() {
    if (!period) return;
    const [seen, { toTime }] = [visit.counter(), period];
    const from = seen.closedBefore
      ? `from ${zonedMoment(seen.closedBefore, view.zone)} until`
      : "before";
    const sent = seen.paused ? "before its pause" : "until now";
    const what = `All time ${from} ${zonedMoment(toTime, view.zone)} will be closed, for every customer. What has been sent ${sent} still counts, and then the totals are final.`;
    const mayCarry = seen.late !== "carry" && ["count", "sum"].includes(seen.aggregation);
    const edit = h("a", { href: `${counterLink(name)}/edit` }, "edit the counter");
    const late = h(
      "p",
      "muted",
      lateInWords(seen),
      mayCarry && [" To bill them in the next period instead, ", edit, " to carry them."],
      " You can reopen the period later.",
    );
    const act = async () => move(seen, toTime, false);
    confirm(`Close ${name}?`, what, "Close the period", act, signal, late);
  }

  function reopen() {
    if (!period) return;
    const [seen, { fromTime }] = [visit.counter(), period];
    const start = fromTime ? `from ${zonedMoment(fromTime, view.zone)} until` : "before";
    const what = `All time ${start} ${zonedMoment(seen.closedBefore ?? 0, view.zone)} will be open again, for every customer. Its totals are then no longer final, and may come to differ from bills that you have sent.`;
    const past =
      "Events that were rejected while it was closed count only if they are sent again. Those that were carried stay where they are.";
    const act = async () => move(seen, fromTime, true);
    confirm(`Reopen ${name}?`, what, "Reopen the period", act, signal, h("p", "muted", past));
  }

  function draw() {
    if (!period) return;
    const counter = visit.counter();
    const { label, tone, why, mayClose, mayReopen } = standingOf(period, counter, view.zone);
    const erase = h(
      "a",
      { class: "button", href: eraseLink(view.by, view.customer), "data-id": "erase" },
      view.customer ? "Erase this customer" : "Erase a customer",
    );
    const actions = [
      mayClose && button("Close this period", close, "primary"),
      mayReopen && button("Reopen this period", reopen),
      fieldsOf(counter.template).length > 0 && erase,
    ];
    fill(
      element,
      h("p", {}, h("span", `badge ${tone}`, label), " ", h("span", "muted", why)),
      mayEdit && h("div", "actions", actions),
    );
  }

  visit.follow(draw);
  return {
    element,
    /** @param {Api.Answer} answer */
    show(answer) {
      period = answer;
      draw();
    },
  };
}
