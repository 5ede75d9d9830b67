/** The reading log of one visit to a page. Its timer runs only while someone may be reading. */

import { comparable, paragraphFinder } from "../anchoring/similarity.js";
import { newId } from "../ids.js";
import { mainText } from "./main-text.js";
import { OnScreen } from "./on-screen.js";
import { PERMALINK_SIGNS } from "./paragraphs.js";
import { Timesheet } from "./timesheet.js";

/** @import { Host } from "./host.js" */
/** @import { PageText } from "./page-text.js" */

const TICK_MS = 1000;
const TICKS_PER_REPORT = 3;
/** A pointer that crosses a window without focus makes it ask the host again only this often. */
const FOCUS_RECHECK_MS = 10_000;
/** Only a person causes these. A page can scroll itself, and those events are trusted too. */
const ACTIVITY = ["keydown", "pointerdown", "pointermove", "touchmove", "wheel"];
const SIGN = [...PERMALINK_SIGNS].join("|");
const SIGNS_AND_PROMPTS = new RegExp(`^(?:${SIGN}|>>>|\\.{3}|\\$)|(?:${SIGN})$`, "gm");

export class ReadingLog {
  #id = newId();
  #startedAt = new Date().toISOString();
  #timesheet = new Timesheet(Date.now());
  #listening = new AbortController();
  #screen = new OnScreen(this.#listening.signal);
  #saved = savedTextMatcher([]);
  #withLiveText = false;
  /** Whether the time since the last count is known to have been spent here. */
  #focused = false;
  #foundUnfocusedAt = 0;
  #ticks = 0;
  #depth = 0;
  /** @type {number | null} Null until the first report. */
  #reportedDepth = null;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #timer;

  /**
   * @param {Pick<Host, "logReading" | "hasFocus">} host
   * @param {string} url
   */
  constructor(host, url) {
    this.host = host;
    this.url = url;
    const { signal } = this.#listening;
    const options = { capture: true, passive: true, signal };
    for (const type of ACTIVITY) {
      addEventListener(type, (event) => event.isTrusted && this.#wake(), options);
    }
    addEventListener(
      "visibilitychange",
      () => (document.hidden ? this.#rest() : this.#wake()),
      options,
    );
    // Without capture these are the window's own, not those of an element that a script focuses.
    addEventListener("focus", (event) => event.isTrusted && this.#onFocus(true), { signal });
    addEventListener("blur", (event) => event.isTrusted && this.#onFocus(false), { signal });
    this.#wake();
  }

  /**
   * Say what is on the page. Call it again when any of this changes.
   *
   * @param {PageText} page
   * @param {string[]} savedText
   * @param {boolean} [withLiveText] Report a paragraph that matches no saved text by its own.
   */
  follow(page, savedText, withLiveText = false) {
    // The second that has begun belongs to the mode that it began in.
    if (withLiveText !== this.#withLiveText) this.#count();
    this.#withLiveText = withLiveText;
    if (savedText !== this.#saved.texts) this.#saved = savedTextMatcher(savedText);
    this.#screen.watch(this.#toBeRead(page));
  }

  /**
   * The main text, and saved paragraphs that lie outside it: they were saved by another version's
   * rule, or when the page was different. A menu that repeats a heading is not one of them.
   *
   * @param {PageText} page
   */
  #toBeRead({ paragraphs }) {
    const main = new Set(mainText(paragraphs));
    const missing = new Set(this.#saved.texts);
    for (const { text } of main) missing.delete(text);
    return paragraphs.filter((one) => main.has(one) || missing.has(one.text));
  }

  end() {
    this.#listening.abort();
    this.#rest();
  }

  /** @param {boolean} focused */
  #onFocus(focused) {
    this.#count();
    this.#focused = focused && this.#timer !== undefined;
    if (focused) this.#wake();
  }

  #wake() {
    if (document.hidden) return;
    this.#timesheet.noteActivity(Date.now());
    if (this.#timer !== undefined) return;
    if (!document.hasFocus() && Date.now() - this.#foundUnfocusedAt < FOCUS_RECHECK_MS) return;
    this.#count();
    this.#focused = document.hasFocus();
    this.#timer = setInterval(() => this.#tick(), TICK_MS);
  }

  #rest() {
    this.#count();
    this.#focused = false;
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#report();
  }

  async #tick() {
    if (this.#timesheet.isIdle(Date.now())) return this.#rest();
    const timer = this.#timer;
    // The document loses focus to the side panel, while the reader is still looking at it.
    const focused = document.hasFocus() || (await this.host.hasFocus().catch(() => false));
    if (timer !== this.#timer) return;
    this.#focused = focused || document.hasFocus();
    if (!this.#focused) {
      this.#foundUnfocusedAt = Date.now();
      return this.#rest();
    }
    this.#count();
    if (++this.#ticks % TICKS_PER_REPORT === 0) this.#report();
  }

  /** Give the time since the last count to what is on screen or, without focus, to nothing. */
  #count() {
    const now = Date.now();
    if (!this.#focused) return this.#timesheet.tick(now, []);
    const { visible, depth } = this.#screen.now();
    if (this.#timesheet.isPresent(now)) this.#depth = Math.max(this.#depth, depth);
    const shares = visible.map(({ text, words }) => ({
      text: this.#saved.match(text) ?? (this.#withLiveText ? text : undefined),
      words,
    }));
    this.#timesheet.tick(now, shares);
  }

  #report() {
    // Study mode may have ended, or a notebook gone, since these seconds were counted.
    const paragraphs = this.#timesheet
      .takeChanges()
      .filter(({ text }) => this.#withLiveText || this.#saved.texts.includes(text));
    // A page that has shown nothing of a notebook's is not reported at all.
    const isDeeper = this.#reportedDepth !== null && this.#depth > this.#reportedDepth;
    if (!paragraphs.length && !isDeeper) return;
    this.#reportedDepth = this.#depth;
    const visit = { id: this.#id, started_at: this.#startedAt, scroll_depth: this.#depth };
    this.host
      .logReading(this.url, { ...visit, paragraphs })
      .catch(() => this.#timesheet.putBack(paragraphs));
  }
}

/**
 * Finds the saved paragraph that a live one is, or was edited from.
 *
 * @param {string[]} texts
 */
function savedTextMatcher(texts) {
  const find = paragraphFinder(texts);
  /** @type {Map<string, string> | undefined} */
  let byBareText;
  /** @type {Map<string, string | undefined>} */
  const found = new Map();
  return {
    texts,
    /** @param {string} liveText */
    match(liveText) {
      if (!found.has(liveText)) {
        byBareText ??= new Map(texts.map((text) => [bare(text), text]));
        found.set(liveText, texts[find(liveText)] ?? byBareText.get(bare(liveText)));
      }
      return found.get(liveText);
    },
  };
}

/**
 * Version 0.2.0 could save a heading with its permalink's sign, and code without its prompts.
 *
 * @param {string} text
 */
function bare(text) {
  return comparable(text.replace(SIGNS_AND_PROMPTS, ""));
}
