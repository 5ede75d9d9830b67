/** Runs everything that Tagtrace does on one document. */

import { describe } from "../anchoring/text.js";
import { urlKey } from "../anchoring/url.js";
import { ChangeWatcher } from "./changes.js";
import { Click2Tag } from "./click2tag.js";
import { isClickOnText } from "./clicks.js";
import { Frame } from "./frame.js";
import { Marks } from "./marks.js";
import { PageText } from "./page-text.js";
import { capturePage } from "./paragraphs.js";
import { ReadingLog } from "./reading.js";
import { selectedRange, Toolbar } from "./toolbar.js";

/** @import { FrameKind, Host, PageView } from "./host.js" */

export class Annotator {
  #url = location.href;
  /** @type {PageView | null} */
  #view = null;
  /** @type {ReadingLog | null} */
  #reading = null;
  #marks = new Marks();
  #watcher = new ChangeWatcher(() => this.#onPageChange());
  #lookUps = 0;
  /** Replies to look-ups before this one are out of date. */
  #oldestWanted = 0;

  /**
   * @param {Host} host
   * @param {AbortSignal} signal Aborting it removes every trace from the page.
   */
  constructor(host, signal) {
    this.host = host;
    this.card = new Frame(host, "card");
    this.click2Tag = new Click2Tag(host);
    this.toolbar = new Toolbar(
      { isAvailable: () => this.#view !== null, highlight: (note) => this.#highlight(note) },
      signal,
    );
    const options = { capture: true, signal };
    addEventListener("click", (event) => this.#onClick(event), options);
    addEventListener("pointerdown", (event) => event.isTrusted && this.card.close(), options);
    addEventListener("keydown", (event) => this.#onKey(event), options);
    addEventListener("visibilitychange", () => this.#refresh(), options);
    addEventListener("pageshow", () => this.#refresh(), options);
    addEventListener("pagehide", () => this.#leave(), options);
    signal.addEventListener("abort", () => this.#leave());
    this.#refresh();
  }

  /** What the host may ask of the page. */
  commands() {
    const frames = { card: this.card, tagBar: this.click2Tag.bar };
    return {
      refresh: () => this.#refresh(),
      status: () => ({ found: this.#marks.refs(), tagging: this.click2Tag.isOn }),
      capture: () => capturePage(document),
      highlight: () => this.#highlight(false),
      forgetClicks: () => this.click2Tag.forgetClicks(),
      /** @param {{on?: boolean}} details Without `on`, the opposite of what it is now. */
      turnTagging: ({ on = !this.click2Tag.isOn }) => this.click2Tag.turn(on && !!this.#view),
      /** @param {{ref: string}} details */
      reveal: ({ ref }) => this.#marks.reveal(ref),
      /** @param {{kind: FrameKind, height: number}} details */
      resizeFrame: ({ kind, height }) => frames[kind].resize(height),
      closeCard: () => this.card.close(),
    };
  }

  async #refresh() {
    if (this.#hasNavigated()) this.#leave();
    this.#url = location.href;
    // A hidden tab catches up when it is shown.
    if (document.hidden) return;
    const lookUp = ++this.#lookUps;
    const view = await this.host.lookUp(this.#url);
    if (lookUp < this.#oldestWanted) return;
    this.#oldestWanted = lookUp;
    if (!view) return this.#clear();
    this.#view = view;
    this.#draw();
  }

  #hasNavigated() {
    return urlKey(location.href) !== urlKey(this.#url);
  }

  #onPageChange() {
    if (this.#hasNavigated()) this.#refresh();
    else if (!document.hidden) this.#draw();
  }

  #draw() {
    const { marks = [], savedText = null } = this.#view ?? {};
    if (!savedText) {
      this.#reading?.end();
      this.#reading = null;
    }
    if (!savedText && !marks.length) {
      this.#watcher.stop();
      this.#marks.clear();
      return;
    }
    const page = new PageText(document);
    this.#marks.show(marks, page);
    this.#watcher.start();
    if (savedText) {
      this.#reading ??= new ReadingLog(this.host, this.#url);
      this.#reading.follow(page, savedText);
    }
  }

  #leave() {
    this.#oldestWanted = ++this.#lookUps;
    this.#clear();
  }

  #clear() {
    this.#view = null;
    this.#draw();
    this.toolbar.hide();
    this.card.close();
    this.click2Tag.turn(false);
  }

  /** @param {boolean} withNote */
  async #highlight(withNote) {
    const range = selectedRange();
    if (!range || !this.#view) return;
    const beside = range.getBoundingClientRect();
    this.toolbar.hide();
    await this.#explainingFailure(beside, async () => {
      const page = new PageText(document);
      const span = page.spanOf(range);
      if (!span) throw new Error("Tagtrace cannot highlight text in this part of the page.");
      const bounds = page.paragraphBounds(span);
      const { ref, hasQuestion } = await this.host.highlight(location.href, {
        selector: describe(page.text, span.start, span.end, bounds),
        paragraph: page.text.slice(bounds.start, bounds.end),
        withNote,
      });
      getSelection()?.removeAllRanges();
      if (withNote || hasQuestion) await this.card.open({ refs: [ref], focus: true }, beside);
    });
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    if (!this.#view || this.toolbar.holds(event) || !isClickOnText(event)) return;
    const { clientX: x, clientY: y } = event;
    const beside = new DOMRect(x, y - 8, 0, 16);
    this.#explainingFailure(beside, async () => {
      if (this.click2Tag.isOn) return this.click2Tag.clickAt(x, y);
      const refs = this.#marks.refsAt(x, y);
      if (refs.length) await this.card.open({ refs }, beside);
    });
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (!event.isTrusted || event.key !== "Escape") return;
    if (this.card.isOpen) this.card.close();
    else this.click2Tag.turn(false);
  }

  /**
   * @param {DOMRect} beside
   * @param {() => Promise<void>} action
   */
  async #explainingFailure(beside, action) {
    try {
      await action();
    } catch (error) {
      this.toolbar.explain(/** @type {Error} */ (error).message, beside);
    }
  }
}
