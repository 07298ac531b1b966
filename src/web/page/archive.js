// The replays that this browser keeps. A log is too large for `localStorage`, which has only their
// names.

import { keysUnder, load, loadForTab, newId, store, storeForTab } from "./storage.js";

/** @import { KeptReplay } from "./types.js" */

const VERSION = 1;
const PREFIX = "deckpilot-replay-";
const OPEN_KEY = "deckpilot-open-replay";
const MOST_KEPT = 30;

/**
 * @template Result
 * @param {IDBTransactionMode} mode
 * @param {(replays: IDBObjectStore) => IDBRequest<Result>} act
 * @returns {Promise<Result>}
 */
function transact(mode, act) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("deckpilot", VERSION);
    opening.onupgradeneeded = () => opening.result.createObjectStore("replays", { keyPath: "id" });
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("replays", mode);
      const request = act(transaction.objectStore("replays"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

/** @returns {{id: string, name: string, savedAt: number}[]} the newest first */
export function keptReplays() {
  return keysUnder(PREFIX)
    .flatMap((key) => load(key) ?? [])
    .sort((one, other) => other.savedAt - one.savedAt);
}

/** @returns {{id: string, place: number} | undefined} the one that this tab shows */
export function bookmark() {
  return loadForTab(OPEN_KEY);
}

/**
 * @param {string} id
 * @param {number} place
 */
export function setBookmark(id, place) {
  storeForTab(OPEN_KEY, { id, place });
}

/**
 * A new one becomes the one that this tab shows.
 * @param {Omit<KeptReplay, "id"> & {id?: string}} replay
 */
export async function keepReplay(replay) {
  const id = replay.id ?? newId();
  const isNew = !load(PREFIX + id);
  await transact("readwrite", (replays) => replays.put({ ...replay, id }));
  if (!isNew) return;
  store(PREFIX + id, { id, name: replay.name, savedAt: Date.now() });
  if (!replay.id) setBookmark(id, 0);
  for (const old of keptReplays().slice(MOST_KEPT)) {
    localStorage.removeItem(PREFIX + old.id);
    await transact("readwrite", (replays) => replays.delete(old.id));
  }
}

/**
 * @param {string} id
 * @returns {Promise<KeptReplay | undefined>}
 */
export function keptReplay(id) {
  return transact("readonly", (replays) => replays.get(id));
}
