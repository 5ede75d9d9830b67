/**
 * A live page's paragraphs.
 *
 * `server/tagtrace/content/paragraphs.py` applies the same rules to a fetched page, and the pages
 * in `tests/pages` hold the two together. This side also leaves out text that is not rendered.
 */

import { FORMULA, formulaText } from "./maths.js";

/** @param {string} list */
const names = (list) => new Set(list.split(/\s+/));

const BLOCKS = names(`address article aside blockquote body caption center dd details div dl dt
  fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav
  ol p pre section summary table tbody td tfoot th thead tr ul`);
const NOT_TEXT = names(`audio button canvas datalist dialog iframe input meter noembed noframes
  noscript object option output progress rp rt script select style svg template textarea title
  video`);
/**
 * Code editors draw what is typed as ordinary elements, beside a hidden field. Exported notebooks
 * borrow CodeMirror's class for an element that holds only Pygments' markup.
 */
const EDITABLE = `[contenteditable]:not([contenteditable=false i]), [role=textbox],
  [role=searchbox], [role=combobox], .ace_editor, .monaco-editor,
  .CodeMirror:not(:has(> .highlight:only-child > pre:only-child))`;
const LINE_NUMBERS = ".linenos, .lineno, .lnt";
/** Some sites hide the whole page from screen readers while a dialog is open. */
const VEILED = "[aria-hidden=true]:not(html, body, main, :has(main, h1))";
const LEFT_OUT = `[hidden], ${VEILED}, ${EDITABLE}, ${LINE_NUMBERS}`;
/** The text of a link to a heading's own address, which most sites show only under the pointer. */
export const PERMALINK_SIGNS = names("¶ § # 🔗 \uf0c1");
const LINE_DISPLAYS = names("block flex flow-root grid list-item table table-row");
/** The server takes these for white space too. */
export const CONTROL_SPACES = "\x1c-\x1f\x85";
const CONTROL_SPACE = new RegExp(`[${CONTROL_SPACES}]`, "g");
const LETTER = new RegExp(`[^\\s${CONTROL_SPACES}]`);
const VISIBLY = { visibilityProperty: true };

/** @typedef {"text" | "heading" | "item" | "code" | "quote"} Kind */

/** @type {Map<string, Kind>} */
const KINDS = new Map([
  ["blockquote", "quote"],
  ["li", "item"],
  ["pre", "code"],
]);
for (const name of names("h1 h2 h3 h4 h5 h6")) KINDS.set(name, "heading");

/** What a node inherits from the elements around it. */
const OUTERMOST = { link: false, kind: /** @type {Kind} */ ("text") };
/** @typedef {typeof OUTERMOST} Place */

/**
 * @typedef {object} Paragraph
 * @property {string} text
 * @property {Kind} kind
 * @property {string} linked The part of its source that is in links.
 * @property {(Text | Element)[]} nodes Those that hold more than white space. An element is a
 *   whole formula.
 * @property {string[]} sources What each node said when it was read.
 */

/**
 * Every paragraph, in order.
 *
 * @param {Document | Element} root
 * @returns {Paragraph[]}
 */
export function readParagraphs(root) {
  const runs = new Reader(root instanceof Document ? root.documentElement : root).runs;
  return runs.map(({ text, place, linked, nodes, sources }) => {
    return { text, kind: place.kind, linked, nodes, sources };
  });
}

/** The text between two block boundaries. */
class Run {
  place = OUTERMOST;
  source = "";
  linked = "";
  text = "";
  /** @type {(Text | Element)[]} */
  nodes = [];
  /** @type {string[]} */
  sources = [];
  /** Line breaks since the last letter. */
  breaks = 0;
  #atLineStart = true;
  #breakIsDue = false;

  /** @param {string} text */
  append(text) {
    // Some highlighters put a line break after the element of each line, and some do not.
    if (this.#breakIsDue && text[0] !== "\n") this.source += "\n";
    this.#atLineStart = text ? text.endsWith("\n") : this.#atLineStart || this.#breakIsDue;
    this.#breakIsDue = false;
    this.source += text;
  }

  /** Returns what `endLine` needs. */
  startLine() {
    this.#breakIsDue ||= !this.#atLineStart;
    this.append("");
    return this.source.length;
  }

  /** @param {number} start */
  endLine(start) {
    this.#breakIsDue ||= !this.#atLineStart || start === this.source.length;
  }

  tidied() {
    const source = this.source.replace(CONTROL_SPACE, " ");
    // Most white space is one plain space already, and matching each of those is slow.
    if (this.place.kind !== "code") return source.replace(/\s{2,}|[^\S ]/g, " ").trim();
    const lines = source.split(/\r\n?|\n/).map((line) => line.trimEnd());
    return lines.join("\n").replace(/^\n+/, "").trimEnd();
  }
}

/** One walk through a page. Calls into the DOM are most of its cost, so it makes few. */
class Reader {
  /** @type {Run[]} */
  runs = [];
  #run = new Run();

  /** @param {Element} root */
  constructor(root) {
    /** @param {string} selector */
    const all = (selector) => new Set(root.querySelectorAll(selector));
    this.leftOut = all(LEFT_OUT);
    this.formulas = all(FORMULA);
    if (document.designMode !== "on" && !root.closest(LEFT_OUT)) this.#read(root, OUTERMOST, null);
    this.#endRun();
  }

