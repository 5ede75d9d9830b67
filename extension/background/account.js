/** The connected account: its token, and a database that no other account shares. */

import { Database } from "./database.js";

/** @typedef {{origin: string, id: string, name: string, token: string}} Connection */
/** @typedef {Connection & {db: Database}} Account */

/**
 * Where a request comes from.
 *
 * @typedef {{account: Account, tabId: number, url: string, title: string}} Context
 */

const SCHEMA = {
  notebooks: { keyPath: "id" },
  pages: { keyPath: ["notebook_id", "id"], indexes: ["urlKeys"] },
  annotations: { keyPath: ["notebook_id", "id"], indexes: ["urlKey"] },
  outbox: { keyPath: "key", indexes: ["urlKey"] },
};

const browserDatabase = Database.open("tagtrace");
let current = browserDatabase.then((db) => db.setting("connection")).then(open);

/** @returns {Promise<Account | null>} */
export function currentAccount() {
  return current;
}

/** @param {Connection | null} connection */
export async function switchAccount(connection) {
  const account = await open(connection);
  await (await browserDatabase).saveSetting("connection", connection);
  current = Promise.resolve(account);
}

/** @param {Connection | null | undefined} connection */
async function open(connection) {
  if (!connection) return null;
  const db = await Database.open(`tagtrace ${connection.origin} ${connection.id}`, SCHEMA);
  return { ...connection, db };
}
