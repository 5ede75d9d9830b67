/** A page's text as one string, and the way between its offsets and the DOM. */

import { countLetters, readParagraphs } from "./paragraphs.js";

/** @import { Span } from "../anchoring/text.js" */
/** @typedef {import("./paragraphs.js").Paragraph & Span} PlacedParagraph */

const PARAGRAPH_BREAK = "\n\n";

/**
 * A snapshot: make a new one after the DOM changes. A paragraph and its nodes differ only in
 * white space, so positions are carried across by counting the other characters.
 */
export class PageText {
  /** @param {Document} document */
  constructor(document) {
    let start = 0;
    /** @type {PlacedParagraph[]} */
    this.paragraphs = readParagraphs(document).map((paragraph) => {
      const placed = { ...paragraph, start, end: start + paragraph.text.length };
      start = placed.end + PARAGRAPH_BREAK.length;
      return placed;
    });
    this.text = this.paragraphs.map(({ text }) => text).join(PARAGRAPH_BREAK);
  }

  /**
   * The bounds of the whole paragraphs that a span touches.
   *
   * @param {Span} span
   * @returns {Span}
   */
  paragraphBounds(span) {
    const touched = this.#touchedBy(span);
    return { start: touched[0].start, end: touched[touched.length - 1].end };
  }

  /**
   * One range for each paragraph of a span, so that what lies between them is not painted.
   *
   * @param {Span} span
   */
  rangesOf(span) {
    return this.#touchedBy(span).map((paragraph) =>
      rangeIn(paragraph, {
        start: Math.max(0, span.start - paragraph.start),
        end: span.end - paragraph.start,
      }),
    );
  }

  /**
   * The text that a range covers, less white space at its ends; null if it covers none.
   *
   * @param {Range} range
   * @returns {Span | null}
   */
  spanOf(range) {
    /** @type {Span | null} */
    let span = null;
    for (const paragraph of this.paragraphs) {
      if (!paragraph.nodes.some((node) => range.intersectsNode(node))) continue;
      const first = lettersBefore(paragraph, range.startContainer, range.startOffset);
      const last = lettersBefore(paragraph, range.endContainer, range.endOffset) - 1;
      if (last < first) continue;
      span ??= { start: paragraph.start + offsetOfLetter(paragraph.text, first), end: 0 };
      span.end = paragraph.start + offsetOfLetter(paragraph.text, last) + 1;
    }
    return span;
  }

  /**
   * The word drawn at a point of the viewport, as a span of its paragraph.
   *
   * @param {number} x
   * @param {number} y
   */
  wordAt(x, y) {
    const caret = document.caretPositionFromPoint(x, y);
    const paragraph = this.paragraphs.find(({ nodes }) =>
      nodes.some((node) => node === caret?.offsetNode),
    );
    if (!caret || !paragraph) return null;
    const words = new Intl.Segmenter(undefined, { granularity: "word" }).segment(paragraph.text);
    // The caret is the nearest gap between letters, so the point is on one side of it or the other.
    const next = lettersBefore(paragraph, caret.offsetNode, caret.offset);
    for (const letter of [next, next - 1]) {
      const found = words.containing(offsetOfLetter(paragraph.text, letter));
      if (!found?.isWordLike) continue;
      const word = { start: found.index, end: found.index + found.segment.length };
      if (isDrawnAt(rangeIn(paragraph, word), x, y)) return { paragraph, word };
    }
    return null;
  }

  /** @param {Span} span */
  #touchedBy(span) {
    return this.paragraphs.filter(({ start, end }) => start < span.end && span.start < end);
  }
}

/**
 * @param {PlacedParagraph} paragraph
 * @param {Span} span Offsets into the paragraph's text.
 */
export function rangeIn({ text, nodes }, span) {
  /** @param {number} letter */
  function find(letter) {
    let index = 0;
    // The page may have shortened its nodes since the snapshot.
    while (index < nodes.length - 1 && letter >= countLetters(nodes[index].data)) {
      letter -= countLetters(nodes[index++].data);
    }
    return { node: nodes[index], offset: offsetOfLetter(nodes[index].data, letter) };
  }
  const first = find(countLetters(text.slice(0, span.start)));
  const last = find(countLetters(text.slice(0, span.end)) - 1);
  const range = new Range();
  range.setStart(first.node, Math.max(0, first.offset));
  range.setEnd(last.node, last.offset + 1);
  return range;
}

/**
 * @param {Range} range
 * @param {number} x
 * @param {number} y
 */
export function isDrawnAt(range, x, y) {
  return [...range.getClientRects()].some(
    (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom,
  );
}

/**
 * How many of a paragraph's letters come before a point of the DOM.
 *
 * @param {PlacedParagraph} paragraph
 * @param {Node} container
 * @param {number} offset
 */
function lettersBefore({ nodes }, container, offset) {
  const point = new Range();
  point.setStart(container, offset);
  point.collapse(true);
  let letters = 0;
  for (const node of nodes) {
    if (node === container) return letters + countLetters(node.data.slice(0, offset));
    if (point.comparePoint(node, 0) > 0) break;
    letters += countLetters(node.data);
  }
  return letters;
}

/**
 * Where a text's nth character other than white space is, or -1.
 *
 * @param {string} text
 * @param {number} letter
 */
function offsetOfLetter(text, letter) {
  for (const { 0: word, index } of text.matchAll(/\S+/g)) {
    if (letter < word.length) return index + letter;
    letter -= word.length;
  }
  return -1;
}
