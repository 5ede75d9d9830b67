/**
 * A live page's paragraphs.
 *
 * `server/tagtrace/content/paragraphs.py` applies the same rules to a fetched page, and the pages
 * in `tests/pages` hold the two together. This side also leaves out text that is not rendered.
 */

/** @import { Capture } from "../records.js" */

/** @param {string} list */
const names = (list) => new Set(list.split(/\s+/));

const BLOCKS = names(`address article aside blockquote body caption center dd details div dl dt
  fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav
  ol p pre section summary table tbody td tfoot th thead tr ul`);
const NOT_TEXT = names(`annotation audio button canvas datalist dialog iframe input noscript
  object rp rt script select style svg template textarea title video`);
const FURNITURE_ROLES = names("banner complementary contentinfo dialog navigation search");
const HEADINGS = names("h1 h2 h3 h4 h5 h6");
const MAX_LINK_SHARE = 0.7;

/** What a node inherits from the elements around it. */
const OUTERMOST = {
  inArticle: false,
  inMain: false,
  furniture: false,
  link: false,
  heading: false,
  preformatted: false,
  invisible: false,
};
/** @typedef {typeof OUTERMOST} Place */

/**
 * The text between two block boundaries.
 *
 * @typedef {object} Run
 * @property {Place} place
 * @property {string} source
 * @property {Text[]} nodes Those that hold more than white space.
 * @property {number} letters
 * @property {number} linkedLetters
 */

/** @typedef {{text: string, nodes: Text[], main: boolean}} Paragraph */

/**
 * Every paragraph, in order. Those of the main text have `main` set.
 *
 * @param {Document} document
 * @returns {Paragraph[]}
 */
export function readParagraphs(document) {
  const runs = [...runsOf(document.documentElement)].filter((run) => run.letters);
  const main = new Set(mainText(runs));
  return runs.map((run) => ({ text: textOf(run), nodes: run.nodes, main: main.has(run) }));
}

/**
 * @param {Document} document
 * @returns {Capture}
 */
export function capturePage(document) {
  return {
    url: document.URL,
    title: document.title,
    language: document.documentElement.lang,
    paragraphs: readParagraphs(document).flatMap(({ text, main }) => (main ? [text] : [])),
  };
}

/**
 * How many characters are not white space.
 *
 * @param {string} text
 */
export function countLetters(text) {
  return text.replace(/\s+/g, "").length;
}

/**
 * @param {Element} root
 * @returns {Generator<Run>}
 */
function* runsOf(root) {
  let run = emptyRun(OUTERMOST);
  let afterLineBreak = false;
  /** @type {[Node | null, Place][]} Null ends a block. */
  const stack = [[root, OUTERMOST]];
  for (let top = stack.pop(); top; top = stack.pop()) {
    const [node, place] = top;
    let boundary = node === null;
    if (node instanceof HTMLBRElement) {
      // Old pages separate their paragraphs with two line breaks.
      boundary = afterLineBreak && !place.preformatted;
      afterLineBreak = true;
      run.source += "\n";
    } else if (node instanceof Element && isText(node)) {
      boundary = BLOCKS.has(node.localName) && !place.preformatted;
      if (boundary) stack.push([null, place]);
      const inner = placeInside(node, place);
      for (const child of [...node.childNodes].reverse()) stack.push([child, inner]);
    } else if (node instanceof Text && !place.invisible) {
      run.source += node.data;
      const letters = countLetters(node.data);
      if (letters) {
        if (!run.letters) run.place = place;
        run.nodes.push(node);
        run.letters += letters;
        run.linkedLetters += place.link ? letters : 0;
        afterLineBreak = false;
      }
    }
    if (boundary) {
      yield run;
      run = emptyRun(place);
    }
  }
  yield run;
}

/**
 * @param {Place} place
 * @returns {Run}
 */
function emptyRun(place) {
  return { place, source: "", nodes: [], letters: 0, linkedLetters: 0 };
}

/** @param {Element} element */
function isText(element) {
  return !(
    NOT_TEXT.has(element.localName) ||
    element.hasAttribute("hidden") ||
    element.getAttribute("aria-hidden") === "true" ||
    (element.getAttribute("contenteditable") ?? "false").toLowerCase() !== "false" ||
    (element instanceof HTMLElement && element.isContentEditable) ||
    // An element with `display: contents` has no box of its own, but its children do.
    !(element.checkVisibility() || getComputedStyle(element).display === "contents")
  );
}

/**
 * @param {Element} element
 * @param {Place} outer
 * @returns {Place}
 */
function placeInside(element, outer) {
  const name = element.localName;
  const role = element.getAttribute("role") ?? "";
  const style = getComputedStyle(element);
  return {
    inArticle: outer.inArticle || name === "article",
    inMain: outer.inMain || name === "main" || role === "main",
    furniture:
      outer.furniture ||
      ["nav", "footer"].includes(name) ||
      FURNITURE_ROLES.has(role) ||
      (["header", "aside"].includes(name) && !outer.inMain && !outer.inArticle),
    link: outer.link || (name === "a" && element.hasAttribute("href")),
    heading: outer.heading || HEADINGS.has(name),
    preformatted: outer.preformatted || name === "pre",
    invisible:
      style.visibility !== "visible" ||
      style.contentVisibility === "hidden" ||
      (name === "details" && !element.hasAttribute("open")),
  };
}

/** @param {Run} run */
function textOf({ source, place }) {
  if (!place.preformatted) return source.replace(/\s+/g, " ").trim();
  const lines = source.split(/\r\n?|\n/).map((line) => line.trimEnd());
  return lines.join("\n").replace(/^\n+/, "").trimEnd();
}

/**
 * Drop the furniture and lists of links, then narrow to the page's own landmark, if any.
 *
 * @param {Run[]} runs
 */
function mainText(runs) {
  const prose = runs.filter(
    ({ place, letters, linkedLetters }) =>
      !place.furniture && (place.heading || linkedLetters <= MAX_LINK_SHARE * letters),
  );
  const inMain = prose.filter((run) => run.place.inMain);
  if (inMain.length) return inMain;
  const inArticles = prose.filter((run) => run.place.inArticle);
  /** @param {Run[]} some */
  const size = (some) => some.reduce((sum, run) => sum + run.letters, 0);
  return 2 * size(inArticles) > size(prose) ? inArticles : prose;
}
