/** Calls between the extension's parts, with errors carried back to the caller. */

/** @typedef {{type: string, details?: any}} Message */
/** @typedef {{value?: any, error?: string}} Reply */

/**
 * Answer the messages that `handle` takes. It leaves one to other listeners by returning undefined.
 *
 * @param {(message: Message, sender: chrome.runtime.MessageSender) => Promise<unknown> | undefined} handle
 */
export function answerMessages(handle) {
  chrome.runtime.onMessage.addListener((message, sender, reply) => {
    const outcome = handle(message, sender);
    outcome?.then(
      (value) => reply({ value }),
      (error) => reply({ error: error.message }),
    );
    return outcome !== undefined;
  });
}

/** @param {Promise<Reply | undefined>} sent */
export async function valueOf(sent) {
  const reply = await sent;
  if (!reply) throw new Error("Tagtrace did not answer. Reload the page and try again.");
  if (reply.error !== undefined) throw new Error(reply.error);
  return reply.value;
}

/**
 * @param {string} type
 * @param {object} [details]
 */
export async function askBackground(type, details = {}) {
  return valueOf(chrome.runtime.sendMessage({ type, details }));
}
