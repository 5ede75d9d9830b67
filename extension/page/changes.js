/** Notices when a page's text may have changed, at a small and bounded cost. */

const MIN_DELAY_MS = 200;
/** On a page that never stops changing, wait this many times as long as the last look took. */
const REST_FACTOR = 30;

export class ChangeWatcher {
  #observer = new MutationObserver(() => this.#schedule());
  #delay = MIN_DELAY_MS;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  start() {
    this.#observer.observe(document, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter: ["aria-hidden", "class", "hidden", "open", "style"],
    });
  }

  stop() {
    this.#observer.disconnect();
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #schedule() {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      const started = performance.now();
      this.onChange();
      this.#delay = Math.max(MIN_DELAY_MS, REST_FACTOR * (performance.now() - started));
    }, this.#delay);
  }
}
