/** Measures how much of each paragraph the reader can see. */

/** @import { PlacedParagraph } from "./page-text.js" */

/** Thai, Lao, Burmese, Khmer, kana and Han are written without spaces, and count by characters. */
const UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff";
const WORD = new RegExp(`[${UNSPACED}]|[^\\s${UNSPACED}]+`, "g");

/**
 * The paragraphs on screen with their visible words, and how far down the text the screen reaches.
 *
 * @param {PlacedParagraph[]} paragraphs
 */
export function measureScreen(paragraphs) {
  const viewport = new DOMRect(0, 0, innerWidth, innerHeight);
  const range = new Range();
  const visible = [];
  let length = 0;
  let reached = 0;
  for (const { text, nodes } of paragraphs) {
    length += text.length;
    const last = nodes[nodes.length - 1];
    range.setStart(nodes[0], 0);
    range.setEnd(last, last.length);
    const box = range.getBoundingClientRect();
    const seen = clipByPanes(overlap(box, viewport), nodes[0].parentElement);
    if (!seen) continue;
    const share = (seen.width * seen.height) / (box.width * box.height);
    visible.push({ text, words: share * (text.match(WORD)?.length ?? 1) });
    reached = length - (text.length * (box.bottom - seen.bottom)) / box.height;
  }
  return { visible, depth: Math.min(1, reached / (length || 1)) };
}

/**
 * Cut a box down to what the scrolling panes around an element let through.
 *
 * @param {DOMRect | null} box
 * @param {Element | null} element
 */
function clipByPanes(box, element) {
  // The overflow of the body and the root belongs to the viewport.
  for (let pane = element; box && pane && pane !== document.body; pane = pane.parentElement) {
    const { overflowY, display } = getComputedStyle(pane);
    if (overflowY !== "visible" && display !== "contents") {
      box = overlap(box, pane.getBoundingClientRect());
    }
  }
  return box;
}

/**
 * @param {DOMRect} a
 * @param {DOMRect} b
 */
function overlap(a, b) {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  const width = Math.min(a.right, b.right) - left;
  const height = Math.min(a.bottom, b.bottom) - top;
  return width > 0 && height > 0 ? new DOMRect(left, top, width, height) : null;
}
