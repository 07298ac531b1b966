// The deck report: how fast a list is, and how it fares against the field.

import { element, field, tick, wholeNumber } from "./dom.js";
import { drawGauntlet, newGauntlet, playGauntlet } from "./gauntlet.js";
import { deckName } from "./lists.js";
import { DeckPicker } from "./picker.js";
import { Run } from "./run.js";
import { drawSpeed, newSpeed, playSpeed } from "./speed.js";

/** @import { Screen } from "./types.js" */

const MOST_GAMES = 100_000;
const FIRST_SEED = 10_000;

/**
 * @param {string} title
 * @param {string} about
 * @param {HTMLElement[]} fields
 * @param {Run<any>} run
 * @param {() => void} begin
 */
function section(title, about, fields, run, begin) {
  const form = element(
    "form",
    "sheet wide",
    element("h2", {}, title),
    element("p", "aside", about),
    element("div", "toolbar", fields),
    run.buttons,
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    begin();
  };
  return element("section", { ariaLabel: title }, form, run.results);
}

/** @implements {Screen} */
export class Report {
  #speed = new Run("deckpilot-speed", "Run", playSpeed, drawSpeed);
  #gauntlet = new Run("deckpilot-gauntlet", "Play the gauntlet", playGauntlet, drawGauntlet);
  #blanks = tick(Boolean((this.#speed.tally ?? this.#gauntlet.tally)?.settings.blanks));

  /** @param {string} firstList */
  constructor(firstList) {
    const [first, second = ""] = this.#speed.tally?.settings.lists ?? [];
    this.deck = new DeckPicker("Deck", first ?? this.#gauntlet.tally?.settings.list ?? firstList);
    this.second = new DeckPicker("Second deck", second, true);
    this.element = element(
      "div",
      "report",
      element(
        "div",
        "sheet wide",
        element("div", "pair", this.deck.element, this.second.element),
        field("Treat unknown cards as blanks", this.#blanks),
      ),
      this.#speedSection(),
      this.#gauntletSection(),
    );
  }

  press() {
    return false;
  }

  #speedSection() {
    const last = this.#speed.tally;
    const games = wholeNumber(last?.total ?? 2000, 2, MOST_GAMES);
    const seed = wholeNumber(last?.settings.seed ?? FIRST_SEED, 0, 2 ** 52);
    const draw = tick(Boolean(last?.settings.draw));
    const fields = [field("Games", games), field("First seed", seed), field("On the draw", draw)];
    const about = "Against an opponent who does nothing. A second deck gets the same shuffles.";
    return section("How fast is it?", about, fields, this.#speed, () => {
      const lists = [this.deck.list(), this.second.list()].filter(Boolean);
      const names = lists.map(
        (list, place) =>
          deckName(list) + (lists.length > 1 ? [" (first)", " (second)"][place] : ""),
      );
      const settings = {
        lists,
        draw: draw.checked,
        blanks: this.#blanks.checked,
        seed: seed.valueAsNumber,
      };
      this.#speed.begin(newSpeed(settings, names, games.valueAsNumber));
    });
  }

  #gauntletSection() {
    const last = this.#gauntlet.tally;
    const games = wholeNumber(last?.total ?? 1100, 2, MOST_GAMES);
    const search = tick(last?.settings.strength === "usual");
    const fields = [field("Duels", games), field("Look ahead (much slower)", search)];
    const about =
      "The first deck against the commonest Pauper lists, with the pilot on both sides.";
    return section("How does it fare against the field?", about, fields, this.#gauntlet, () => {
      const settings = {
        list: this.deck.list(),
        blanks: this.#blanks.checked,
        strength: search.checked ? "usual" : "quick",
        seed: FIRST_SEED,
      };
      this.#gauntlet.begin(newGauntlet(settings, games.valueAsNumber));
    });
  }
}
