/** The background's listeners. A service worker must add them all as it starts. */

import { answerMessages } from "../messaging.js";
import { currentAccount } from "./account.js";
import { forgetFrames } from "./frames.js";
import { route } from "./requests/router.js";
import { sync } from "./sync.js";
import { askTab, startInOpenTabs } from "./tabs.js";

const SYNC_ALARM = "sync";

answerMessages(route);

chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  if (reason !== "install" && reason !== "update") return;
  const starting = await startInOpenTabs();
  if (await currentAccount()) return sync();
  // A new user has just followed the steps on the server's page, so connect from there.
  for (const tabId of starting) if (await askTab(await tabId, "offerConnection")) return;
});

chrome.runtime.onStartup.addListener(() => sync());
chrome.alarms.onAlarm.addListener(() => sync());
// An alarm may not outlive the browser, and creating it again would put it off.
chrome.alarms.get(SYNC_ALARM).then((alarm) => {
  if (!alarm) chrome.alarms.create(SYNC_ALARM, { periodInMinutes: 1 });
});

chrome.tabs.onUpdated.addListener(async (tabId, change, { url }) => {
  // A content script cannot hear its page's history.pushState.
  if (change.url) askTab(tabId, "refresh");
  const account = await currentAccount();
  // On the server's site the user may just have followed or shared a notebook.
  if (account && change.status === "complete" && url?.startsWith(`${account.origin}/`)) sync();
});
chrome.tabs.onRemoved.addListener((tabId) => forgetFrames(tabId));

chrome.commands.onCommand.addListener((command, tab) => {
  if (tab?.id) askTab(tab.id, command === "highlight" ? "highlight" : "turnTagging", {});
});

if (chrome.sidePanel) {
  chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
} else {
  const { sidebarAction } = /** @type {{sidebarAction: {toggle(): void}} & typeof chrome} */ (
    chrome
  );
  chrome.action.onClicked.addListener(() => sidebarAction.toggle());
}
