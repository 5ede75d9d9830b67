/**
 * Which of a page's paragraphs are its main text.
 *
 * `server/tagtrace/content/main_text.py` applies the same rule to a fetched page, and
 * `docs/main-text.md` states it. Losing real text is worse than keeping furniture, so a doubt is
 * settled by keeping.
 */

import { heldBy, outermost, outline, Tally } from "./outline.js";
import { CONTROL_SPACES } from "./paragraphs.js";

/** @import { Box } from "./outline.js" */
/** @import { Paragraph } from "./paragraphs.js" */

/** @param {string} list */
const names = (list) => new Set(list.split(/\s+/));

const FURNITURE_ROLES = names(`alertdialog banner complementary contentinfo dialog menu menubar
  navigation search toolbar`);
const COMMENT_NAME = /\b(?:comments?|commentlist|disqus)\b/g;
const FURNITURE_NAME = new RegExp(
  "advert|breadcrumb|carousel|(?<!quote )footer|gallery|newsletter|slideshow|\\b(?:ads?|bio" +
    "|byline|consent|credits?|cta|most read|pager|pagination|popular|promos?|recirc|recommended" +
    "|related|share|sharing|signup|sponsored|subscribe|trending|screen reader|sr only" +
    "|visually ?hidden)\\b",
  "g",
);
/** Also given to real text, such as the sidebars of a book. */
const DOUBTFUL_NAME = new RegExp(
  "nav\\b|\\b(?:author|banner|cookies?|copyright|date|masthead|menu|meta|modal|navbar|navheader" +
    "|navigation|popup|rail|sidebar|social|tags|teasers?|toc|toctree|toolbar|widget)\\b",
  "g",
);
const CAPTION_NAME = /caption/g;
const NOTE_NAME = /footnote|endnote/;
/** On any other element, an id is an anchor that is named for its subject. */
const CONTAINERS = names("aside div form ol section ul");
/** These are named for the data in them. */
const CELLS = names("dd dt td th");
/** What a text is made of, as opposed to what a page is laid out with. */
const TEXT_BLOCKS = names("blockquote dl h2 h3 h4 h5 h6 ol p pre table ul");
const SENTENCE_ENDS = ".?!。？！؟।";
const UNCOUNTED = new RegExp(`[\\s${CONTROL_SPACES}\\udc00-\\udfff]+`, "g");

const MAX_LINK_SHARE = 0.7;
const MIN_INDEX_SHARE = 0.4;
const MIN_LANDMARK_SHARE = 0.25;
const MIN_CORE_SHARE = 0.6;
const MIN_KINDRED_SHARE = 0.1;
// The letters in a typical one of each.
const LABEL = 25;
const SENTENCE = 80;
const PARAGRAPH = 150;
const ARTICLE = 400;
const SECTION = 1000;

/**
 * Drop the furniture, narrow to the element that holds most of the rest, and drop links.
 *
 * @template {Paragraph} One
 * @param {One[]} paragraphs All of a page's, read since it last changed.
 */
export function mainText(paragraphs) {
  if (!paragraphs.length) return [];
  const page = new Page(paragraphs);
  page.dropLandmarks();
  page.dropComments();
  page.dropFurniture();
  page.narrow();
  page.dropLinks();
  return paragraphs.filter((_, index) => page.kept.has(index));
}

/** What is known of a page's paragraphs, as sets of their indexes. */
class Page {
  /** @type {Set<number>} Kept if the main text surrounds them, but no sign of where it is. */
  doubtful = new Set();

