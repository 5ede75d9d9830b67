/**
 * Describe a passage so that it can be found again after its page has changed.
 *
 * Everything here works on plain strings and ignores white space, which differs between a page's
 * source, its rendering and its saved copy.
 */

import { findEdited } from "./edited.js";
import { gramsOf, shareFound } from "./similarity.js";

/** @typedef {{start: number, end: number}} Span */
/** @typedef {{exact: string, prefix?: string, suffix?: string}} Selector */
/** @typedef {Required<Selector>} Quote A selector with its white space removed. */

const CONTEXT = 200;
/** Text outside the annotated paragraph is not the user's choice to save, so little is kept. */
const CONTEXT_OUTSIDE_PARAGRAPH = 32;
/** A quote this long is unlikely to recur by chance, so it may have moved without its context. */
const DISTINCTIVE_LENGTH = 40;
const MIN_SUPPORT = 0.4;
const MIN_LEAD = 0.02;
const MAX_CANDIDATES = 20;
/** Agreement counts for most right beside the quote: this many characters on each side. */
const NEAR = 32;

/**
 * @param {string} text
 * @param {number} start
 * @param {number} end
 * @param {Span} [paragraph] The bounds of the paragraphs that hold the passage.
 * @returns {Required<Selector>}
 */
export function describe(text, start, end, paragraph = { start: 0, end: text.length }) {
  const from = Math.max(0, start - CONTEXT, paragraph.start - CONTEXT_OUTSIDE_PARAGRAPH);
  const to = Math.min(end + CONTEXT, paragraph.end + CONTEXT_OUTSIDE_PARAGRAPH);
  return {
    exact: text.slice(start, end),
    prefix: text.slice(from, start).replace(/^\p{Surrogate}/u, ""),
    suffix: text.slice(end, to).replace(/\p{Surrogate}$/u, ""),
  };
}

/**
 * Find a described passage, or return null if it is gone or two places fit equally well.
 *
 * @param {string} text
 * @param {Selector} anchor
 * @returns {Span | null}
 */
export function locate(text, anchor) {
  const quote = {
    exact: squeeze(anchor.exact),
    prefix: squeeze(anchor.prefix ?? ""),
    suffix: squeeze(anchor.suffix ?? ""),
  };
  if (!quote.exact) return null;
  const { letters, offsets } = indexOf(text);
  const found =
    choose(letters, quote, occurrences(letters, quote.exact), DISTINCTIVE_LENGTH) ??
    choose(letters, quote, findEdited(letters, quote), 2 * DISTINCTIVE_LENGTH);
  return found && { start: offsets[found.start], end: offsets[found.end - 1] + 1 };
}

/** @param {string} text */
function squeeze(text) {
  return text.replace(/\s+/g, "");
}

/** A page's marks are located one after another in the same text, so the last index is kept. */
let lastIndex = { text: "", letters: "", offsets: new Uint32Array() };

/** @param {string} text */
function indexOf(text) {
  if (text !== lastIndex.text) {
    const letters = squeeze(text);
    const offsets = new Uint32Array(letters.length);
    for (let offset = 0, count = 0; count < letters.length; offset++) {
      if (text.charCodeAt(offset) === letters.charCodeAt(count)) offsets[count++] = offset;
    }
    lastIndex = { text, letters, offsets };
  }
  return lastIndex;
}

/**
 * @param {string} letters
 * @param {string} exact
 * @returns {Span[]}
 */
function occurrences(letters, exact) {
  const spans = [];
  for (let at = letters.indexOf(exact); at >= 0; at = letters.indexOf(exact, at + 1)) {
    spans.push({ start: at, end: at + exact.length });
  }
  return spans;
}

/**
 * Pick the candidate whose surroundings clearly fit best.
 *
 * @param {string} letters
 * @param {Quote} quote
 * @param {Span[]} candidates
 * @param {number} distinctiveLength From this length, a lone candidate needs no support.
 */
function choose(letters, quote, candidates, distinctiveLength) {
  const hasContext = Boolean(quote.prefix || quote.suffix);
  if (candidates.length === 1 && (!hasContext || quote.exact.length >= distinctiveLength)) {
    return candidates[0];
  }
  if (!hasContext) return null;
  const [best, next] = candidates
    .map((span) => ({ span, ...agreement(letters, quote, span) }))
    .sort((a, b) => b.before + b.after - (a.before + a.after))
    .slice(0, MAX_CANDIDATES)
    .map((candidate) => ({ ...candidate, support: support(letters, quote, candidate) }))
    .sort((a, b) => b.support - a.support);
  if (!best || best.support < MIN_SUPPORT) return null;
  const onlyIntact = best.intact && !next?.intact;
  return !next || onlyIntact || best.support - next.support >= MIN_LEAD ? best.span : null;
}

/**
 * How many characters on each side of a span are exactly as they were.
 *
 * @param {string} letters
 * @param {Quote} quote
 * @param {Span} span
 */
function agreement(letters, { prefix, suffix }, { start, end }) {
  let before = 0;
  while (before < prefix.length && letters[start - 1 - before] === prefix.at(-1 - before)) before++;
  let after = 0;
  while (after < suffix.length && letters[end + after] === suffix[after]) after++;
  return { before, after, intact: before === prefix.length && after === suffix.length };
}

/**
 * From 0 to 1, how well a candidate's surroundings fit: half for unbroken agreement beside it,
 * half for the wider context, which survives edits.
 *
 * @param {string} letters
 * @param {Quote} quote
 * @param {{span: Span, before: number, after: number}} candidate
 */
function support(letters, { prefix, suffix }, { span, before, after }) {
  const near =
    (Math.min(before, NEAR) + Math.min(after, NEAR)) /
    (Math.min(prefix.length, NEAR) + Math.min(suffix.length, NEAR));
  const textBefore = letters.slice(Math.max(0, span.start - prefix.length), span.start);
  const textAfter = letters.slice(span.end, span.end + suffix.length);
  const wide =
    (prefix.length * shareFound(gramsOf(prefix), gramsOf(textBefore)) +
      suffix.length * shareFound(gramsOf(suffix), gramsOf(textAfter))) /
    (prefix.length + suffix.length);
  return (near + wide) / 2;
}
