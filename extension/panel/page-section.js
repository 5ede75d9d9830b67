/** The panel's view of the page beside it: its controls and annotations. */

import { addsTags, byline, captureQuestion, noteAndTags } from "./annotation-view.js";
import { ask } from "./background.js";
import { arrange, button, byId, count, element, hint, redraw, row, setSwitch } from "./dom.js";
import { editor } from "./editor.js";

/** @import { ShownAnnotation } from "../records.js" */
/** @import { PanelState } from "./panel.js" */

const tagging = byId("tagging", HTMLInputElement);
const savePage = byId("save-page", HTMLButtonElement);

/** @type {Map<string, HTMLLIElement>} */
let items = new Map();
/** @type {Set<string>} Refs whose editor is open, and must not be drawn over. */
const editing = new Set();
/** @type {string | null} The page that the user asked to save into a shared notebook. */
let savingUrl = null;

/**
 * @param {PanelState} state
 * @param {string} url
 */
export function drawPage(state, url) {
  const { page, notebooks, chosenId } = state;
  byId("unavailable", HTMLElement).hidden = page !== null;
  byId("page", HTMLElement).hidden = page === null;
  drawAnnotations(page?.annotations ?? [], page?.found ?? []);
  if (!page) return;

  setSwitch(tagging, page.tagging);
  const status = describeStatus(state, page);
  redraw(byId("page-status", HTMLElement), status, () => [status]);

  const shared = notebooks.find(
    ({ id, visibility }) => id === chosenId && visibility !== "private",
  );
  savePage.textContent = page.captured ? "Save again" : "Save this page";
  savePage.onclick = () => {
    if (!shared) return ask("savePage", { notebookId: chosenId });
    savingUrl = url;
    return drawPage(state, url);
  };
  const askAbout = (savingUrl === url && shared) || page.askAbout;
  redraw(byId("question", HTMLElement), askAbout?.id, () => [
    askAbout && captureQuestion(askAbout, () => (savingUrl = null)),
  ]);
}

/**
 * @param {PanelState} state
 * @param {NonNullable<PanelState["page"]>} page
 */
function describeStatus({ notebooks, paused }, { holderIds, hasText }) {
  const holders = notebooks.filter(({ id }) => holderIds.includes(id));
  if (!holders.length) return "Not in a notebook, so your reading here is not logged.";
  const titles = holders.map(({ title }) => `“${title}”`).join(", ");
  if (!hasText) return `In ${titles}, but reading counts only once the page is saved.`;
  return `In ${titles}. ${paused ? "The reading log is paused." : "Your reading here is logged."}`;
}

/**
 * @param {ShownAnnotation[]} annotations
 * @param {string[]} found The refs that are placed, in the page's order.
 */
function drawAnnotations(annotations, found) {
  /** @param {ShownAnnotation} annotation */
  const isLost = ({ ref, selector, paragraph }) =>
    !!(selector || paragraph) && !found.includes(ref);
  /** @param {ShownAnnotation} annotation Whole-page annotations come first, and lost ones last. */
  const rank = (annotation) => (isLost(annotation) ? found.length : found.indexOf(annotation.ref));

  items = new Map(
    annotations
      .toSorted((a, b) => rank(a) - rank(b))
      .map((annotation) => {
        const item = items.get(annotation.ref) ?? element("li");
        drawItem(item, annotation, isLost(annotation));
        return [annotation.ref, item];
      }),
  );
  for (const ref of editing) if (!items.has(ref)) editing.delete(ref);
  arrange(byId("annotations", HTMLElement), [...items.values()]);
  byId("no-annotations", HTMLElement).hidden = items.size > 0;
  byId("annotation-list", HTMLElement).hidden = items.size === 0;
  const total = count(items.size, "annotation");
  redraw(byId("annotation-count", HTMLElement), total, () => [total]);
}

/**
 * @param {HTMLLIElement} item
 * @param {ShownAnnotation} annotation
 * @param {boolean} lost
 */
function drawItem(item, annotation, lost) {
  const { ref, own, selector, paragraph, colour } = annotation;
  const quote = selector?.exact ?? paragraph;
  const isEditing = editing.has(ref);

  /** @param {boolean} open */
  function setEditing(open) {
    if (open) editing.add(ref);
    else editing.delete(ref);
    drawItem(item, annotation, lost);
    /** @type {HTMLElement | null} */ (item.querySelector("textarea, button"))?.focus();
  }

  item.className = "stack";
  redraw(item, isEditing || [annotation, lost], () => [
    row(
      byline(annotation),
      own && !isEditing && button("Edit", () => setEditing(true), "quiet"),
      quote && !lost && button("Show", () => ask("reveal", { ref }), "quiet"),
    ),
    quote && element("blockquote", { className: colour, dir: "auto" }, quote),
    lost && hint("Not found on this page. The text may have changed, or not have loaded yet."),
    ...(isEditing ? [editor(annotation, () => setEditing(false))] : noteAndTags(annotation)),
  ]);
}

tagging.onchange = () => ask("turnTagging", { on: tagging.checked });
addsTags(byId("page-tag", HTMLInputElement), () => null);
