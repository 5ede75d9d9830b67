/**
 * A formula as one line of text, such as `x_i+(a+b)/2≤√y`, whichever library drew it.
 *
 * Libraries put a formula in the page up to three times: drawn, as MathML for screen readers, and
 * as TeX. Only one is read. `server/tagtrace/content/paragraphs.py` has the same rules for MathML.
 */

/** The element around every copy of one formula. These nest, and the outermost counts. */
export const FORMULA = `math, mjx-container, span.katex, .mwe-math-element, span.MathJax,
  .MathJax_CHTML, .MathJax_SVG, .MathJax_Display, .MathJax_SVG_Display`;

const DISPLAYED = "[display=block], [display=true], .MathJax_Display, .MathJax_SVG_Display";
const UNSEEN = /^(annotation|annotation-xml|mphantom|defs|break)$/;
const TOKEN = /^m(i|n|o|s|text)$/;
/** MathML's "function application". It becomes a space only where two terms would run together. */
const GAP = "\u2061";
/** Libraries differ on whether bold and italic letters have characters of their own. */
const STYLED_LETTER = /[\u{1d400}-\u{1d7ff}\u2102-\u2134ϑϕϖϰϱϵ]/gu;
const ACCENTS = Object.entries({
  "\u0302": "^ˆ",
  "\u0303": "~˜",
  "\u0304": "¯ˉ‾―–",
  "\u0307": "˙",
  "\u0308": "¨",
  "\u20d7": "→\u20d7",
});
/** A tall bracket is drawn in pieces, of which the top one stands for it. */
const BRACKET_TOPS = "⎛(⎞)⎡[⎤]⎧{⎫}";

/**
 * @param {Element} formula
 * @param {(element: Element) => boolean} isShown
 */
export function formulaText(formula, isShown) {
  /**
   * @param {Node} node
   * @returns {string}
   */
  function write(node) {
    if (node instanceof Text) return node.data;
    if (!(node instanceof Element) || UNSEEN.test(nameOf(node)) || !isShown(node)) return "";
    const name = nameOf(node);
    const glyph = node.getAttribute("data-c") ?? /^mjx-c([\dA-F]+)\b/.exec(node.className)?.[1];
    if (glyph) return characterOf(glyph);
    const notation = NOTATIONS.get(name);
    if (notation) return notation(operandsOf(node).map(write), node);
    const isRow = node instanceof MathMLElement && !TOKEN.test(name);
    const text = [...(isRow ? node.children : node.childNodes)].map(write).join("");
    return name === "mi" && [...text].length > 1 ? GAP + text + GAP : text;
  }
  const source = formula.querySelector("math") ?? formula;
  const text = write(source)
    .replace(STYLED_LETTER, (letter) => letter.normalize("NFKC"))
    .replace(/[\u2062-\u2064\u200b]/g, "")
    .replace(/(?<=[\p{L}\p{N}])\u2061+(?=[\p{L}\p{N}])/gu, " ")
    .replaceAll(GAP, "")
    .replace(/\s+/g, " ")
    .trim();
  return source.matches(DISPLAYED) || formula.matches(DISPLAYED) ? ` ${text} ` : text;
}

/**
 * Blanks the signs that `formulaText` adds or alters, and keeps every offset. Version 0.1 quoted
 * only a formula's symbols, so its marks match once both sides have been through this.
 *
 * @param {string} text
 */
export function withoutNotation(text) {
  return text.replace(/[_^/()√;\u2061-\u2064]|[\u0302-\u0308\u20d7]/g, " ");
}

/** @type {[string, (operands: string[], element: Element) => string][]} */
const WRITERS = [
  ["msub", ([base, below]) => scripts(base, below, "")],
  ["munder", ([base, below]) => scripts(base, below, "")],
  ["msup", ([base, above]) => scripts(base, "", above)],
  ["mover", ([base, above]) => accented(base, above)],
  ["msubsup", ([base, below, above]) => scripts(base, below, above)],
  ["munderover", ([base, below, above]) => scripts(base, below, above)],
  ["mfrac", ([top, bottom], bar) => GAP + group(top) + dividerOf(bar) + group(bottom) + GAP],
  ["msqrt", (operands) => `√${group(operands.join(""))}${GAP}`],
  ["mroot", ([base, index]) => `${GAP}${group(base)}^(1/${group(index)})`],
  ["mtable", (rows) => rows.join("; ")],
  ["mtr", (cells) => cells.join(" ")],
  ["mspace", () => GAP],
  ["semantics", ([shown = ""]) => shown],
  ["maction", ([shown = ""]) => shown],
];
const NOTATIONS = new Map(WRITERS);

