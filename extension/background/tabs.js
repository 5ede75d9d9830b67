/** Talking to content scripts and to the extension's own open pages. */

import { valueOf } from "../messaging.js";

/** @typedef {typeof import("../page/bridge.js").commands} Commands */

export const WEB_PAGES = { url: ["http://*/*", "https://*/*"] };

/**
 * Gives null if the tab has closed or runs no content script.
 *
 * @template {keyof Commands} K
 * @param {number} tabId
 * @param {K} type
 * @param {Parameters<Commands[K]>[0]} [details]
 * @returns {Promise<Awaited<ReturnType<Commands[K]>> | null>}
 */
export function askTab(tabId, type, details) {
  const sent = chrome.tabs.sendMessage(tabId, { type, details }, { frameId: 0 });
  return valueOf(sent).catch(() => null);
}

/** Have the side panel and the frames read their state again. */
export async function announceToPanels() {
  // Sending fails when none is open.
  await Promise.allSettled([chrome.runtime.sendMessage({ type: "changed" })]);
}

/** Have everything that shows annotations read them again. */
export async function announce() {
  for (const { id } of await chrome.tabs.query(WEB_PAGES)) if (id) askTab(id, "refresh");
  await announceToPanels();
}

/** Start in the tabs that were open before the extension was, most recently used first. */
export async function startInOpenTabs() {
  const tabs = await chrome.tabs.query({ ...WEB_PAGES, discarded: false });
  tabs.sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0));
  return tabs.flatMap(({ id }) => (id ? [inject(id)] : []));
}

/**
 * @param {number} tabId
 * @returns {Promise<number>} The same tab, once it has started or refused.
 */
async function inject(tabId) {
  const target = { tabId };
  await Promise.allSettled([
    chrome.scripting.insertCSS({ target, files: ["page/marks.css"] }),
    chrome.scripting.executeScript({ target, files: ["page/loader.js"] }),
  ]);
  return tabId;
}
