/** Joins the page modules to the extension. Only this file and its loader know of `chrome`. */

import { answerMessages, askBackground } from "../messaging.js";
import { Annotator } from "./annotator.js";
import { takeOverConnectForm } from "./connect-form.js";

/** @import { Host } from "./host.js" */

const lifetime = new AbortController();
const { signal } = lifetime;

/** An update or removal of the extension leaves this script running with nobody to talk to. */
function stopIfOrphaned() {
  if (!chrome.runtime?.id) lifetime.abort();
  return signal.aborted;
}

for (const type of ["pointerdown", "keydown"]) {
  addEventListener(type, stopIfOrphaned, { capture: true, signal });
}

/**
 * @param {string} type
 * @param {string} url
 * @param {object} [details]
 */
async function ask(type, url, details) {
  return stopIfOrphaned() ? null : askBackground(type, { url, ...details });
}

/** @type {Host} */
const host = {
  lookUp: (url) => ask("lookUp", url),
  highlight: (url, passage) => ask("highlight", url, passage),
  toggleWord: (url, click) => ask("toggleWord", url, click),
  openFrame: (url, subject) => ask("openFrame", url, subject),
  frameClosed: (kind) => ask("frameClosed", location.href, { kind }),
  logReading: (url, visit) => ask("logReading", url, { visit }),
  hasFocus: () => ask("hasFocus", location.href),
};

const annotator = new Annotator(host, signal);
const connectForm = takeOverConnectForm(
  (offer) => ask("offerConnection", location.href, offer),
  signal,
);

/** What the background may ask of a tab. */
export const commands = { ...annotator.commands(), ...connectForm };

answerMessages(async ({ type, details }) =>
  commands[/** @type {keyof typeof commands} */ (type)](details),
);
