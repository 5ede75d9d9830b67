/** The extension's pages' typed way to the background. */

import { askBackground } from "../messaging.js";

/**
 * @typedef {typeof import("../background/requests/panel.js").panelRequests &
 *   typeof import("../background/requests/frame.js").frameRequests} Requests
 * @typedef {typeof import("../background/requests/router.js").connectionRequests} ConnectionRequests
 */

/** @type {object} */
let subject = {};

/**
 * Say what the requests that follow are about.
 *
 * @param {{tab: {id?: number, url: string, title?: string}} | {ticket: string}} next
 */
export function setSubject(next) {
  subject = next;
}

/**
 * @template {keyof Requests} K
 * @param {K} type
 * @param {Parameters<Requests[K]>[1]} [details]
 * @returns {Promise<Awaited<ReturnType<Requests[K]>>>}
 */
export function ask(type, details) {
  return askBackground(type, { ...details, ...subject });
}

/**
 * @template {keyof ConnectionRequests} K
 * @param {K} type
 * @param {Parameters<ConnectionRequests[K]>[0]} [details]
 * @returns {Promise<Awaited<ReturnType<ConnectionRequests[K]>>>}
 */
export function askConnection(type, details) {
  return askBackground(type, details);
}

/**
 * Run `draw` now, and whenever the background's state changes, one run at a time.
 *
 * @param {() => Promise<void>} draw
 * @returns {() => Promise<void>} Asks for another run.
 */
export function keepDrawn(draw) {
  let running = false;
  let stale = false;
  async function refresh() {
    stale = true;
    if (running) return;
    running = true;
    try {
      while (stale) {
        stale = false;
        await draw();
      }
    } finally {
      running = false;
    }
  }
  chrome.runtime.onMessage.addListener(({ type }) => {
    if (type === "changed") refresh();
  });
  refresh();
  return refresh;
}
