// The form that starts a goldfish game.

import { element, field, fill, tick, wholeNumber } from "./dom.js";
import { deckName } from "./lists.js";
import { DeckPicker } from "./picker.js";

/** @import { GoldfishGame } from "./types.js" */

export class PlayForm {
  #seed = wholeNumber(0, 0);
  #draw = tick(false);
  #blanks = tick(false);
  #buttons = element("div");

  /**
   * @param {boolean} isPaper
   * @param {string} firstList
   * @param {(game: Omit<GoldfishGame, "version">) => void} begin
   */
  constructor(isPaper, firstList, begin) {
    this.deck = new DeckPicker("Deck", firstList);
    const about = isPaper
      ? "Shuffle your own cards, and tell the table what you draw."
      : "Goldfish a deck against an opponent who does nothing.";
    this.element = element(
      "form",
      "sheet",
      element("h2", {}, isPaper ? "Play with real cards" : "Play a game"),
      element("p", "aside", `${about} The pilot advises on every play.`),
      this.deck.element,
      !isPaper && field("Seed", this.#seed),
      field("On the draw", this.#draw),
      field("Treat unknown cards as blanks", this.#blanks),
      this.#buttons,
    );
    this.element.onsubmit = (event) => {
      event.preventDefault();
      const [list, seed] = [this.deck.list(), isPaper ? null : this.#seed.valueAsNumber];
      begin({
        title: `${deckName(list)} · ${isPaper ? "real cards" : `seed ${seed}`}`,
        list,
        blanks: this.#blanks.checked,
        draw: this.#draw.checked,
        seed,
        steps: [],
        undoPoints: [],
      });
    };
  }

  /**
   * @param {GoldfishGame | undefined} last
   * @param {HTMLElement} buttons
   */
  show(last, buttons) {
    if (last) {
      this.deck.set(last.list);
      [this.#draw.checked, this.#blanks.checked] = [last.draw, last.blanks];
    }
    this.#seed.valueAsNumber = Math.floor(Math.random() * 1e6);
    fill(this.#buttons, buttons);
    return this.element;
  }
}
