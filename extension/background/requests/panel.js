/** What the side panel may ask. */

import { isCaptured, notebookToAskAbout } from "../capture.js";
import { createNotebook, retry } from "../delivery.js";
import * as copy from "../local-copy.js";
import { allEntries, changingOutbox, discard, summarise } from "../outbox.js";
import { hasStatus, request } from "../server.js";
import { betweenSyncs, sync } from "../sync.js";
import { announce, announceToPanels, askTab } from "../tabs.js";
import { editingRequests, publish } from "./editing.js";

/** @import { Mastery, Question, Verdict } from "../../records.js" */
/** @import { Context } from "../account.js" */

export const panelRequests = {
  ...editingRequests,

  /** @param {Context} context */
  async panelState(context) {
    const { account } = context;
    const chosenId = (await copy.chosenNotebook(account))?.id ?? copy.UNFILED;
    /** @type {import("../sync.js").Problem} */
    const problem = (await account.db.setting("problem")) ?? null;
    // Reading passes through the outbox every few seconds, which is news only if it sticks.
    const waiting = (await allEntries(account)).filter(
      ({ kind, rejection }) => kind !== "visit" || problem || rejection,
    );
    return {
      account: { name: account.name, origin: account.origin },
      problem,
      waiting: waiting.map(summarise),
      paused: Boolean(await account.db.setting("paused")),
      notebooks: await copy.notebooks(account),
      chosenId,
      page: await pageState(context, chosenId),
    };
  },

  syncNow: () => sync(),

  /**
   * @param {Context} context
   * @param {{notebookId: number}} details
   */
  async chooseNotebook({ account }, { notebookId }) {
    await account.db.saveSetting("notebookId", notebookId);
    await announceToPanels();
  },

  /**
   * @param {Context} context
   * @param {{title: string}} details
   */
  async createNotebook({ account }, { title }) {
    await betweenSyncs(() => createNotebook(account, title));
    await announceToPanels();
  },

  /**
   * @param {Context} context
   * @param {{paused: boolean}} details
   */
  async pauseReading({ account }, { paused }) {
    await account.db.saveSetting("paused", paused);
    await announce();
  },

  /**
   * @param {Context} context
   * @param {{ref: string}} details
   */
  reveal: ({ tabId }, { ref }) => askTab(tabId, "reveal", { ref }),

  /**
   * @param {Context} context
   * @param {{key: string}} details
   */
  async retryChange({ account }, { key }) {
    await retry(account, key);
    publish();
  },

  /**
   * @param {Context} context
   * @param {{key: string}} details
   */
  async discardChange({ account }, { key }) {
    await changingOutbox(() => discard(account, key));
    await announce();
  },

  /**
   * @param {Context} context
   * @param {{notebookId: number, version: string}} details
   * @returns {Promise<Mastery | null>} Null while it is still at that version.
   */
  mastery: ({ account }, { notebookId, version }) =>
    request(account, "GET", `/notebooks/${notebookId}/mastery?${new URLSearchParams({ version })}`),

  /**
   * @param {Context} context
   * @param {{notebookId: number}} details
   * @returns {Promise<Question | null>}
   */
  nextQuestion: ({ account }, { notebookId }) =>
    request(account, "GET", `/notebooks/${notebookId}/quiz`).catch((error) => {
      if (hasStatus(error, 404)) return null;
      throw error;
    }),

  /**
   * @param {Context} context
   * @param {{id: string, question_id: number, response: string}} details
   * @returns {Promise<Verdict>}
   */
  answer: ({ account }, { id, question_id, response }) =>
    request(account, "PUT", `/answers/${id}`, { question_id, response }),
};

/**
 * Null where Tagtrace does not run.
 *
 * @param {Context} context
 * @param {number} chosenId
 */
async function pageState(context, chosenId) {
  const { account, tabId, url } = context;
  const status = copy.canAnnotate(account, url) && (await askTab(tabId, "status"));
  if (!status) return null;
  const saved = await copy.savedPages(account, url);
  return {
    ...status,
    annotations: await copy.annotationsOn(account, url),
    holderIds: saved.map((page) => page.notebook_id),
    hasText: saved.some((page) => page.paragraphs.length),
    captured: await isCaptured(context, chosenId),
    askAbout: await notebookToAskAbout(context),
  };
}