  /** @param {Paragraph[]} paragraphs */
  constructor(paragraphs) {
    this.paragraphs = paragraphs;
    this.boxes = outline(paragraphs);
    this.letters = paragraphs.map(({ text }) => countLetters(text));
    const linked = paragraphs.map(({ linked }) => countLetters(linked));
    this.ownLetters = this.letters.map((letters, index) => letters - linked[index]);
    this.kept = new Set(paragraphs.keys());
    this.headings = this.where((index) => paragraphs[index].kind === "heading");
    this.code = this.where((index) => paragraphs[index].kind === "code");
    this.links = this.where((index) => {
      const { text } = paragraphs[index];
      // Brackets would be a third of "[edit]".
      const brackets = text[0] === "[" && text.endsWith("]") ? 2 : 0;
      return linked[index] > MAX_LINK_SHARE * (this.letters[index] - brackets);
    });
    this.sentences = this.code.union(this.where((index) => this.isSentence(index)));
    this.titles = this.within("h1");
    this.landmarks = this.boxes.filter(isLandmark);
    this.content = this.within("article", "section").union(heldBy(this.landmarks));
    // What holds a title or a landmark is named for something beside it: "has-sidebar".
    const anchors = this.count(new Set([...this.titles, ...this.landmarks.map((b) => b.start)]));
    this.names = new Map(
      this.boxes.map((box) => [
        box,
        anchors.of(box) ? "" : wordsOf(namesOf(box, this.headings.has(box.start))),
      ]),
    );
    this.notes = heldBy(
      this.boxes.filter((box) => NOTE_NAME.test(`${this.words(box)} ${attribute(box, "role")}`)),
    );
    const headings = this.count(this.headings);
    /** A table with a heading in it lays out a page, and holds no data. */
    this.layouts = new Set(this.boxes.filter((box) => box.name === "table" && headings.of(box)));
    const tables = this.boxes.filter(({ name }) => name === "dt" || name === "table");
    this.data = this.code.union(heldBy(tables.filter((box) => !this.layouts.has(box))));
    this.weights = paragraphs.map((_, index) => this.weight(index));
  }

  /** @param {(index: number) => boolean} passes */
  where(passes) {
    return new Set([...this.paragraphs.keys()].filter(passes));
  }

  /** @param {string[]} names */
  within(...names) {
    return heldBy(this.boxes.filter(({ name }) => names.includes(name)));
  }

  /** @param {Set<number>} indexes */
  count(indexes) {
    return new Tally(this.paragraphs.map((_, index) => Number(indexes.has(index))));
  }

  /** @param {Set<number>} indexes */
  weigh(indexes) {
    return new Tally(this.weights.map((weight, index) => (indexes.has(index) ? weight : 0)));
  }

  /** @param {number} index */
  isSentence(index) {
    const isEnded = SENTENCE_ENDS.includes(this.paragraphs[index].text.slice(-1));
    return this.ownLetters[index] >= (isEnded ? LABEL : SENTENCE);
  }

  /**
   * How much prose a paragraph is. A label is little, unless it is in a table or is code.
   *
   * @param {number} index
   */
  weight(index) {
    if (this.links.has(index)) return 0;
    const letters = this.ownLetters[index];
    return this.data.has(index) ? letters : Math.max(Math.floor(letters / 5), letters - LABEL, 1);
  }

  /**
   * The boxes whose class or id matches, in a word that is not in their own heading.
   *
   * @param {RegExp} pattern
   */
  named(pattern) {
    const distinct = [...new Set(this.names.values())];
    const found = new Map(distinct.map((words) => [words, words.match(pattern)]));
    return this.boxes.filter((box) =>
      found.get(this.words(box))?.some((word) => !this.heading(box).includes(word)),
    );
  }

  /** @param {Box} box */
  words(box) {
    return this.names.get(box) ?? "";
  }

  /**
   * The start of it, since a heading that is never closed may be as long as the page.
   *
   * @param {Box} box
   */
  heading({ start }) {
    if (!this.headings.has(start)) return "";
    return this.paragraphs[start].text.slice(0, PARAGRAPH).toLowerCase();
  }

  /** @param {Box[]} boxes */
  drop(boxes) {
    for (const index of heldBy(boxes)) this.kept.delete(index);
  }

  dropLandmarks() {
    // One that is never closed takes in the rest of the page.
    const unclosed = new Set();
    for (let box = this.landmarks[0]?.parent; box; box = box.parent) unclosed.add(box);
    const [weights, titles] = [
      this.weigh(this.kept),
      this.count(this.titles.difference(this.links)),
    ];
    const [notes, quoted] = [this.count(this.notes), this.within("blockquote", "figure")];
    /** @param {Box} box */
    const isFurniture = (box) => {
      const isMajor = 2 * weights.of(box) > weights.of(this.boxes[0]);
      if (unclosed.has(box) || (isMajor && titles.of(box))) return false;
      if (box.name === "nav" || FURNITURE_ROLES.has(attribute(box, "role"))) return true;
      if (box.name === "header") return !(this.content.has(box.start) || isMajor || titles.of(box));
      return box.name === "footer" && !(quoted.has(box.start) || notes.of(box));
    };
    this.drop(this.boxes.filter(isFurniture));
  }

