/** Reconciles two edits of one annotation, so that no typed text is lost. */

/** @import { Editable } from "../records.js" */

/** @type {Editable} */
export const BLANK = { note: "", tags: [], private: false };

/**
 * @param {Editable} base What both sides started from.
 * @param {Editable} mine
 * @param {Editable} theirs
 * @returns {Editable}
 */
export function mergeEdits(base, mine, theirs) {
  if (isSameEdit(base, theirs)) return { note: mine.note, tags: mine.tags, private: mine.private };
  /** @param {string} tag */
  const kept = (tag) =>
    !base.tags.includes(tag) || (mine.tags.includes(tag) && theirs.tags.includes(tag));
  return {
    note: mergeNotes(base.note, mine.note, theirs.note),
    tags: [...new Set([...theirs.tags, ...mine.tags])].filter(kept),
    // Words written in private must not be published by the other side's edit.
    private: mine.private || theirs.private,
  };
}

/**
 * @param {Editable} a
 * @param {Editable} b
 */
function isSameEdit(a, b) {
  return a.note === b.note && a.private === b.private && a.tags.join("\n") === b.tags.join("\n");
}

/**
 * @param {string} base
 * @param {string} mine
 * @param {string} theirs
 */
export function mergeNotes(base, mine, theirs) {
  if (mine === base) return theirs;
  if (theirs === base || mine.includes(theirs)) return mine;
  return theirs.includes(mine) ? theirs : `${theirs}\n\n${mine}`;
}
