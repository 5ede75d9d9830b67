/** Making, changing and deleting the user's annotations. Each step ends in the outbox. */

import { comparable } from "../anchoring/similarity.js";
import { addressToSave } from "../anchoring/url.js";
import { captureTab, isCaptured } from "./capture.js";
import { annotationsOn, chosenNotebook, UNFILED } from "./local-copy.js";
import { BLANK, mergeNotes } from "./merge.js";
import { changingOutbox, enqueue, findAnnotationEntry } from "./outbox.js";

/** @import { Selector } from "../anchoring/text.js" */
/** @import { Annotation } from "../records.js" */
/** @import { Account, Context } from "./account.js" */

/**
 * The fields to change. A note comes with what the editor showed before, which a sync may since
 * have overtaken.
 *
 * @typedef {{note?: {before: string, after: string}, tags?: string[], private?: boolean}} Edit
 */

/**
 * What is being typed is stored at once, but sent only when the user is done or has paused this
 * long. Followers never see half a note, and there is time to make it private.
 */
const TYPING_HOLD_MS = 120_000;
const MAX_PARAGRAPH_LENGTH = 100_000;
const MAX_TAG_LENGTH = 100;
const MAX_TAGS = 100;

/**
 * @param {Context} context
 * @param {import("../page/host.js").Passage} passage
 * @returns {Promise<string>} Its id.
 */
export async function addHighlight(context, { paragraph, selector, withNote }) {
  const annotation = await blankAnnotation(context, paragraph, selector);
  await changingOutbox(() => save(context, annotation, { typing: withNote }));
  return annotation.id;
}

/**
 * @param {Context} context
 * @param {string} id
 * @param {Edit} edit
 * @returns {Promise<string>} The note as it was stored.
 */
export function editAnnotation(context, id, edit) {
  return changingOutbox(async () => {
    const current = await findOwn(context, id);
    const edited = {
      ...current,
      note: edit.note ? mergeNotes(edit.note.before, edit.note.after, current.note) : current.note,
      tags: tidyTags(edit.tags ?? current.tags),
      private: edit.private ?? current.private,
    };
    await save(context, edited, { typing: true });
    return edited.note;
  });
}

/**
 * Let an annotation that was being typed be sent.
 *
 * @param {Account} account
 * @param {string} id
 * @returns {Promise<boolean>} Whether it was being held back.
 */
export function finishEditing(account, id) {
  return changingOutbox(async () => {
    const entry = await findAnnotationEntry(account, id);
    if (!entry?.heldUntil) return false;
    await enqueue(account, { ...entry, heldUntil: 0 });
    return true;
  });
}

/**
 * @param {Context} context
 * @param {string} id
 */
export function deleteAnnotation(context, id) {
  return changingOutbox(async () => save(context, await findOwn(context, id), { deleted: true }));
}

/**
 * The annotation that holds a paragraph's tags in the chosen notebook.
 *
 * @param {Context} context
 * @param {string | null} paragraph Null for the whole page.
 * @returns {Promise<Annotation | undefined>}
 */
export async function findTagged({ account, url }, paragraph) {
  const notebookIds = [UNFILED, (await chosenNotebook(account))?.id];
  const tagged = (await annotationsOn(account, url)).filter(
    (one) => !one.selector && notebookIds.includes(one.notebook_id),
  );
  // Exactly, since a page may hold paragraphs that differ in one word.
  return tagged.find((one) => comparable(one.paragraph ?? "") === comparable(paragraph ?? ""));
}

/**
 * @param {Context} context
 * @param {string | null} paragraph Null for the whole page.
 * @param {(tags: string[]) => string[]} change
 */
export function changeTags(context, paragraph, change) {
  return changingOutbox(async () => {
    const existing = await findTagged(context, paragraph);
    const annotation = existing ?? (await blankAnnotation(context, paragraph, null));
    const tags = tidyTags(change(annotation.tags));
    const deleted = !tags.length && !annotation.note;
    if (existing || !deleted) await save(context, { ...annotation, tags }, { deleted });
  });
}

/**
 * @param {Context} context
 * @param {string | null} paragraph
 * @param {Selector | null} selector
 * @returns {Promise<Annotation>}
 */
async function blankAnnotation({ account, url, title }, paragraph, selector) {
  if (paragraph && paragraph.length > MAX_PARAGRAPH_LENGTH) {
    throw new Error("That is too much text for one annotation.");
  }
  const notebook_id = (await chosenNotebook(account))?.id ?? UNFILED;
  const id = crypto.randomUUID();
  return { ...BLANK, id, notebook_id, url: addressToSave(url), title, paragraph, selector };
}

/**
 * @param {Context} context
 * @param {string} id
 */
async function findOwn({ account, url }, id) {
  const found = (await annotationsOn(account, url)).find((one) => one.own && one.id === id);
  if (!found) throw new Error("This annotation has been deleted.");
  return found;
}

/** @param {string[]} tags */
function tidyTags(tags) {
  const tidy = tags.map((tag) => tag.replace(/\s+/g, " ").trim()).filter(Boolean);
  const distinct = [...new Map(tidy.map((tag) => [tag.toLowerCase(), tag])).values()];
  if (distinct.length > MAX_TAGS || distinct.some((tag) => tag.length > MAX_TAG_LENGTH)) {
    throw new Error(`Use at most ${MAX_TAGS} tags, of ${MAX_TAG_LENGTH} characters each.`);
  }
  return distinct;
}

/**
 * @param {Context} context
 * @param {Annotation} changed
 * @param {{typing?: boolean, deleted?: boolean}} options
 */
async function save(context, changed, { typing = false, deleted = false }) {
  const { account } = context;
  const { id, notebook_id, url, title, paragraph, selector, note, tags } = changed;
  const fields = { id, notebook_id, url, title, paragraph, selector, note, tags };
  const waiting = await findAnnotationEntry(account, id);
  const synced = await account.db.get("annotations", [notebook_id, id]);
  const wantsCapture = !deleted && !changed.private && !(await isCaptured(context, notebook_id));
  await enqueue(account, {
    kind: "annotation",
    annotation: { ...fields, private: changed.private },
    deleted,
    base: waiting ? waiting.base : (synced ?? null),
    capture: wantsCapture ? (waiting?.capture ?? (await captureTab(context))) : null,
    heldUntil: typing ? Date.now() + TYPING_HOLD_MS : 0,
  });
}