  /** Comments follow an article. Where none comes before them, they are the page's text. */
  dropComments() {
    const named = outermost(
      this.named(COMMENT_NAME).filter(
        ({ name, start }) => name !== "p" && name !== "span" && !this.code.has(start),
      ),
    );
    // A reference manual has a "comment" under the heading of each member.
    const subheadings = this.headings.difference(this.titles).difference(heldBy(named));
    const namesakes = Map.groupBy(named, (box) => this.words(box)).values();
    const members = new Set(
      [...namesakes]
        .filter((group) => subheadings.intersection(new Set(group.map(opening))).size > 1)
        .flat(),
    );
    const boxes = named.filter((box) => !members.has(box));
    const weights = this.weigh(this.kept.difference(heldBy(boxes)));
    const title = [...this.titles].find((index) => this.kept.has(index)) ?? 0;
    this.drop(boxes.filter(({ start }) => weights.between(title, start) >= ARTICLE));
  }

  /** Go by names, which mislead: the more that a box holds, the less its name counts. */
  dropFurniture() {
    const weights = this.weigh(this.kept);
    const [code, sentences] = [this.count(this.code), this.count(this.sentences)];
    const minor = this.boxes.filter((box) => 2 * weights.of(box) < weights.of(this.boxes[0]));
    const furniture = new Set(this.named(FURNITURE_NAME));
    // Slides are each a small part of the page, and together most of it.
    const uses = minor
      .filter((box) => furniture.has(box))
      .flatMap((box) =>
        [...new Set(this.words(box).match(FURNITURE_NAME))].map((word) => ({ word, box })),
      );
    for (const namesakes of Map.groupBy(uses, ({ word }) => word).values()) {
      const boxes = namesakes.map(({ box }) => box);
      if (2 * sum(outermost(boxes).map((box) => weights.of(box))) > weights.of(this.boxes[0])) {
        for (const box of boxes) furniture.delete(box);
      }
    }
    const asides = minor.filter(({ name, start }) => name === "aside" && !this.content.has(start));
    const doubtful = new Set([...this.named(DOUBTFUL_NAME), ...asides]);
    this.doubtful = heldBy(minor.filter((box) => furniture.has(box) || doubtful.has(box)));
    this.drop(
      minor.filter(
        (box) =>
          (furniture.has(box) && weights.of(box) < SECTION && !code.of(box)) ||
          (doubtful.has(box) && weights.of(box) < PARAGRAPH && !sentences.of(box)),
      ),
    );
  }

  /** Go down from the page's landmark for as long as one box holds the text. */
  core() {
    const weights = this.weigh(this.kept.difference(this.doubtful));
    /** @param {Box[]} boxes */
    const heaviest = (boxes) => boxes.reduce((a, b) => (weights.of(b) > weights.of(a) ? b : a));
    let core = this.boxes[0];
    const landmark = this.landmarks.length ? heaviest(this.landmarks) : core;
    if (weights.of(landmark) > MIN_LANDMARK_SHARE * weights.of(core)) core = landmark;
    // A page with several is a thread.
    const bodies = this.boxes.filter((box) => attribute(box, "itemprop").includes("articleBody"));
    if (bodies.length === 1 && weights.of(bodies[0]) > MIN_LANDMARK_SHARE * weights.of(core)) {
      core = bodies[0];
    }
    while (core.children.length) {
      const child = heaviest(core.children);
      if (!this.holdsTheText(child, core, weights)) break;
      core = child;
    }
    return core;
  }

  /**
   * Whether a box has most of its parent's prose, and the rest is not more of the same.
   *
   * @param {Box} box
   * @param {Box} parent
   * @param {Tally} weights
   */
  holdsTheText(box, parent, weights) {
    const isText = !box.children.length || (TEXT_BLOCKS.has(box.name) && !this.layouts.has(box));
    const isSubsection =
      parent.start < box.start &&
      this.headings.has(parent.start) &&
      this.headings.has(box.start) &&
      !this.titles.has(box.start);
    if (isText || isSubsection || weights.of(box) <= MIN_CORE_SHARE * weights.of(parent)) {
      return false;
    }
    // What holds a title beside its body is the whole work, with its summary and exercises.
    const titles = parent.children.filter((other) => other !== box && this.isTitle(other));
    const hasMore = weights.of(parent) > sum([box, ...titles].map((one) => weights.of(one)));
    if (titles.length && hasMore && this.content.has(parent.start) && box.name !== "article")
      return false;
    const unlike = parent.children.filter(
      (other) =>
        other !== box &&
        !TEXT_BLOCKS.has(other.name) &&
        !areAlike(other, box) &&
        weights.of(other) <= SECTION &&
        !(other.start > box.start && this.headings.has(other.start)),
    );
    const kindred = weights.of(parent) - sum([box, ...unlike].map((one) => weights.of(one)));
    return kindred < Math.min(MIN_KINDRED_SHARE * weights.of(parent), PARAGRAPH);
  }

