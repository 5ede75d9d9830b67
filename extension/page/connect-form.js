/** The server's "Connect this browser" form. Any site can copy it, so it only makes an offer. */

const FORM = "form#tagtrace-connect";

/**
 * @param {(offer: {code: string, account: string}) => Promise<void>} confirm Asks the user.
 * @param {AbortSignal} signal
 */
export function takeOverConnectForm(confirm, signal) {
  /** @param {HTMLFormElement} form */
  async function offer(form) {
    try {
      await confirm({ code: await fetchCode(form), account: form.dataset.account ?? "" });
      say("Confirm in the tab that has just opened.");
      return true;
    } catch {
      say("Could not start connecting. Reload this page and try again.");
      return false;
    }
  }

  addEventListener(
    "submit",
    (event) => {
      const form = event.target;
      if (!(form instanceof HTMLFormElement) || !form.matches(FORM)) return;
      // A script's requestSubmit() also makes a trusted event, but without user activation.
      if (!event.isTrusted || !navigator.userActivation.isActive) return;
      event.preventDefault();
      offer(form);
    },
    { capture: true, signal },
  );

  return {
    /** Make the offer without a click, if this page has the form. */
    async offerConnection() {
      const form = document.querySelector(FORM);
      return form instanceof HTMLFormElement && offer(form);
    },
    connected: () => say("This browser is connected. Select text on any page to highlight it."),
  };
}

/**
 * @param {HTMLFormElement} form
 * @returns {Promise<string>}
 */
async function fetchCode(form) {
  const response = await fetch(new URL("/extension/code", location.origin), {
    method: "POST",
    headers: { Accept: "application/json" },
    body: new FormData(form),
  });
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return (await response.json()).code;
}

/** @param {string} text */
function say(text) {
  document.getElementById("tagtrace-connect-status")?.replaceChildren(text);
}
