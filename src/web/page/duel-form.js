// The form that starts a duel.

import { element, field, fill, menu, tick, wholeNumber } from "./dom.js";
import { deckName, shipped } from "./lists.js";
import { DeckPicker } from "./picker.js";

/** @import { DuelGame } from "./types.js" */

const STRENGTHS = {
  rules: "1: fixed rules",
  quick: "2: its first instinct",
  usual: "3: it looks ahead",
  strong: "4: it looks ten times as hard",
};
const STARTS = { random: "A coin decides", play: "You", draw: "The pilot" };

export class DuelForm {
  #seed = wholeNumber(0, 0);
  #strength = menu("Strength", STRENGTHS, "usual");
  #start = menu("Who starts", STARTS, "random");
  #blanks = tick(false);
  #buttons = element("div");

  /**
   * @param {string} firstList
   * @param {(game: Omit<DuelGame, "version">) => void} begin
   */
  constructor(firstList, begin) {
    const commonest = shipped.toSorted((one, other) => other.share - one.share);
    const other = commonest.find((deck) => !deck.name.includes(firstList));
    this.decks = [
      new DeckPicker("Your deck", firstList),
      new DeckPicker("The pilot's deck", other?.name ?? firstList),
    ];
    this.element = element(
      "form",
      "sheet",
      element("h2", {}, "Duel the pilot"),
      element("p", "aside", "Any two lists. It sees only what a player would, and so do you."),
      this.decks.map((deck) => deck.element),
      field("Strength", this.#strength),
      element("div", "entry even", field("Who starts", this.#start), field("Seed", this.#seed)),
      field("Treat unknown cards as blanks", this.#blanks),
      this.#buttons,
    );
    this.element.onsubmit = (event) => {
      event.preventDefault();
      const [lists, seed] = [this.decks.map((deck) => deck.list()), this.#seed.valueAsNumber];
      begin({
        title: `${lists.map(deckName).join(" against ")} · seed ${seed}`,
        lists,
        blanks: this.#blanks.checked,
        seed,
        draw: this.#start.value === "random" ? seed % 2 === 1 : this.#start.value === "draw",
        strength: this.#strength.value,
        steps: [],
        undoPoints: [],
      });
    };
  }

  /**
   * @param {DuelGame | undefined} last
   * @param {HTMLElement} buttons
   */
  show(last, buttons) {
    last?.lists.forEach((list, side) => this.decks[side].set(list));
    this.#strength.value = last?.strength ?? this.#strength.value;
    this.#blanks.checked = last?.blanks ?? false;
    this.#seed.valueAsNumber = Math.floor(Math.random() * 1e6);
    fill(this.#buttons, buttons);
    return this.element;
  }
}
