/** A page's paragraphs as a tree of the elements that hold them, as in `content/outline.py`. */

/** @import { Paragraph } from "./paragraphs.js" */

/**
 * An element that holds whole paragraphs: those with indexes from `start` up to `end`.
 *
 * @typedef {object} Box
 * @property {Element} element
 * @property {string} name
 * @property {Box | undefined} parent
 * @property {number} start
 * @property {number} end
 * @property {Box[]} children
 */

/** Sums a number for each paragraph over any box, at a cost that ignores the box's size. */
export class Tally {
  #before = [0];

  /** @param {number[]} numbers */
  constructor(numbers) {
    numbers.forEach((number, index) => this.#before.push(this.#before[index] + number));
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  between(start, end) {
    return this.#before[end] - this.#before[start];
  }

  /** @param {Box} box */
  of(box) {
    return this.between(box.start, box.end);
  }
}

/**
 * The boxes in the page's order, so the first holds all the others.
 *
 * @param {Paragraph[]} paragraphs
 */
export function outline(paragraphs) {
  /** @type {Map<Element | null, Box>} */
  const boxes = new Map();
  paragraphs.forEach(({ nodes }, index) => {
    const unseen = [];
    let element = holder(nodes[0], nodes[nodes.length - 1]);
    for (; element && !boxes.has(element); element = element.parentElement) unseen.push(element);
    let box = boxes.get(element);
    for (const element of unseen.reverse()) {
      const parent = box;
      box = { element, name: element.localName, parent, start: index, end: index, children: [] };
      boxes.set(element, box);
      parent?.children.push(box);
    }
    if (box) box.end = index + 1;
  });
  const inOrder = [...boxes.values()];
  for (const { parent, end } of inOrder.toReversed()) {
    if (parent) parent.end = Math.max(parent.end, end);
  }
  return inOrder;
}

/**
 * The indexes of the paragraphs in some boxes.
 *
 * @param {Box[]} boxes In the page's order.
 */
export function heldBy(boxes) {
  /** @type {Set<number>} */
  const indexes = new Set();
  let reached = 0;
  for (const { start, end } of boxes) {
    for (reached = Math.max(reached, start); reached < end; reached++) indexes.add(reached);
  }
  return indexes;
}

/**
 * Of some boxes in the page's order, those that are in none of the others.
 *
 * @param {Box[]} boxes
 */
export function outermost(boxes) {
  /** @type {Box[]} */
  const found = [];
  for (const box of boxes) if (box.start >= (found.at(-1)?.end ?? 0)) found.push(box);
  return found;
}

/**
 * The innermost element around two nodes.
 *
 * @param {Node} first
 * @param {Node} last
 */
function holder(first, last) {
  let element = first.parentElement;
  while (element && first !== last && !element.contains(last)) element = element.parentElement;
  return element;
}
