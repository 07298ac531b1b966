// What the browser keeps. Each thing has a key of its own, so that no tab overwrites another's.

/** Of everything here but saved games, which have their own. */
const VERSION = 1;

/**
 * @param {string | null} text
 * @returns {any} nothing if it is missing or damaged
 */
export function parsed(text) {
  try {
    return JSON.parse(text ?? "") ?? undefined;
  } catch {
    return undefined;
  }
}

/** `crypto.randomUUID` is missing on a page that is not served securely. */
export function newId() {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

/**
 * @param {string} key
 * @param {Storage} [storage]
 * @returns {any} nothing if it is of another version
 */
export function load(key, storage = localStorage) {
  const value = parsed(storage.getItem(key));
  return value?.version === VERSION ? value : undefined;
}

/**
 * What a later page has stored there is left alone.
 * @param {string} key
 * @param {object} value
 * @param {Storage} [storage]
 */
export function store(key, value, storage = localStorage) {
  if (parsed(storage.getItem(key))?.version > VERSION) return;
  storage.setItem(key, JSON.stringify({ ...value, version: VERSION }));
}

/** @param {string} prefix */
export function keysUnder(prefix) {
  return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
}

/** @param {string} key it gives this tab's own, or else the last that any tab stored */
export function loadForTab(key) {
  return load(key, sessionStorage) ?? load(key);
}

/**
 * @param {string} key
 * @param {object} value
 */
export function storeForTab(key, value) {
  store(key, value, sessionStorage);
  store(key, value);
}
