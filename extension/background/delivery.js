/** Sends the outbox to the server. */

import { isCaptured } from "./capture.js";
import {
  chosenNotebook,
  notebooks,
  storeAnnotation,
  storeNotebook,
  UNFILED,
} from "./local-copy.js";
import { BLANK, mergeEdits } from "./merge.js";
import { allEntries, changingOutbox, discard, enqueue, findEntry } from "./outbox.js";
import { hasStatus, request, ServerError } from "./server.js";

/** @import { Selector } from "../anchoring/text.js" */
/** @import { Notebook, ServerAnnotation } from "../records.js" */
/** @import { Account } from "./account.js" */
/** @import { AnnotationChange, Entry } from "./outbox.js" */

const FIRST_NOTEBOOK = "My notebook";
/** The base of a new annotation. Without one, a late retry could overwrite an edit made since. */
const NO_REVISION = 0;
/** These say nothing about one entry, so trying the next would be pointless. */
const SERVER_WIDE = [0, 401, 408, 429, 502, 503, 504];

/**
 * Send the entries of some kinds that are due.
 *
 * @param {Account} account
 * @param {Entry["kind"][]} kinds
 * @returns {Promise<boolean>} Whether there were any.
 */
export async function deliver(account, kinds) {
  const keys = (await allEntries(account))
    .filter((entry) => kinds.includes(entry.kind) && isDue(entry))
    .map(({ key }) => key);
  for (const key of keys) {
    // While earlier entries were being sent, the user may have changed this one, or made it private.
    const entry = await findEntry(account, key);
    if (!entry || !isDue(entry)) continue;
    try {
      await acknowledge(account, entry, await send(account, entry));
    } catch (error) {
      if (!(error instanceof ServerError) || SERVER_WIDE.includes(error.status)) throw error;
      if (error.status < 500) await reject(account, entry, error.message);
    }
  }
  return keys.length > 0;
}

/**
 * Queue a rejected entry again. An annotation whose notebook has gone goes to the chosen one.
 *
 * @param {Account} account
 * @param {string} key
 */
export function retry(account, key) {
  return changingOutbox(async () => {
    const entry = await findEntry(account, key);
    if (!entry) return;
    const own = (await notebooks(account)).filter(({ own }) => own).map(({ id }) => id);
    if (entry.kind === "annotation" && !own.includes(entry.annotation.notebook_id)) {
      entry.annotation.notebook_id = UNFILED;
      entry.base = null;
    }
    await enqueue(account, entry);
  });
}

/**
 * Make a private notebook, and choose it.
 *
 * @param {Account} account
 * @param {string} title
 * @returns {Promise<Notebook>}
 */
export async function createNotebook(account, title) {
  const notebook = await request(account, "POST", "/notebooks", { title });
  await storeNotebook(account, { ...notebook, change: 0 });
  await account.db.saveSetting("notebookId", notebook.id);
  return notebook;
}

/** @param {Entry} entry */
function isDue(entry) {
  return !entry.rejection && (entry.kind !== "annotation" || entry.heldUntil <= Date.now());
}

/**
 * @param {Account} account
 * @param {number} id
 */
async function resolveNotebook(account, id) {
  if (id !== UNFILED) return id;
  return ((await chosenNotebook(account)) ?? (await createNotebook(account, FIRST_NOTEBOOK))).id;
}

/**
 * @param {Account} account
 * @param {Entry} entry
 * @returns {Promise<ServerAnnotation | null>} The annotation as the server now has it.
 */
async function send(account, entry) {
  if (entry.kind === "annotation") {
    return entry.deleted ? sendDeletion(account, entry) : sendAnnotation(account, entry);
  }
  if (entry.kind === "page") {
    const notebookId = await resolveNotebook(account, entry.notebookId);
    await request(account, "POST", `/notebooks/${notebookId}/pages`, entry.capture);
  } else {
    await request(account, "POST", "/reading", { visits: [entry.visit] });
  }
  return null;
}

/**
 * @param {Account} account
 * @param {AnnotationChange} change
 * @param {boolean} [merged] Whether this already answers a conflict.
 * @returns {Promise<ServerAnnotation>}
 */
