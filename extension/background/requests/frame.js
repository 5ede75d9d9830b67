/** What a frame with a valid ticket may ask. */

import { findTagged } from "../annotations.js";
import { notebookToAskAbout } from "../capture.js";
import { annotationsOn } from "../local-copy.js";
import { askTab } from "../tabs.js";
import { editingRequests, tagScope } from "./editing.js";

/** @typedef {import("../account.js").Context & {frame: import("../frames.js").OpenFrame}} FrameContext */

export const frameRequests = {
  ...editingRequests,

  /** @param {FrameContext} context */
  async frameState(context) {
    const { kind, refs = [], focus = false, paragraph = null } = context.frame;
    const annotations = await annotationsOn(context.account, context.url);
    const scope = await tagScope(context);
    const target = scope === "page" ? null : paragraph;
    const hasTarget = scope === "page" || paragraph !== null;
    return {
      kind,
      focus,
      annotations: annotations.filter(({ ref }) => refs.includes(ref)),
      askAbout: await notebookToAskAbout(context),
      scope,
      tagging: hasTarget
        ? { paragraph: target, tags: (await findTagged(context, target))?.tags ?? [] }
        : null,
    };
  },

  /**
   * @param {FrameContext} context
   * @param {{height: number}} details
   */
  async resizeFrame({ tabId, frame }, { height }) {
    await askTab(tabId, "resizeFrame", { kind: frame.kind, height });
  },

  /** @param {FrameContext} context */
  closeCard: ({ tabId }) => askTab(tabId, "closeCard"),
};
