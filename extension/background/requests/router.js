/** Decides, from the browser's word for who sent a message, what it may ask and about which page. */

import { urlKey } from "../../anchoring/url.js";
import { currentAccount } from "../account.js";
import { acceptOffer, describeOffer, disconnect, offerConnection } from "../connecting.js";
import { framesOf } from "../frames.js";
import { canAnnotate } from "../local-copy.js";
import { frameRequests } from "./frame.js";
import { pageRequests } from "./page.js";
import { panelRequests } from "./panel.js";

/** @import { Message } from "../../messaging.js" */
/** @typedef {chrome.runtime.MessageSender} Sender */

const MAX_TITLE_LENGTH = 1000;
const NOT_ALLOWED = "Tagtrace does not allow that from here.";

/** These need no account. */
export const connectionRequests = { describeOffer, acceptOffer, disconnect };

/**
 * @param {Message} message
 * @param {Sender} sender
 */
export async function route(message, sender) {
  const [address] = (sender.url ?? "").split(/[?#]/);
  if (address === chrome.runtime.getURL("panel/frame.html")) return fromFrame(message, sender);
  // The extension's other pages are not web-accessible, so no site can embed them.
  if (address.startsWith(chrome.runtime.getURL(""))) return fromPanel(message);
  return fromPage(message, sender);
}

/** @param {Message} message */
async function fromPanel({ type, details }) {
  if (Object.hasOwn(connectionRequests, type)) return handler(connectionRequests, type)(details);
  const account = await currentAccount();
  if (!account) return null;
  const { id, url, title } = details.tab;
  return handler(panelRequests, type)({ account, tabId: id, url, title: fit(title) }, details);
}

/**
 * @param {Message} message
 * @param {Sender} sender
 */
async function fromFrame({ type, details }, { tab }) {
  const account = await currentAccount();
  const frames = tab?.id ? await framesOf(tab.id) : [];
  const frame = frames.find(({ ticket }) => ticket === details.ticket);
  if (!account || !tab || !frame) throw new Error(NOT_ALLOWED);
  const context = { account, tabId: tab.id, url: frame.url, title: fit(tab.title), frame };
  return handler(frameRequests, type)(context, details);
}

/**
 * @param {Message} message
 * @param {Sender} sender
 */
async function fromPage({ type, details }, { tab, url: loadedUrl }) {
  if (!tab?.id || !loadedUrl) throw new Error(NOT_ALLOWED);
  const { origin } = new URL(loadedUrl);
  if (type === "offerConnection") {
    const [code, account] = [String(details.code), String(details.account)];
    return offerConnection({ origin, code, account, tabId: tab.id });
  }
  const { url } = details;
  // After history.pushState the sender's URL is still the one it loaded with, and the tab's is new.
  const isCurrent = [loadedUrl, tab.url ?? ""].some((own) => urlKey(own) === urlKey(url));
  // A visit's last report follows the navigation that ended it.
  const isAllowed = new URL(url).origin === origin && (isCurrent || type === "logReading");
  const account = await currentAccount();
  if (!account || !isAllowed || !canAnnotate(account, url)) {
    if (["highlight", "toggleWord", "openFrame"].includes(type)) throw new Error(NOT_ALLOWED);
    return null;
  }
  const context = { account, tabId: tab.id, url, title: fit(tab.title) };
  return handler(pageRequests, type)(context, details);
}

/**
 * @param {Record<string, Function>} requests
 * @param {string} type
 */
function handler(requests, type) {
  if (!Object.hasOwn(requests, type)) throw new Error(NOT_ALLOWED);
  return requests[type];
}

function fit(title = "") {
  return title.slice(0, MAX_TITLE_LENGTH);
}
