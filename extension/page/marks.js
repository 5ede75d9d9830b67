/** Places annotations on the page and paints them, without touching its DOM. */

import { paragraphFinder } from "../anchoring/similarity.js";
import { locate } from "../anchoring/text.js";
import { isDrawnAt } from "./page-text.js";

/** @import { Mark } from "./host.js" */
/** @import { PageText } from "./page-text.js" */

const REVEAL_MS = 1500;

/** Which layer shows where they overlap. The layers' styles are in `marks.css`. */
const PRIORITIES = new Map([
  ["tagged", 0],
  ["own", 2],
  ["clicked", 3],
  ["revealed", 4],
]);
const FOLLOWED_PRIORITY = 1;

/** @type {Map<string, Highlight>} */
const painted = new Map();

/**
 * Replace what one layer paints.
 *
 * @param {string} layer
 * @param {Range[]} ranges
 */
export function paint(layer, ranges) {
  const name = `tagtrace-${layer}`;
  // After an update of the extension, the name may belong to this script's successor.
  if (CSS.highlights.get(name) === painted.get(layer)) CSS.highlights.delete(name);
  painted.delete(layer);
  if (!ranges.length) return;
  const highlight = new Highlight(...ranges);
  highlight.priority = PRIORITIES.get(layer) ?? FOLLOWED_PRIORITY;
  painted.set(layer, highlight);
  CSS.highlights.set(name, highlight);
}

export class Marks {
  /** @type {{ref: string, layer: string, start: number, ranges: Range[]}[]} */
  #placed = [];

  /**
   * @param {Mark[]} marks
   * @param {PageText} page
   */
  show(marks, page) {
    this.clear();
    const findParagraph = paragraphFinder(page.paragraphs.map(({ text }) => text));
    for (const { ref, colour, selector, paragraph } of marks) {
      // A paragraph's tags belong to its text, so they show on every copy of it.
      const tagged = !selector && paragraph && page.paragraphs[findParagraph(paragraph)]?.text;
      const spans = selector
        ? [locate(page.text, selector)].filter((span) => span !== null)
        : page.paragraphs.filter(({ text }) => text === tagged);
      if (!spans.length) continue;
      const ranges = spans.flatMap((span) => page.rangesOf(span));
      const layer = selector ? colour : "tagged";
      this.#placed.push({ ref, layer, start: spans[0].start, ranges });
    }
    this.#placed.sort((a, b) => a.start - b.start);
    for (const [layer, placed] of Map.groupBy(this.#placed, (mark) => mark.layer)) {
      const ranges = placed.flatMap((mark) => mark.ranges);
      paint(layer, ranges);
    }
  }

  clear() {
    for (const { layer } of this.#placed) paint(layer, []);
    this.#placed = [];
  }

  /** The marks that were found, in the page's order. */
  refs() {
    return this.#placed.map(({ ref }) => ref);
  }

  /**
   * The highlights at a point of the viewport or, where there are none, the paragraph's tags.
   *
   * @param {number} x
   * @param {number} y
   */
  refsAt(x, y) {
    const here = this.#placed.filter(({ ranges }) => ranges.some((one) => isDrawnAt(one, x, y)));
    const highlights = here.filter(({ layer }) => layer !== "tagged");
    return (highlights.length ? highlights : here).map(({ ref }) => ref);
  }

  /**
   * Scroll to a mark and make it stand out for a moment.
   *
   * @param {string} ref
   */
  reveal(ref) {
    const ranges = this.#placed.find((mark) => mark.ref === ref)?.ranges ?? [];
    ranges[0]?.startContainer.parentElement?.scrollIntoView({ block: "center" });
    paint("revealed", ranges);
    setTimeout(() => paint("revealed", []), REVEAL_MS);
  }
}
