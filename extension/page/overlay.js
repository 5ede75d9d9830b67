/** Floats Tagtrace's controls above a page, clear of its styles, scripts and layout. */

const GAP = 8;

const SURFACE = `
  all: initial; position: fixed; box-sizing: border-box; overflow: hidden;
  color-scheme: light dark; background: light-dark(#fbfaf7, #1b1f1e);
  color: light-dark(#1f2422, #e8ebe9); font: 14px/1.4 system-ui, sans-serif;
  border: 1px solid light-dark(#1f6f5c, #6fcfb4); border-radius: 8px;
  box-shadow: 0 4px 16px rgb(0 0 0 / 25%);`;

/**
 * Show an element in the top layer. Styles are set through the CSSOM, which no CSP forbids.
 *
 * @param {HTMLElement} element
 * @param {string} style
 * @returns {HTMLElement} The one node that the page can see. Remove it to close the overlay.
 */
export function float(element, style) {
  const holder = document.createElement("div");
  holder.style.cssText = "all: initial !important; display: contents !important";
  holder.attachShadow({ mode: "closed" }).append(element);
  element.style.cssText = SURFACE + style;
  element.popover = "manual";
  document.documentElement.append(holder);
  element.showPopover();
  return holder;
}

/**
 * Put a floating element under a box, or over it where there is no room, inside the viewport.
 *
 * @param {HTMLElement} element
 * @param {DOMRect} box
 */
export function placeBeside(element, box) {
  const { offsetWidth: width, offsetHeight: height } = element;
  const fitsBelow = box.bottom + height + 2 * GAP <= innerHeight;
  const top = fitsBelow ? box.bottom + GAP : box.top - height - GAP;
  const left = (box.left + box.right - width) / 2;
  element.style.top = `${Math.max(GAP, Math.min(top, innerHeight - height - GAP))}px`;
  element.style.left = `${Math.max(GAP, Math.min(left, innerWidth - width - 3 * GAP))}px`;
}