  /**
   * @param {Element} element
   * @param {Place} outer
   * @param {CSSStyleDeclaration | null} parentStyle
   */
  #read(element, outer, parentStyle) {
    const name = element.localName;
    if ((NOT_TEXT.has(name) && !isHeadingButton(element)) || this.leftOut.has(element)) return;
    const style = getComputedStyle(element);
    const isVisible = element.checkVisibility(VISIBLY);
    const hasBox = isVisible || element.checkVisibility();
    // An element with `display: contents` has no box of its own, but its children do.
    if ((!hasBox && style.display !== "contents") || style.contentVisibility === "hidden") return;
    const inCode = outer.kind === "code";
    if (name === "a" && !inCode && !outer.link && isPermalink(element)) return;
    if (name === "br") return this.#breakLine(inCode);
    if (this.formulas.has(element)) return this.#readFormula(element, outer);
    if (inCode && isGutter(element, style, parentStyle)) return;

    const place = name === "a" || KINDS.has(name) ? placeInside(element, outer) : outer;
    const isBlock = !inCode && BLOCKS.has(name);
    const lineStart = inCode && isLine(style, parentStyle) ? this.#run.startLine() : -1;
    if (isBlock) this.#endRun();
    const isFolded = name === "details" && !element.hasAttribute("open");
    const showsText = isVisible || (!hasBox && style.visibility === "visible");
    // Whether these show their text depends on more than their own style.
    const mayHideText = !hasBox || name.includes("-") || element.shadowRoot;
    for (let child = element.firstChild; child; child = child.nextSibling) {
      if (isFolded && child.nodeName !== "SUMMARY") continue;
      if (child instanceof Element) this.#read(child, place, style);
      else if (showsText && child instanceof Text) {
        this.#add(child, mayHideText && !isLaidOut(child) ? " " : child.data, place);
      }
    }
    if (isBlock) this.#endRun();
    if (lineStart >= 0) this.#run.endLine(lineStart);
  }

  /**
   * @param {Element} formula
   * @param {Place} place
   */
  #readFormula(formula, place) {
    /** @param {Element} part */
    const isShown = (part) => {
      // A drawn formula is an SVG or `aria-hidden`, and is text all the same.
      if (NOT_TEXT.has(part.localName) && part.localName !== "svg") return false;
      if (this.leftOut.has(part) && part.matches(`[hidden], ${EDITABLE}`)) return false;
      const { display, visibility } = getComputedStyle(part);
      return display !== "none" && visibility === "visible";
    };
    this.#add(formula, formulaText(formula, isShown), place);
  }

  /**
   * @param {Text | Element} node
   * @param {string} source
   * @param {Place} place
   */
  #add(node, source, place) {
    const run = this.#run;
    run.append(source);
    if (!LETTER.test(source)) return;
    if (!run.nodes.length) run.place = place;
    if (place.link) run.linked += source;
    run.nodes.push(node);
    run.sources.push(source);
    run.breaks = 0;
  }

  /** @param {boolean} inCode */
  #breakLine(inCode) {
    this.#run.append("\n");
    // Old pages separate their paragraphs with two line breaks.
    if (++this.#run.breaks > 1 && !inCode) this.#endRun();
  }

  #endRun() {
    const run = this.#run;
    if (!run.source) return;
    this.#run = new Run();
    if (!run.nodes.length) return;
    run.text = run.tidied();
    this.runs.push(run);
  }
}

/**
 * Whether part of a code block is kept out of selections, as a line number is. Some style sheets
 * do that to Pygments' prompts too, which the server cannot know.
 *
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {CSSStyleDeclaration | null} parent
 */
function isGutter(element, style, parent) {
  return style.userSelect === "none" && parent?.userSelect !== "none" && !element.matches(".gp");
}

/**
 * Whether an element of a code block starts a line. A flex row's items are blocks in name only.
 *
 * @param {CSSStyleDeclaration} style
 * @param {CSSStyleDeclaration | null} parent
 */
function isLine(style, parent) {
  return (
    LINE_DISPLAYS.has(style.display) &&
    !(parent?.display.endsWith("flex") && parent.flexDirection === "row")
  );
}

/**
 * Whether a button is the whole of a heading, as in an accordion.
 *
 * @param {Element} element
 */
function isHeadingButton(element) {
  return (
    element.matches(":is(h1, h2, h3, h4, h5, h6) > button:only-child") &&
    element.parentElement?.textContent.trim() === element.textContent.trim()
  );
}

/** @param {Text} text */
function isLaidOut(text) {
  const range = new Range();
  range.selectNodeContents(text);
  return range.getClientRects().length > 0;
}

/**
 * @param {Element} element
 * @param {Place} outer
 * @returns {Place}
 */
function placeInside(element, outer) {
  const name = element.localName;
  return {
    link: outer.link || (name === "a" && element.hasAttribute("href")),
    kind: outer.kind === "code" ? "code" : (KINDS.get(name) ?? outer.kind),
  };
}

/** @param {Element} link */
function isPermalink(link) {
  return link.getAttribute("href")?.[0] === "#" && PERMALINK_SIGNS.has(link.textContent.trim());
}