/** Brackets, unless the operand is one character or one number. */
function group(operand = "") {
  const bare = operand.replaceAll(GAP, "").trim();
  return /^(.?|[\d.]+)$/u.test(bare) ? bare : `(${operand.trim()})`;
}

/**
 * A fraction without a bar, as in a binomial coefficient, reads like a column of a matrix.
 *
 * @param {Element} fraction
 */
function dividerOf(fraction) {
  const hasBar =
    fraction instanceof MathMLElement
      ? !/^0[a-z]*$/.test(fraction.getAttribute("linethickness") ?? "")
      : fraction.querySelector(":scope > rect, :scope > mjx-frac:not([atop])");
  return hasBar ? "/" : "; ";
}

function scripts(base = "", below = "", above = "") {
  const raised = /^[′″‴]*$/.test(above) ? above : `^${group(above)}`;
  return base + (below && `_${group(below)}`) + raised + GAP;
}

function accented(base = "", above = "") {
  const accent = ACCENTS.find(([, forms]) => above && forms.includes(above[0]));
  return accent ? group(base) + accent[0] : scripts(base, "", above);
}

/** @param {string} hex */
function characterOf(hex) {
  const code = parseInt(hex, 16);
  const character = code <= 0x10ffff ? String.fromCodePoint(code) : "";
  if (character < "⎛" || character > "⎭") return character;
  return BRACKET_TOPS.includes(character) ? BRACKET_TOPS[BRACKET_TOPS.indexOf(character) + 1] : "";
}

/**
 * MathJax 4 leaves no MathML in the page, but names what it draws after MathML's elements.
 *
 * @param {Element} element
 */
function nameOf(element) {
  return element.getAttribute("data-mml-node") ?? element.localName.replace(/^mjx-/, "");
}

/**
 * In MathML's order, where MathJax has them in the order that it draws them.
 *
 * @param {Element} element
 */
function operandsOf(element) {
  if (element instanceof MathMLElement) return [...element.children];
  const name = nameOf(element);
  const parts = drawnParts(element);
  if (name === "msqrt" || name === "mroot") {
    // The radical sign is drawn as an operator: last in MathJax 3's SVG, otherwise before the base.
    const isSign = (/** @type {Element} */ part) =>
      part.parentElement?.localName === "mjx-surd" ||
      (part.parentElement === element && nameOf(part) === "mo");
    const operands = parts.filter((part) => !isSign(part));
    const signIsLast = parts.findIndex(isSign) === operands.length;
    return name === "mroot" && !signIsLast ? operands.reverse() : operands;
  }
  if (!/^m(subsup|over|underover)$/.test(name)) return parts;
  const base = parts.find((part) => part.parentElement?.localName === "mjx-base") ?? parts[0];
  const topFirst = parts.filter((part) => part !== base).sort((a, b) => heightOf(b) - heightOf(a));
  return [base, ...topFirst.reverse()];
}

/**
 * The nearest descendants that stand for MathML elements, through the boxes that lay them out.
 *
 * @param {Element} element
 * @returns {Element[]}
 */
function drawnParts(element) {
  return [...element.children].flatMap((child) => {
    const isLayout = child.matches("mjx-munderover > mjx-box > mjx-munder");
    return !isLayout && /^(m[a-z]+|texatom)$/i.test(nameOf(child)) ? [child] : drawnParts(child);
  });
}

/**
 * How far an SVG part is raised. MathJax's HTML is already in order from the top.
 *
 * @param {Element} part
 */
function heightOf(part) {
  return Number(/translate\([^,]*,([^)]*)/.exec(part.getAttribute("transform") ?? "")?.[1] ?? 0);
}