  /**
   * Whether a box is the page's title, alone or in a header.
   *
   * @param {Box} box
   */
  isTitle({ name, start, end }) {
    const isWhole = end === start + 1 || name === "header";
    return isWhole && this.titles.has(start) && this.kept.has(start);
  }

  /** Keep the core, its twins, its title, the prose between the two, and footnotes. */
  narrow() {
    const core = this.core();
    const classes = attribute(core, "class");
    const twins = this.boxes.filter(
      (box) => classes && box.name === core.name && attribute(box, "class") === classes,
    );
    const wanted = heldBy([core]).union(this.notes).union(heldBy(twins).difference(this.doubtful));
    const above = [...this.headings].filter((index) => index <= core.start && this.kept.has(index));
    if (above.length && !this.count(this.titles).of(core) && !isLandmark(core)) {
      const nearest = above[above.length - 1];
      const title = above.findLast((index) => this.titles.has(index)) ?? nearest;
      const captions = this.within("figure").union(heldBy(this.named(CAPTION_NAME)));
      const prose = this.sentences.union(this.within("blockquote", "li", "p"));
      const lead = prose.difference(this.headings.union(this.doubtful).union(captions));
      wanted.add(title);
      for (const index of lead) if (title <= index && index < core.start) wanted.add(index);
      // A title outside the content may be the site's, above the text's own heading.
      if (!this.content.has(title) && this.content.has(nearest)) wanted.add(nearest);
    }
    this.kept = this.kept.intersection(wanted);
  }

  /** Drop what is only a link, unless it is data, heads some text, or is the page's point. */
  dropLinks() {
    const links = [...this.links].filter((index) => this.kept.has(index));
    /** @param {number[]} indexes */
    const letters = (indexes) => sum(indexes.map((index) => this.letters[index]));
    if (letters(links) > MIN_INDEX_SHARE * letters([...this.kept])) return;
    const items = this.within("li");
    const worded = items.intersection(this.where((index) => this.ownLetters[index] > 1));
    const spared = this.data.union(this.titles).union(worded);
    const headings = this.headings.difference(items);
    for (const index of links.reverse()) {
      if (spared.has(index)) continue;
      if (!headings.has(index) || !this.kept.has(index + 1)) this.kept.delete(index);
    }
  }
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/** @param {string} text Counted by code points, as on the server. */
function countLetters(text) {
  return text.replace(UNCOUNTED, "").length;
}

/**
 * @param {Box} box
 * @param {string} name
 */
function attribute({ element }, name) {
  return element.getAttribute(name) ?? "";
}

/** @param {Box} box */
function isLandmark(box) {
  return box.name === "main" || attribute(box, "role") === "main";
}

/**
 * @param {Box} one
 * @param {Box} other
 */
function areAlike(one, other) {
  const [first, second] = [one, other].map(({ element }) => element.classList.item(0));
  return one.name === other.name && first === second && (first !== null || one.name !== "div");
}

/**
 * The first paragraph of the innermost box that starts before this one.
 *
 * @param {Box} box
 */
function opening(box) {
  let outer = box;
  while (outer.parent && outer.start === box.start) outer = outer.parent;
  return outer.start;
}

/**
 * @param {Box} box
 * @param {boolean} isHeaded
 */
function namesOf(box, isHeaded) {
  // The id of a section with a heading is an anchor too, perhaps in another language.
  const isAnchor =
    isHeaded && (box.name === "section" || box.element.classList.item(0) === "section");
  if (CONTAINERS.has(box.name) && !isAnchor)
    return `${attribute(box, "class")} ${attribute(box, "id")}`;
  return CELLS.has(box.name) ? "" : attribute(box, "class");
}

/** @param {string} names Gives `shareBar post_tags` as `share bar post tags`. */
function wordsOf(names) {
  return names
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase()
    .replace(/[^a-z]+/g, " ");
}
