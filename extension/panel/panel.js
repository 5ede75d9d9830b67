/** The side panel. It follows its window's front tab; opened in a tab, `?tab=ID` names another. */

import { ask, keepDrawn, setSubject } from "./background.js";
import { drawConnection } from "./connection-section.js";
import { byId, showFailures } from "./dom.js";
import { drawMastery } from "./mastery-section.js";
import { drawNotebooks } from "./notebook-section.js";
import { drawPage } from "./page-section.js";

/** @typedef {Awaited<ReturnType<import("./background.js").Requests["panelState"]>>} PanelState */

/** Marks are placed, and Click2Tag switched, in the tab without the background hearing of it. */
const POLL_MS = 1500;

async function followedTab() {
  const named = new URLSearchParams(location.search).get("tab");
  if (named) return chrome.tabs.get(Number(named));
  const [front] = await chrome.tabs.query({ active: true, currentWindow: true });
  return front;
}

showFailures();
setSubject({ tab: { url: "" } });
ask("syncNow");

const refresh = keepDrawn(async () => {
  const { id, url = "", title } = await followedTab();

  setSubject({ tab: { id, url, title } });
  /** @type {PanelState | null} */
  const state = await ask("panelState");
  byId("disconnected", HTMLElement).hidden = state !== null;
  byId("connected", HTMLElement).hidden = state === null;
  drawMastery(state);
  if (!state) return;
  drawConnection(state);
  drawNotebooks(state);
  drawPage(state, url);
});

chrome.tabs.onActivated.addListener(() => refresh());
chrome.tabs.onUpdated.addListener((_id, _change, { active }) => active && refresh());
setInterval(() => document.hidden || refresh(), POLL_MS);
