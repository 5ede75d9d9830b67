/** Click2Tag: while it is on, a click on a word makes the word a tag, or takes it out again. */

import { Frame } from "./frame.js";
import { paint } from "./marks.js";
import { PageText, rangeIn } from "./page-text.js";

/** @import { Span } from "../anchoring/text.js" */
/** @import { Host } from "./host.js" */

export class Click2Tag {
  /** @type {{paragraph: string, phrases: Span[]} | null} */
  #clicked = null;
  /** @type {Promise<unknown>} */
  #lastClick = Promise.resolve();

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    this.bar = new Frame(host, "tagBar");
  }

  get isOn() {
    return this.bar.isOpen;
  }

  /** @param {boolean} on */
  async turn(on) {
    this.forgetClicks();
    if (on) await this.bar.open({});
    else this.bar.close();
  }

  forgetClicks() {
    this.#clicked = null;
    paint("clicked", []);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  async clickAt(x, y) {
    const found = new PageText(document).wordAt(x, y);
    if (!found) return;
    const { paragraph, word } = found;
    const { text } = paragraph;
    const url = location.href;
    // A word joins the phrases of the click before it, so clicks take turns.
    const thisClick = this.#lastClick.then(async () => {
      const earlier = this.#clicked?.paragraph === text ? this.#clicked.phrases : [];
      const phrases = await this.host.toggleWord(url, { paragraph: text, word, phrases: earlier });
      if (!this.isOn) return;
      this.#clicked = { paragraph: text, phrases };
      const ranges = phrases.map((phrase) => rangeIn(paragraph, phrase));
      paint("clicked", ranges);
    });
    this.#lastClick = Promise.allSettled([thisClick]);
    await thisClick;
  }
}
