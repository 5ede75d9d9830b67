/** Keeps one document's marks and reading log in step with the local copy and with the page. */

import { urlKey } from "../anchoring/url.js";
import { capturePage } from "./capture.js";
import { ChangeWatcher } from "./changes.js";
import { Controls } from "./controls.js";
import { Marks } from "./marks.js";
import { PageText } from "./page-text.js";
import { ReadingLog } from "./reading.js";

/** @import { PageView } from "../records.js" */
/** @import { Host } from "./host.js" */
/** @typedef {{url: string, view: PageView | null}} LookUp */
/** @typedef {ReturnType<Annotator["commands"]>} Commands */

/** Smaller frames are buttons and advertisements. */
const MIN_FRAME_SIZE = 320;

export class Annotator {
  #url;
  /** @type {PageView | null} */
  #view = null;
  /** @type {ReadingLog | null} */
  #reading = null;
  #marks = new Marks();
  #watcher;
  #controls;
  #lookUps = 0;
  /** Replies to look-ups before this one are out of date. */
  #oldestWanted = 0;
  /** @type {Promise<unknown>} */
  #firstLookUp;

  /**
   * @param {Host} host It calls `onInput`, and the `refresh` command when the page is shown.
   * @param {AbortSignal} signal Aborting it removes every trace from the page.
   * @param {LookUp} [lookUp] One that the host has just made.
   */
  constructor(host, signal, lookUp) {
    this.host = host;
    this.#url = host.url();
    this.#watcher = new ChangeWatcher(host.root, () => this.#onPageChange());
    const view = () => this.#firstLookUp.then(() => this.#view);
    this.#controls = new Controls(host, this.#marks, view, signal);
    document.addEventListener("readystatechange", () => this.#onParsed(), { signal });
    addEventListener("pagehide", (event) => event.isTrusted && this.#leave(), { signal });
    signal.addEventListener("abort", () => this.#leave());
    if (lookUp?.url === this.#url) this.#show(lookUp.view);
    this.#firstLookUp = this.#view ? Promise.resolve() : this.#lookUp();
  }

  /** @param {Event} event A real key or click, or a pointer going down or up. */
  onInput(event) {
    this.#controls.onInput(event);
  }

  /** What the host may ask of the page. */
  commands() {
    return {
      ...this.#controls.commands(),
      refresh: () => this.#refresh(),
      leave: () => this.#leave(),
      status: () => this.#firstLookUp.then(() => this.#status()),
      capture: () => capturePage(this.host.root),
    };
  }

  /** Gives whether Tagtrace is on here. */
  async #refresh() {
    if (this.#hasNavigated()) this.#leave();
    this.#url = this.host.url();
    if (document.hidden) this.#watcher.stop();
    else await this.#lookUp();
    return document.hidden || this.#view !== null;
  }

  async #lookUp() {
    const lookUp = ++this.#lookUps;
    const view = await this.host.ask("lookUp");
    if (lookUp < this.#oldestWanted) return;
    this.#oldestWanted = lookUp;
    this.#show(view);
  }

  #status() {
    if (!this.#view || document.contentType === "application/pdf") return null;
    const frames = [...this.host.root.querySelectorAll("iframe, frame, embed")].filter(
      (frame) => Math.min(frame.clientWidth, frame.clientHeight) >= MIN_FRAME_SIZE,
    );
    return {
      found: this.#marks.refs(),
      tagging: this.#controls.isTagging,
      textLength: document.body?.textContent.length ?? 0,
      frames: frames.map((frame) => /** @type {HTMLIFrameElement} */ (frame).src),
    };
  }

  #hasNavigated() {
    return urlKey(this.host.url()) !== urlKey(this.#url);
  }

  #onParsed() {
    if (document.readyState === "interactive") this.#show(this.#view);
  }

  #onPageChange() {
    if (this.#hasNavigated()) this.#refresh();
    else this.#draw();
  }

  /** @param {PageView | null} view */
  #show(view) {
    this.#view = view;
    // Half a page could hold the wrong one of two like passages.
    if (document.readyState !== "loading") this.#draw();
    this.#controls.follow(view);
  }

  #draw() {
    const { marks = [], savedText = null, studying = false } = this.#view ?? {};
    if (!savedText) {
      this.#reading?.end();
      this.#reading = null;
    }
    if (!savedText && !marks.length) {
      this.#watcher.stop();
      this.#marks.clear();
      return;
    }
    const page = new PageText(this.host.root);
    this.#marks.show(marks, page);
    if (!document.hidden) this.#watcher.start();
    if (savedText) {
      this.#reading ??= new ReadingLog(this.host, this.#url);
      this.#reading.follow(page, savedText, studying);
    }
  }

  #leave() {
    this.#oldestWanted = ++this.#lookUps;
    this.#show(null);
  }
}
