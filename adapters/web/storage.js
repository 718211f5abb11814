// A page's saves. A run that nobody plays works on copies in memory, which are gone when the page is.

import { surround } from "./patch.js";

/** @typedef {Partial<Record<"localStorage" | "sessionStorage", Record<string, string>>>} Stored */

/** @type {(keyof Stored)[]} */
const STORES = ["localStorage", "sessionStorage"];
const THROWAWAY_DATABASE = "hitstop-throwaway:";

/** Cookies are left out: those of localhost are shared by all its ports, and so hold other programs' logins. @returns {Stored} */
export function readStorage() {
  /** @type {Stored} */
  const stored = {};
  for (const name of STORES) {
    try {
      const store = window[name], keys = Array.from({ length: store.length }, (_, i) => String(store.key(i))).sort();
      if (keys.length > 0) stored[name] = Object.fromEntries(keys.map((key) => [key, String(store.getItem(key))]));
    } catch {
      // The page is not allowed any.
    }
  }
  return stored;
}

/** @param {Stored} stored What the page starts with. @param {string} run Tells this run's databases from an earlier one's. */
export function shieldStorage(stored, run) {
  for (const name of STORES) {
    const store = storeInMemory(new Map(Object.entries(stored[name] ?? {})));
    Object.defineProperty(window, name, { get: () => store, configurable: true });
  }
  try {
    shieldDatabases(`${THROWAWAY_DATABASE}${run}:`);
    shieldCookies();
  } catch {
    // The page is not allowed any.
  }
}

/** @param {Map<string, string>} items */
function storeInMemory(items) {
  /** @type {Record<string, unknown>} */
  const methods = {
    getItem: (/** @type {unknown} */ key) => items.get(String(key)) ?? null,
    setItem: (/** @type {unknown} */ key, /** @type {unknown} */ value) => { items.set(String(key), String(value)); },
    removeItem: (/** @type {unknown} */ key) => { items.delete(String(key)); },
    clear: () => items.clear(),
    key: (/** @type {number} */ index) => [...items.keys()][index] ?? null,
    get length() { return items.size; },
  };
  return new Proxy(Object.create(Storage.prototype), {
    get: (empty, key) => (typeof key === "string" && Object.hasOwn(methods, key) ? methods[key] : (items.get(String(key)) ?? empty[key])),
    set: (_, key, value) => Boolean(items.set(String(key), String(value))),
    has: (empty, key) => items.has(String(key)) || key in empty,
    deleteProperty: (_, key) => items.delete(String(key)) || true,
    ownKeys: () => [...items.keys()],
    getOwnPropertyDescriptor: (_, key) =>
      (items.has(String(key)) ? { value: items.get(String(key)), writable: true, enumerable: true, configurable: true } : undefined),
  });
}

function shieldCookies() {
  const nameOf = (/** @type {string} */ cookie) => cookie.split("=")[0].trim();
  const cookies = new Map(document.cookie.split("; ").filter(Boolean).map((cookie) => [nameOf(cookie), cookie]));
  Object.defineProperty(document, "cookie", {
    configurable: true,
    get: () => [...cookies.values()].join("; "),
    set(text) {
      const [cookie] = String(text).split(";"), expires = /;\s*expires=([^;]+)/i.exec(text)?.[1];
      if (/;\s*max-age=(0|-)/i.test(text) || Date.parse(expires ?? "") < Date.now()) cookies.delete(nameOf(cookie));
      else cookies.set(nameOf(cookie), cookie.trim());
    },
  });
}

/** A database cannot be copied before the game opens it, so it gets an empty one. @param {string} prefix */
function shieldDatabases(prefix) {
  const { deleteDatabase } = IDBFactory.prototype;
  for (const method of ["open", "deleteDatabase"]) {
    surround(IDBFactory.prototype, method, (call, values) => {
      if (!String(values[0]).startsWith(prefix)) values[0] = prefix + values[0];
      return call();
    });
  }
  // An earlier run's are cleared away last, since some browsers cannot list them.
  indexedDB.databases?.().then((all) => {
    for (const { name } of all) if (name?.startsWith(THROWAWAY_DATABASE) && !name.startsWith(prefix)) deleteDatabase.call(indexedDB, name);
  }, () => {});
}
