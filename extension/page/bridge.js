/** Joins the page modules to the extension. Only this file and its loader know of `chrome`. */

import { answerMessages, askBackground } from "../messaging.js";
import { Annotator } from "./annotator.js";
import { takeOverConnectForm } from "./connect-form.js";

/** @import { Host } from "./host.js" */

/** @type {Host} */
const host = {
  lookUp: (url) => askBackground("lookUp", { url }),
  highlight: (url, passage) => askBackground("highlight", { url, ...passage }),
  toggleWord: (url, click) => askBackground("toggleWord", { url, ...click }),
  openFrame: (url, subject) => askBackground("openFrame", { url, ...subject }),
  frameClosed: (kind) => askBackground("frameClosed", { url: location.href, kind }),
  logReading: (url, visit) => askBackground("logReading", { url, visit }),
  hasFocus: () => askBackground("hasFocus", { url: location.href }),
};

const lifetime = new AbortController();
const { signal } = lifetime;

// An update or removal of the extension leaves this script running with nobody to talk to.
for (const type of ["pointerdown", "keydown", "scroll", "visibilitychange"]) {
  addEventListener(type, () => chrome.runtime?.id || lifetime.abort(), { capture: true, signal });
}

const annotator = new Annotator(host, signal);
const connectForm = takeOverConnectForm(
  (offer) => askBackground("offerConnection", { url: location.href, ...offer }),
  signal,
);

/** What the background may ask of a tab. */
export const commands = { ...annotator.commands(), ...connectForm };

answerMessages(async ({ type, details }) =>
  commands[/** @type {keyof typeof commands} */ (type)](details),
);
