/** Find where a quote may be after small edits to the quote itself. */

/** @import { Quote, Span } from "./text.js" */

const MAX_EDITED_SHARE = 0.25;
/** One edit turns a shorter quote into different words. */
const MIN_LENGTH = 16;
const SEED_LENGTH = 12;
const MAX_SEEDS = 40;
/** Alignment takes quadratic time, so a longer quote is found by its two ends. */
const MAX_ALIGNED_LENGTH = 600;

/**
 * @param {string} letters A text without white space.
 * @param {Quote} quote
 * @returns {Span[]} The likeliest place, or nothing.
 */
export function findEdited(letters, quote) {
  const { length } = quote.exact;
  if (length < MIN_LENGTH) return [];
  if (length > MAX_ALIGNED_LENGTH) return findByEnds(letters, quote);
  const expected = likelyStart(letters, quote);
  if (expected === null) return [];
  const from = Math.max(0, expected - length);
  const { start, end, edits } = align(quote.exact, letters.slice(from, expected + 2 * length));
  return edits <= MAX_EDITED_SHARE * length ? [{ start: from + start, end: from + end }] : [];
}

/**
 * @param {string} letters
 * @param {Quote} quote
 * @returns {Span[]}
 */
function findByEnds(letters, { exact, prefix, suffix }) {
  const size = MAX_ALIGNED_LENGTH / 2;
  const [head] = findEdited(letters, { prefix, exact: exact.slice(0, size), suffix: "" });
  const [tail] = findEdited(letters, { prefix: "", exact: exact.slice(-size), suffix });
  if (!head || !tail) return [];
  const growth = Math.abs(tail.end - head.start - exact.length);
  return growth <= MAX_EDITED_SHARE * exact.length ? [{ start: head.start, end: tail.end }] : [];
}

/**
 * Each piece of the quote and its context that occurs just once says where the quote would start.
 * Their median ignores the few that occur by chance.
 *
 * @param {string} letters
 * @param {Quote} quote
 */
function likelyStart(letters, { exact, prefix, suffix }) {
  const whole = prefix + exact + suffix;
  const step = Math.max(SEED_LENGTH / 2, Math.ceil(whole.length / MAX_SEEDS));
  const starts = [];
  for (let offset = 0; offset + SEED_LENGTH <= whole.length; offset += step) {
    const seed = whole.slice(offset, offset + SEED_LENGTH);
    const at = letters.indexOf(seed);
    if (at >= 0 && !letters.includes(seed, at + 1)) starts.push(at - offset + prefix.length);
  }
  return starts.sort((a, b) => a - b)[starts.length >> 1] ?? null;
}

/**
 * The part of `text` that is fewest edits from `pattern` (Sellers' algorithm).
 *
 * @param {string} pattern
 * @param {string} text
 */
function align(pattern, text) {
  // For each length of pattern, the cheapest match that ends at `end`, and where it starts.
  const costs = Array.from({ length: pattern.length + 1 }, (_, length) => length);
  const starts = costs.map(() => 0);
  let best = { start: 0, end: 0, edits: pattern.length };
  for (let end = 1; end <= text.length; end++) {
    let diagonalCost = 0;
    let diagonalStart = end - 1;
    starts[0] = end;
    for (let length = 1; length <= pattern.length; length++) {
      let cost = diagonalCost + (pattern[length - 1] === text[end - 1] ? 0 : 1);
      let start = diagonalStart;
      diagonalCost = costs[length];
      diagonalStart = starts[length];
      if (diagonalCost + 1 < cost) {
        cost = diagonalCost + 1;
        start = diagonalStart;
      }
      if (costs[length - 1] + 1 < cost) {
        cost = costs[length - 1] + 1;
        start = starts[length - 1];
      }
      costs[length] = cost;
      starts[length] = start;
    }
    const edits = costs[pattern.length];
    if (edits < best.edits) best = { start: starts[pattern.length], end, edits };
  }
  return best;
}
