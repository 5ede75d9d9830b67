/** IndexedDB with promises. A web page's scripts, content scripts included, cannot open it. */

/** @typedef {Record<string, {keyPath: string | string[], indexes?: string[]}>} Schema */

const VERSION = 1;

export class Database {
  /**
   * Every database also has a store of named settings.
   *
   * @param {string} name
   * @param {Schema} schema
   */
  static async open(name, schema = {}) {
    const request = indexedDB.open(name, VERSION);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("settings");
      for (const [storeName, { keyPath, indexes = [] }] of Object.entries(schema)) {
        const store = request.result.createObjectStore(storeName, { keyPath });
        for (const index of indexes) store.createIndex(index, index, { multiEntry: true });
      }
    };
    return new Database(await resultOf(request));
  }

  /** @param {IDBDatabase} connection */
  constructor(connection) {
    this.connection = connection;
  }

  /**
   * @param {string} store
   * @param {IDBValidKey} key
   */
  get(store, key) {
    return resultOf(this.#reader(store).get(key));
  }

  /** @param {string} store */
  all(store) {
    return resultOf(this.#reader(store).getAll());
  }

  /**
   * @param {string} store
   * @param {string} index
   * @param {IDBValidKey} value
   */
  where(store, index, value) {
    return resultOf(this.#reader(store).index(index).getAll(value));
  }

  /**
   * Make some changes, all or none, and resolve once they are on disk.
   *
   * @param {(store: (name: string) => IDBObjectStore) => unknown} change
   * @returns {Promise<void>}
   */
  write(change) {
    const names = [...this.connection.objectStoreNames];
    const transaction = this.connection.transaction(names, "readwrite", { durability: "strict" });
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve();
      transaction.onabort = () => reject(transaction.error);
      try {
        change((name) => transaction.objectStore(name));
      } catch (error) {
        reject(error);
        transaction.abort();
      }
    });
  }

  /** @param {string} name */
  setting(name) {
    return this.get("settings", name);
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  saveSetting(name, value) {
    return this.write((store) => store("settings").put(value, name));
  }

  /** @param {string} store */
  #reader(store) {
    return this.connection.transaction(store).objectStore(store);
  }
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
