/** The panel's view of the connection: trouble with the server, and changes that are waiting. */

import { ask, askConnection } from "./background.js";
import { button, byId, count, element, hint, link, redraw, row, setSwitch } from "./dom.js";

/** @import { PanelState } from "./panel.js" */
/** @typedef {PanelState["waiting"][number]} WaitingChange */

const paused = byId("paused", HTMLInputElement);

/** @param {PanelState} state */
export function drawConnection(state) {
  const { account, problem, waiting } = state;
  const rejected = waiting.filter(({ rejection }) => rejection);
  const queued = waiting.filter(({ rejection }) => !rejection);
  setSwitch(paused, state.paused);
  redraw(byId("account", HTMLElement), account, () => [
    `${account.name} on `,
    link(new URL(account.origin).host, account.origin),
  ]);
  redraw(byId("problems", HTMLElement), [account, problem, rejected], () => [
    problem && problemNotice(problem, account.origin),
    ...rejected.map(rejectionNotice),
  ]);
  redraw(byId("waiting", HTMLElement), queued, () => [
    queued.length ? queueList(queued) : hint("Nothing is waiting to be sent."),
  ]);
}

/**
 * @param {NonNullable<PanelState["problem"]>} problem
 * @param {string} origin
 */
function problemNotice(problem, origin) {
  const [trouble, remedy] =
    problem === "revoked"
      ? ["The server no longer accepts this browser.", link("Connect again", `${origin}/extension`)]
      : ["The server cannot be reached.", button("Try now", () => ask("syncNow"))];
  return warning(
    element("strong", {}, trouble),
    element("p", {}, "You can carry on. Your changes are kept here until they can be sent."),
    row(remedy),
  );
}

/** @param {WaitingChange} change */
function rejectionNotice({ key, what, text, rejection }) {
  return warning(
    element("strong", {}, `${what} refused by the server`),
    element("p", {}, rejection),
    element("p", { className: "note scrolls", tabIndex: 0 }, text),
    row(
      button("Try again", () => ask("retryChange", { key })),
      button("Discard", () => ask("discardChange", { key }), "danger"),
    ),
  );
}

/** @param {HTMLElement[]} children */
function warning(...children) {
  return element("div", { className: "notice warning stack" }, ...children);
}

/** @param {WaitingChange[]} queued */
function queueList(queued) {
  const items = queued.map(({ what, text }) =>
    element("li", { className: "one-line" }, element("strong", {}, what), ` ${text}`),
  );
  return element(
    "details",
    {},
    element("summary", {}, `${count(queued.length, "change")} waiting to be sent`),
    element("ul", {}, ...items),
  );
}

paused.onchange = () => ask("pauseReading", { paused: paused.checked });
byId("disconnect", HTMLButtonElement).onclick = () => askConnection("disconnect");