async function sendAnnotation(account, change, merged = false) {
  const { annotation, base, capture } = change;
  const { id, ...fields } = annotation;
  const notebookId = await resolveNotebook(account, annotation.notebook_id);
  // Decided now, because the notebook may have been shared since the annotation was made.
  const notebook = await account.db.get("notebooks", notebookId);
  const isShared = notebook?.visibility !== "private";
  const withCapture = capture && !annotation.private && !isShared;
  const { url } = fields;
  if (fields.selector && isShared && !(await isCaptured({ account, url }, notebookId))) {
    fields.selector = withinParagraph(fields.selector);
  }
  try {
    return await request(account, "PUT", `/annotations/${id}`, {
      ...fields,
      notebook_id: notebookId,
      base_revision: base?.revision ?? NO_REVISION,
      ...(withCapture && {
        capture: { paragraphs: capture.paragraphs, language: capture.language },
      }),
    });
  } catch (error) {
    if (withCapture && hasStatus(error, 413, 422)) {
      return sendAnnotation(account, { ...change, capture: null }, merged);
    }
    if (merged || !hasStatus(error, 409) || !error.detail?.current) throw error;
    /** @type {ServerAnnotation} */
    const current = error.detail.current;
    // Only newly written words are worth undoing a deletion for.
    const hasNewNote = ![(base ?? BLANK).note, current.note, ""].includes(annotation.note);
    if (current.deleted && !hasNewNote) return current;
    const edits = current.deleted ? {} : mergeEdits(base ?? BLANK, annotation, current);
    const resolved = { ...change, annotation: { ...annotation, ...edits }, base: current };
    return sendAnnotation(account, resolved, true);
  }
}

/**
 * Drop the context that comes from neighbouring paragraphs, which followers may not see.
 *
 * @param {Selector} selector
 */
function withinParagraph({ exact, prefix = "", suffix = "" }) {
  return { exact, prefix: prefix.replace(/^.*\n\n/s, ""), suffix: suffix.replace(/\n\n.*/s, "") };
}

/**
 * @param {Account} account
 * @param {AnnotationChange} change
 * @returns {Promise<ServerAnnotation | null>}
 */
async function sendDeletion(account, change) {
  const { annotation, base } = change;
  const query = `?base_revision=${base?.revision ?? NO_REVISION}`;
  try {
    return await request(account, "DELETE", `/annotations/${annotation.id}${query}`);
  } catch (error) {
    if (hasStatus(error, 404)) return base && { ...base, deleted: true };
    if (!hasStatus(error, 409) || !error.detail?.current) throw error;
    /** @type {ServerAnnotation} */
    const current = error.detail.current;
    // A note written elsewhere, which the user had not seen when deleting, is kept.
    if (current.deleted || ![base?.note, annotation.note].includes(current.note)) return current;
    return sendDeletion(account, { ...change, base: current });
  }
}

/**
 * Move a change from the outbox into the local copy. Edits made while it travelled stay behind.
 *
 * @param {Account} account
 * @param {Entry} sent
 * @param {ServerAnnotation | null} result
 */
function acknowledge(account, sent, result) {
  return changingOutbox(async () => {
    if (result) await account.db.write((store) => storeAnnotation(store("annotations"), result));
    const entry = await findEntry(account, sent.key);
    if (entry?.version === sent.version) return discard(account, sent.key);
    if (!result || entry?.kind !== "annotation" || sent.kind !== "annotation") return;
    // A deletion whose base is left as it was still meets any conflict that this entry met.
    if (entry.deleted && result.note !== sent.annotation.note) return;
    const edits = result.deleted ? {} : mergeEdits(sent.annotation, entry.annotation, result);
    const annotation = { ...entry.annotation, ...edits, notebook_id: result.notebook_id };
    await enqueue(account, { ...entry, annotation, base: result });
  });
}

/**
 * @param {Account} account
 * @param {Entry} sent
 * @param {string} reason
 */
function reject(account, sent, reason) {
  return changingOutbox(async () => {
    const entry = await findEntry(account, sent.key);
    if (entry?.version === sent.version) await enqueue(account, entry, reason);
  });
}
