/** What both the side panel and the frames may ask. */

import * as annotations from "../annotations.js";
import { declineCapture, savePage } from "../capture.js";
import { sync } from "../sync.js";
import { announce, askTab } from "../tabs.js";

/** @import { Context } from "../account.js" */
/** @typedef {"paragraph" | "page"} TagScope */

/** Show a stored change everywhere, and start sending it. */
export function publish() {
  announce();
  sync();
}

/**
 * @param {Context} context
 * @returns {Promise<TagScope>}
 */
export async function tagScope({ account }) {
  return (await account.db.setting("tagScope")) ?? "paragraph";
}

export const editingRequests = {
  /**
   * @param {Context} context
   * @param {{id: string, edit: annotations.Edit}} details
   */
  editAnnotation: (context, { id, edit }) => annotations.editAnnotation(context, id, edit),

  /**
   * @param {Context} context
   * @param {{id: string}} details
   */
  async finishEditing({ account }, { id }) {
    await annotations.finishEditing(account, id);
    publish();
  },

  /**
   * @param {Context} context
   * @param {{id: string}} details
   */
  async deleteAnnotation(context, { id }) {
    await annotations.deleteAnnotation(context, id);
    publish();
  },

  /**
   * @param {Context} context
   * @param {{paragraph: string | null, add?: string[], remove?: string}} details
   */
  async changeTags(context, { paragraph, add = [], remove }) {
    await annotations.changeTags(context, paragraph, (tags) => [
      ...tags.filter((tag) => tag !== remove),
      ...add,
    ]);
    askTab(context.tabId, "forgetClicks");
    publish();
  },

  /**
   * @param {Context} context
   * @param {{scope: TagScope}} details
   */
  async setTagScope({ account, tabId }, { scope }) {
    await account.db.saveSetting("tagScope", scope);
    await askTab(tabId, "forgetClicks");
    await announce();
  },

  /**
   * @param {Context} context
   * @param {{on: boolean}} details
   */
  async turnTagging({ tabId }, { on }) {
    await askTab(tabId, "turnTagging", { on });
  },

  /**
   * @param {Context} context
   * @param {{notebookId: number}} details
   */
  async savePage(context, { notebookId }) {
    await savePage(context, notebookId);
    publish();
  },

  /**
   * @param {Context} context
   * @param {{notebookId: number}} details
   */
  async declineCapture(context, { notebookId }) {
    await declineCapture(context, notebookId);
    await announce();
  },
};
