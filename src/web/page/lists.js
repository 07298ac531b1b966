// The decks to choose from: the shipped ones, and the lists that this browser has saved by name.

import { keysUnder, load, newId, store } from "./storage.js";
import { capital } from "./text.js";

/** @import { SavedList, ShippedDeck } from "./types.js" */

const PREFIX = "deckpilot-list-";

/** @type {ShippedDeck[]} */
export const shipped = [];

/** @param {Omit<ShippedDeck, "title">[]} decks */
export function learnShipped(decks) {
  for (const deck of decks)
    shipped.push({ ...deck, title: deck.name.split("-").map(capital).join(" ") });
}

/** @returns {SavedList[]} */
export function savedLists() {
  return keysUnder(PREFIX)
    .map((key) => load(key))
    .filter((list) => typeof list?.name === "string" && typeof list.text === "string")
    .sort((one, other) => one.name.localeCompare(other.name));
}

/**
 * A name that another list has gets a number.
 * @param {{id?: string, name: string, text: string}} list
 * @returns {SavedList}
 */
export function saveList({ id = newId(), name, text }) {
  const taken = savedLists()
    .filter((list) => list.id !== id)
    .map((list) => list.name);
  const wanted = name.trim() || "Your list";
  let free = wanted;
  for (let number = 2; taken.includes(free); number++) free = `${wanted} ${number}`;
  const list = { id, name: free, text };
  store(PREFIX + id, list);
  dispatchEvent(new Event("lists"));
  return list;
}

/** @param {string} id */
export function removeList(id) {
  localStorage.removeItem(PREFIX + id);
  dispatchEvent(new Event("lists"));
}

/** @param {string} list a shipped deck's name, or a list */
export function deckName(list) {
  return (
    shipped.find((deck) => deck.name === list)?.title ??
    savedLists().find((saved) => saved.text === list)?.name ??
    "Your list"
  );
}
