// Keeps the part of a page that has `data-live` up to date. That attribute is the address to ask.
// The reply is 204, or HTML that holds an element with the same id.

const INTERVAL_MS = 1000;

/**
 * @param {HTMLElement} shown
 * @returns {Promise<HTMLElement>} the element that is now in the page
 */
async function refresh(shown) {
  const reply = await fetch(shown.dataset.live ?? "");
  if (reply.status === 404) location.reload();
  if (reply.status !== 200) return shown;
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  const fresh = page.getElementById(shown.id);
  if (!fresh || fresh.isEqualNode(shown)) return shown;
  // What is being typed would be lost.
  if (shown.querySelector("details[open] input")) return shown;
  const focused = shown.querySelector("a:focus")?.getAttribute("href");
  shown.replaceWith(fresh);
  [...fresh.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused)?.focus();
  return fresh;
}

/** @returns {Promise<void>} after the interval, or as soon as the tab is shown or hidden */
function pause() {
  return new Promise((resolve) => {
    const signal = AbortSignal.timeout(INTERVAL_MS);
    if (!document.hidden) signal.addEventListener("abort", () => resolve());
    document.onvisibilitychange = () => resolve();
  });
}

let region = /** @type {HTMLElement | null} */ (document.querySelector("[data-live]"));
while (region?.dataset.live) {
  await pause();
  try {
    if (!document.hidden) region = await refresh(region);
    region.classList.remove("stale");
  } catch {
    region.classList.add("stale");
  }
}
export {};
