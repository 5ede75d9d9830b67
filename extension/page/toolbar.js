/** The small toolbar that appears at a selection. */

import { float, placeBeside } from "./overlay.js";

const BUTTON = `
  padding: 7px 12px; border: 0; background: none; color: inherit; font: inherit; font-weight: 600;
  cursor: pointer; outline-offset: -3px;`;

/** The selected range, unless it is empty or in something that the user can type in. */
export function selectedRange() {
  const selection = getSelection();
  if (!selection?.rangeCount || selection.isCollapsed) return null;
  const active = document.activeElement;
  const editing = active instanceof HTMLElement && active.isContentEditable;
  const range = selection.getRangeAt(0);
  return editing || !range.toString().trim() ? null : range;
}

export class Toolbar {
  /** @type {HTMLElement | null} */
  #holder = null;

  /**
   * @param {object} actions
   * @param {() => boolean} actions.isAvailable
   * @param {(withNote: boolean) => void} actions.highlight
   * @param {AbortSignal} signal
   */
  constructor(actions, signal) {
    this.actions = actions;
    const options = { capture: true, passive: true, signal };
    /** @param {MouseEvent | KeyboardEvent} event */
    const follow = (event) => {
      if (!event.isTrusted || this.holds(event)) return;
      if ("key" in event && event.key === "Escape") this.hide();
      else this.#showAtSelection();
    };
    addEventListener("mouseup", follow, options);
    addEventListener("keyup", follow, options);
    addEventListener("scroll", () => this.#holder && this.#showAtSelection(), options);
    document.addEventListener(
      "selectionchange",
      () => this.#holder && !selectedRange() && this.hide(),
      options,
    );
  }

  /** @param {Event} event */
  holds(event) {
    return event.target === this.#holder;
  }

  /**
   * Say, in the toolbar's place, why something could not be done.
   *
   * @param {string} text
   * @param {DOMRect} beside
   */
  explain(text, beside) {
    const message = document.createElement("div");
    message.role = "alert";
    message.textContent = text;
    this.#show(message, "padding: 8px 12px; max-width: 320px;", beside);
  }

  hide() {
    this.#holder?.remove();
    this.#holder = null;
  }

  #showAtSelection() {
    const range = this.actions.isAvailable() ? selectedRange() : null;
    const lastLine = range && [...range.getClientRects()].findLast((box) => box.width > 0);
    if (!lastLine) return this.hide();
    const toolbar = document.createElement("div");
    toolbar.role = "toolbar";
    toolbar.ariaLabel = "Tagtrace";
    toolbar.append(this.#button("Highlight", false), this.#button("Note", true));
    // Pressing a button would otherwise clear the selection that it acts on.
    toolbar.addEventListener("mousedown", (event) => event.preventDefault());
    this.#show(toolbar, "display: flex; user-select: none;", lastLine);
  }

  /**
   * @param {HTMLElement} element
   * @param {string} style
   * @param {DOMRect} beside
   */
  #show(element, style, beside) {
    this.hide();
    this.#holder = float(element, style);
    placeBeside(element, beside);
  }

  /**
   * @param {string} label
   * @param {boolean} withNote
   */
  #button(label, withNote) {
    const button = document.createElement("button");
    button.textContent = label;
    button.style.cssText = BUTTON;
    button.addEventListener(
      "click",
      (event) => event.isTrusted && this.actions.highlight(withNote),
    );
    return button;
  }
}
