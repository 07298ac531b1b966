// The saved games of one screen. Each tab goes on with its own, and a new tab with the last played.

import { keysUnder, newId, parsed } from "./storage.js";

/** @import { SavedGame } from "./types.js" */

/** @template {SavedGame} Game */
export class Saves {
  /** @type {Map<string | undefined, string>} Each game as this tab last read or wrote it. */
  #seen = new Map();

  /**
   * @param {string} screen
   * @param {number} latestVersion
   */
  constructor(screen, latestVersion) {
    // The number is part of the name, and stays when the version rises.
    this.lastKey = `deckpilot-${screen}-1`;
    this.prefix = `deckpilot-saved-${screen}-`;
    this.latestVersion = latestVersion;
  }

  /** @param {string} key the first release wrote version 1 without saying so */
  #isLater(key) {
    return !((parsed(localStorage.getItem(key))?.version ?? 1) <= this.latestVersion);
  }

  /** It looks each time, because another tab may have a later page. */
  hasLaterGame() {
    return this.#isLater(this.lastKey);
  }

  discardLaterGame() {
    if (this.hasLaterGame()) localStorage.removeItem(this.lastKey);
  }

  /** @returns {Game | undefined} */
  current() {
    const keys = [this.prefix + sessionStorage.getItem(this.lastKey), this.lastKey];
    const key = keys.find((key) => localStorage.getItem(key) && !this.#isLater(key));
    if (!key) return undefined;
    const game = { version: 1, ...JSON.parse(localStorage.getItem(key) ?? "") };
    return game.id ? this.open(game) : this.save(game);
  }

  /** @returns {Game[]} the newest first */
  all() {
    return keysUnder(this.prefix)
      .filter((key) => !this.#isLater(key))
      .map((key) => parsed(localStorage.getItem(key)))
      .filter((game) => game?.id)
      .sort((one, other) => other.savedAt - one.savedAt);
  }

  /** @param {Game} game one that was saved */
  open(game) {
    this.#seen.set(game.id, JSON.stringify(game));
    return game;
  }

  /**
   * If another tab has played on in the same game, this one becomes a game of its own.
   * @param {Game} game
   * @returns {Game}
   */
  save(game) {
    const seen = this.#seen.get(game.id);
    if (seen !== JSON.stringify(game)) {
      const isOurs = seen === localStorage.getItem(this.prefix + game.id);
      game = this.open({ ...game, id: isOurs ? game.id : newId(), savedAt: Date.now() });
      localStorage.setItem(this.prefix + game.id, JSON.stringify(game));
    }
    if (!this.hasLaterGame()) localStorage.setItem(this.lastKey, JSON.stringify(game));
    sessionStorage.setItem(this.lastKey, String(game.id));
    return game;
  }

  /** @param {Game} game */
  remove({ id }) {
    localStorage.removeItem(this.prefix + id);
    if (parsed(localStorage.getItem(this.lastKey))?.id === id)
      localStorage.removeItem(this.lastKey);
  }
}
