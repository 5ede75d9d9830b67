/**
 * Changes that the server has not yet acknowledged.
 *
 * There is one entry for each annotation, page or visit, holding its latest state. An entry
 * leaves only when the server has taken it, or the user discards it.
 */

import { urlKey } from "../anchoring/url.js";

/** @import { Annotation, Capture, ServerAnnotation, Visit } from "../records.js" */
/** @import { Account } from "./account.js" */

/**
 * @typedef {object} AnnotationChange
 * @property {"annotation"} kind
 * @property {Annotation} annotation
 * @property {boolean} deleted
 * @property {ServerAnnotation | null} base What the user changed; null if it is new.
 * @property {Capture | null} capture
 * @property {number} heldUntil While it is being typed, it is not sent before this time.
 */
/** @typedef {{kind: "page", notebookId: number, capture: Capture}} PageChange */
/** @typedef {{kind: "visit", visit: Visit & {url: string}}} VisitChange */
/** @typedef {AnnotationChange | PageChange | VisitChange} Change */

/**
 * @typedef {object} Filing
 * @property {string} key
 * @property {string} urlKey
 * @property {string} version Tells whether the entry changed while it was being sent.
 * @property {number} queuedAt
 * @property {string | null} rejection The server's reason. A rejected entry waits for the user.
 */
/** @typedef {Change & Filing} Entry */

/**
 * Run a step that reads entries and then writes them, with no other such step in between.
 *
 * @template T
 * @param {() => Promise<T>} step
 * @returns {Promise<T>}
 */
export async function changingOutbox(step) {
  return await navigator.locks.request("outbox", step);
}

/**
 * @param {Account} account
 * @param {string} key
 * @returns {Promise<Entry | undefined>}
 */
export function findEntry({ db }, key) {
  return db.get("outbox", key);
}

/**
 * @param {Account} account
 * @param {string} id
 */
export async function findAnnotationEntry(account, id) {
  const entry = await findEntry(account, `annotation ${id}`);
  return entry?.kind === "annotation" ? entry : undefined;
}

/**
 * Oldest first.
 *
 * @param {Account} account
 * @returns {Promise<Entry[]>}
 */
export async function allEntries({ db }) {
  return (await db.all("outbox")).sort((a, b) => a.queuedAt - b.queuedAt);
}

/**
 * @param {Account} account
 * @param {string} url
 * @returns {Promise<Entry[]>}
 */
export function entriesAt({ db }, url) {
  return db.where("outbox", "urlKey", urlKey(url));
}

/**
 * Add a change, in place of any earlier state of the same thing.
 *
 * @param {Account} account
 * @param {Change} change
 * @param {string | null} [rejection]
 */
export function enqueue({ db }, change, rejection = null) {
  const filing = { ...identify(change), version: crypto.randomUUID(), queuedAt: Date.now() };
  return db.write((store) => store("outbox").put({ ...change, ...filing, rejection }));
}

/**
 * Add a visit's new running totals to those still waiting.
 *
 * @param {Account} account
 * @param {VisitChange["visit"]} visit
 */
export function enqueueVisit(account, visit) {
  return changingOutbox(async () => {
    const earlier = await findEntry(account, identify({ kind: "visit", visit }).key);
    const totals = [...(earlier?.kind === "visit" ? earlier.visit.paragraphs : [])];
    const latest = new Map([...totals, ...visit.paragraphs].map((total) => [total.text, total]));
    const paragraphs = [...latest.values()];
    await enqueue(account, { kind: "visit", visit: { ...visit, paragraphs } });
  });
}

/**
 * @param {Account} account
 * @param {string} key
 */
export function discard({ db }, key) {
  return db.write((store) => store("outbox").delete(key));
}

/**
 * An entry in words, with enough of the user's own text to rescue it by hand.
 *
 * @param {Entry} entry
 */
export function summarise(entry) {
  const { key, rejection } = entry;
  if (entry.kind === "visit") return { key, rejection, what: "Reading", text: entry.visit.url };
  if (entry.kind === "page") {
    return { key, rejection, what: "Page", text: entry.capture.title || entry.capture.url };
  }
  const { selector, title, note, tags } = entry.annotation;
  const text = [selector?.exact ?? title, note, tags.join(", ")].filter(Boolean).join("\n");
  return { key, rejection, what: entry.deleted ? "Deletion" : "Annotation", text };
}

/** @param {Change} change */
function identify(change) {
  switch (change.kind) {
    case "annotation":
      return { key: `annotation ${change.annotation.id}`, urlKey: urlKey(change.annotation.url) };
    case "visit":
      return { key: `visit ${change.visit.id}`, urlKey: urlKey(change.visit.url) };
    case "page": {
      const page = urlKey(change.capture.url);
      return { key: `page ${change.notebookId} ${page}`, urlKey: page };
    }
  }
}
