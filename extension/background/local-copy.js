/** The local copy of own and followed notebooks. Pages are looked up here, never on the server. */

import { isWebAddress, urlKey } from "../anchoring/url.js";

/** @import { Annotation, Notebook, SavedPage, ServerAnnotation, ShownAnnotation } from "../records.js" */
/** @import { Account } from "./account.js" */

/**
 * @typedef {object} Changes
 * @property {SavedPage[]} pages
 * @property {ServerAnnotation[]} annotations
 * @property {number[]} removed_pages
 * @property {string[]} removed_annotations
 * @property {number} change
 * @property {boolean} more
 */

/** Stands for a notebook until there is one. It is chosen, or made, when the change is sent. */
export const UNFILED = 0;
/** As many as `page/marks.css` has. */
const FOLLOWED_COLOURS = 5;

/**
 * The server's own pages are not for annotating, apart from the demo's course.
 *
 * @param {Account} account
 * @param {string} url
 */
export function canAnnotate(account, url) {
  if (!isWebAddress(url)) return false;
  const { origin, pathname } = new URL(url);
  return origin !== account.origin || pathname.startsWith("/sample/");
}

/**
 * @param {Account} account
 * @returns {Promise<Notebook[]>}
 */
export function notebooks({ db }) {
  return db.all("notebooks");
}

/**
 * The own notebook that new annotations go to.
 *
 * @param {Account} account
 * @returns {Promise<Notebook | undefined>}
 */
export async function chosenNotebook(account) {
  const own = (await notebooks(account)).filter((notebook) => notebook.own);
  const chosen = await account.db.setting("notebookId");
  return own.find(({ id }) => id === chosen) ?? own[0];
}

/**
 * Each notebook's copy of a page.
 *
 * @param {Account} account
 * @param {string} url
 * @returns {Promise<(SavedPage & {notebook_id: number, urlKeys: string[]})[]>}
 */
export function savedPages({ db }, url) {
  return db.where("pages", "urlKeys", urlKey(url));
}

/**
 * A store's records at this address, and at the page's other one in a notebook that knows of one.
 *
 * @param {Account} account
 * @param {"annotations" | "outbox"} store
 * @param {string} url
 */
async function recordsOn(account, store, url) {
  const here = urlKey(url);
  const found = await account.db.where(store, "urlKey", here);
  for (const { notebook_id, urlKeys } of await savedPages(account, url)) {
    const other = urlKeys.find((key) => key !== here);
    const there = other ? await account.db.where(store, "urlKey", other) : [];
    found.push(...there.filter((one) => (one.annotation ?? one).notebook_id === notebook_id));
  }
  return found;
}

/**
 * A page's annotations: what the server last said, with the outbox laid over it.
 *
 * @param {Account} account
 * @param {string} url
 * @returns {Promise<ShownAnnotation[]>}
 */
export async function annotationsOn(account, url) {
  // The outbox is read first: an entry that leaves it meanwhile is in the copy by then.
  /** @type {import("./outbox.js").Entry[]} */
  const waiting = await recordsOn(account, "outbox", url);
  /** @type {ServerAnnotation[]} */
  const synced = await recordsOn(account, "annotations", url);
  const all = await notebooks(account);
  const followed = all.filter(({ own }) => !own);
  const people = [...new Set(followed.map(({ owner }) => owner))];

  /**
   * @param {Annotation} annotation
   * @param {string} [author] If it is someone else's.
   */
  const shown = (annotation, author) => ({
    ...annotation,
    ref: author ? `${annotation.notebook_id}/${annotation.id}` : annotation.id,
    own: !author,
    author: author ?? account.name,
    colour: author ? `followed-${people.indexOf(author) % FOLLOWED_COLOURS}` : "own",
  });

  const byRef = new Map(
    synced
      .map((one) => shown(one, followed.find(({ id }) => id === one.notebook_id)?.owner))
      .map((one) => [one.ref, one]),
  );
  for (const entry of waiting) {
    if (entry.kind !== "annotation") continue;
    if (entry.deleted) byRef.delete(entry.annotation.id);
    else byRef.set(entry.annotation.id, shown(entry.annotation));
  }
  return [...byRef.values()];
}

/**
 * @param {IDBObjectStore} store
 * @param {ServerAnnotation} annotation
 */
export function storeAnnotation(store, annotation) {
  if (annotation.deleted) store.delete([annotation.notebook_id, annotation.id]);
  else store.put({ ...annotation, urlKey: urlKey(annotation.url) });
}

/**
 * @param {Account} account
 * @param {Notebook} notebook
 */
export function storeNotebook({ db }, notebook) {
  return db.write((store) => store("notebooks").put(notebook));
}

/**
 * @param {Account} account
 * @param {Notebook} notebook
 * @param {Changes} changes
 */
export function storeChanges({ db }, notebook, changes) {
  return db.write((store) => {
    for (const id of changes.removed_pages) store("pages").delete([notebook.id, id]);
    for (const id of changes.removed_annotations) store("annotations").delete([notebook.id, id]);
    for (const page of changes.pages) {
      const urlKeys = [page.url, page.alias ?? page.url].map(urlKey);
      store("pages").put({ ...page, notebook_id: notebook.id, urlKeys });
    }
    for (const annotation of changes.annotations) storeAnnotation(store("annotations"), annotation);
    store("notebooks").put({ ...notebook, change: changes.change });
  });
}

/**
 * @param {Account} account
 * @param {Notebook[]} gone
 */
export function dropNotebooks({ db }, gone) {
  return db.write((store) => {
    for (const { id } of gone) {
      const contents = IDBKeyRange.bound([id], [id + 1], false, true);
      store("pages").delete(contents);
      store("annotations").delete(contents);
      store("notebooks").delete(id);
    }
  });
}
