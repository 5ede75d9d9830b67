/**
 * Tickets for the frames that float over pages.
 *
 * Any site can embed `panel/frame.html`, so a frame is served only if it holds the ticket that
 * was issued to its tab's content script. The ticket also fixes what the frame is about.
 */

/** @import { FrameKind, FrameSubject } from "../page/host.js" */
/** @import { Context } from "./account.js" */

/**
 * @typedef {object} Issue
 * @property {string} ticket
 * @property {string} url
 * @property {string} [paragraph] The last one that Click2Tag was used in.
 */
/** @typedef {FrameSubject & Issue} OpenFrame */

/** @type {FrameKind[]} */
const KINDS = ["card", "tagBar"];

/**
 * @param {Context} context
 * @param {FrameSubject} subject
 * @returns {Promise<string>} The address to load in the frame.
 */
export async function issueFrame({ tabId, url }, { kind, refs, focus }) {
  const ticket = crypto.randomUUID();
  await saveFrame(tabId, { kind, refs, focus, url, ticket });
  return chrome.runtime.getURL(`panel/frame.html#${ticket}`);
}

/**
 * @param {number} tabId
 * @param {OpenFrame} frame
 */
export function saveFrame(tabId, frame) {
  return chrome.storage.session.set({ [keyOf(tabId, frame.kind)]: frame });
}

/**
 * The latest frame of each kind in a tab.
 *
 * @param {number} tabId
 */
export async function framesOf(tabId) {
  const stored = await chrome.storage.session.get(KINDS.map((kind) => keyOf(tabId, kind)));
  return /** @type {OpenFrame[]} */ (Object.values(stored));
}

/** @param {number} tabId */
export function forgetFrames(tabId) {
  return chrome.storage.session.remove(KINDS.map((kind) => keyOf(tabId, kind)));
}

/**
 * @param {number} tabId
 * @param {FrameKind} kind
 */
function keyOf(tabId, kind) {
  return `frame ${tabId} ${kind}`;
}
