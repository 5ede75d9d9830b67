/** The reading log of one visit to a page that is in a notebook. */

import { paragraphFinder } from "../anchoring/similarity.js";
import { measureScreen } from "./on-screen.js";
import { Timesheet } from "./timesheet.js";

/** @import { Host } from "./host.js" */
/** @import { PageText, PlacedParagraph } from "./page-text.js" */

const TICK_MS = 1000;
const TICKS_PER_REPORT = 3;
const ACTIVITY = ["focus", "keydown", "pointerdown", "pointermove", "scroll", "wheel"];

export class ReadingLog {
  // `crypto.randomUUID` is missing on http pages.
  #id = "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () =>
    (crypto.getRandomValues(new Uint8Array(1))[0] % 16).toString(16),
  );
  #startedAt = new Date().toISOString();
  #timesheet = new Timesheet(Date.now());
  #listening = new AbortController();
  #ticks = 0;
  #depth = 0;
  #reportedDepth = 0;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #timer;
  /** @type {PlacedParagraph[]} */
  #paragraphs = [];
  /** @type {(liveText: string) => string | undefined} */
  #savedTextOf = () => undefined;

  /**
   * @param {Host} host
   * @param {string} url
   */
  constructor(host, url) {
    this.host = host;
    this.url = url;
    const options = { capture: true, passive: true, signal: this.#listening.signal };
    for (const type of ACTIVITY) {
      addEventListener(type, (event) => event.isTrusted && this.#wake(), options);
    }
    addEventListener(
      "visibilitychange",
      () => (document.hidden ? this.#rest() : this.#wake()),
      options,
    );
    this.#wake();
  }

  /**
   * @param {PageText} page
   * @param {string[]} savedText
   */
  follow(page, savedText) {
    const find = paragraphFinder(savedText);
    /** @type {Map<string, number>} */
    const matches = new Map();
    this.#paragraphs = page.paragraphs.filter(({ main }) => main);
    this.#savedTextOf = (text) => {
      const index = matches.get(text) ?? find(text);
      matches.set(text, index);
      return savedText[index];
    };
  }

  end() {
    this.#listening.abort();
    this.#rest();
  }

  #wake() {
    if (document.hidden) return;
    this.#timesheet.noteActivity(Date.now());
    if (this.#timer !== undefined) return;
    this.#timesheet.tick(Date.now(), []);
    this.#timer = setInterval(() => this.#tick(), TICK_MS);
  }

  #rest() {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#report();
  }

  async #tick() {
    if (this.#timesheet.isIdle(Date.now())) return this.#rest();
    // The document loses focus to the side panel, while the reader is still looking at it.
    const focused = document.hasFocus() || (await this.host.hasFocus());
    const { visible, depth } = measureScreen(focused ? this.#paragraphs : []);
    this.#depth = Math.max(this.#depth, depth);
    this.#timesheet.tick(
      Date.now(),
      visible.map(({ text, words }) => ({ savedText: this.#savedTextOf(text), words })),
    );
    if (++this.#ticks % TICKS_PER_REPORT === 0) this.#report();
  }

  #report() {
    const paragraphs = this.#timesheet.takeChanges();
    if (!paragraphs.length && this.#depth === this.#reportedDepth) return;
    this.#reportedDepth = this.#depth;
    this.host.logReading(this.url, {
      id: this.#id,
      started_at: this.#startedAt,
      scroll_depth: this.#depth,
      paragraphs,
    });
  }
}
