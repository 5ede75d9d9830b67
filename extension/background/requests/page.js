/** What a content script may ask, always about its own page. No reply holds a note or a tag. */

import { urlKey } from "../../anchoring/url.js";
import { addHighlight, changeTags, finishEditing } from "../annotations.js";
import { notebookToAskAbout } from "../capture.js";
import { framesOf, issueFrame, saveFrame } from "../frames.js";
import { annotationsOn, savedPages } from "../local-copy.js";
import { enqueueVisit } from "../outbox.js";
import { toggleWord } from "../phrases.js";
import { sendReading } from "../sync.js";
import { announceToPanels } from "../tabs.js";
import { publish, tagScope } from "./editing.js";

/** @import { FrameKind, FrameSubject, PageView, Passage, WordClick } from "../../page/host.js" */
/** @import { Visit } from "../../records.js" */
/** @import { Context } from "../account.js" */

export const pageRequests = {
  /**
   * @param {Context} context
   * @returns {Promise<PageView>}
   */
  async lookUp(context) {
    const annotations = await annotationsOn(context.account, context.url);
    return {
      marks: annotations
        .filter(({ selector, paragraph }) => selector || paragraph)
        .map(({ ref, colour, selector, paragraph }) => ({ ref, colour, selector, paragraph })),
      savedText: (await readingTarget(context))?.savedText ?? null,
    };
  },

  /**
   * @param {Context} context
   * @param {Passage} passage
   */
  async highlight(context, passage) {
    const ref = await addHighlight(context, passage);
    publish();
    return { ref, hasQuestion: (await notebookToAskAbout(context)) !== null };
  },

  /**
   * @param {Context} context
   * @param {WordClick} click
   */
  async toggleWord(context, click) {
    const bar = (await framesOf(context.tabId)).find(({ kind }) => kind === "tagBar");
    if (bar) await saveFrame(context.tabId, { ...bar, paragraph: click.paragraph });
    const paragraph = (await tagScope(context)) === "page" ? null : click.paragraph;
    let phrases = click.phrases;
    await changeTags(context, paragraph, (tags) => {
      const toggled = toggleWord(tags, click);
      phrases = toggled.phrases;
      return toggled.tags;
    });
    publish();
    return phrases;
  },

  /**
   * @param {Context} context
   * @param {FrameSubject} subject
   */
  openFrame: (context, subject) => issueFrame(context, subject),

  /**
   * @param {Context} context
   * @param {{kind: FrameKind}} details
   */
  async frameClosed({ account, tabId }, { kind }) {
    if (kind === "tagBar") return announceToPanels();
    const card = (await framesOf(tabId)).find((frame) => frame.kind === kind);
    for (const ref of card?.refs ?? []) if (await finishEditing(account, ref)) publish();
  },

  /**
   * Whatever the content script says, only the notebook's own address and text go any further.
   *
   * @param {Context} context
   * @param {{visit: Visit}} details
   */
  async logReading(context, { visit }) {
    const target = await readingTarget(context);
    if (!target) return;
    const saved = new Set(target.savedText);
    await enqueueVisit(context.account, {
      id: visit.id,
      url: target.url,
      started_at: visit.started_at,
      scroll_depth: visit.scroll_depth,
      paragraphs: visit.paragraphs.filter(({ text }) => saved.has(text)),
    });
    sendReading();
  },

  /** @param {Context} context */
  async hasFocus({ tabId }) {
    const { active, windowId } = await chrome.tabs.get(tabId);
    return active && (await chrome.windows.get(windowId)).focused;
  },
};

/**
 * The saved address and text that reading here is reported as; null if none may be.
 *
 * @param {Context} context
 */
async function readingTarget({ account, url }) {
  const pages = (await savedPages(account, url)).filter((page) => page.paragraphs.length);
  if (!pages.length || (await account.db.setting("paused"))) return null;
  const [{ url: savedUrl, alias }] = pages;
  // This one is an address of the page in every notebook that was found.
  const address = alias && urlKey(savedUrl) !== urlKey(url) ? alias : savedUrl;
  return { url: address, savedText: [...new Set(pages.flatMap((page) => page.paragraphs))] };
}
