/** A floating frame of the host's origin, where notes and tags are out of the page's reach. */

import { float, placeBeside } from "./overlay.js";

/** @import { FrameKind, FrameSubject, Host } from "./host.js" */

const LOOKS = {
  card: { title: "Tagtrace annotation", style: "width: min(360px, 92vw);" },
  tagBar: { title: "Click2Tag", style: "width: min(380px, 92vw); right: 16px; bottom: 16px;" },
};

export class Frame {
  /** @type {{iframe: HTMLIFrameElement, holder: HTMLElement, beside?: DOMRect} | null} */
  #shown = null;

  /**
   * @param {Host} host
   * @param {FrameKind} kind
   */
  constructor(host, kind) {
    this.host = host;
    this.kind = kind;
  }

  get isOpen() {
    return this.#shown !== null;
  }

  /**
   * @param {Omit<FrameSubject, "kind">} subject
   * @param {DOMRect} [beside]
   */
  async open(subject, beside) {
    const iframe = document.createElement("iframe");
    iframe.src = await this.host.openFrame(location.href, { ...subject, kind: this.kind });
    const { title, style } = LOOKS[this.kind];
    iframe.title = title;
    this.#shown?.holder.remove();
    const holder = float(iframe, `${style} box-sizing: content-box; max-height: 70vh;`);
    this.#shown = { iframe, holder, beside };
    this.resize(96);
    if (subject.focus) iframe.focus();
  }

  /** @param {number} height */
  resize(height) {
    if (!this.#shown) return;
    const { iframe, beside } = this.#shown;
    iframe.style.height = `${height}px`;
    if (beside) placeBeside(iframe, beside);
  }

  close() {
    if (!this.#shown) return;
    this.#shown.holder.remove();
    this.#shown = null;
    this.host.frameClosed(this.kind);
  }
}
