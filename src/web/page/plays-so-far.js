// A goldfish game's plays, the forced ones too, and the cards that were entered between them.

import { button, element } from "./dom.js";
import { withSymbols } from "./faces.js";
import { describe } from "./words.js";

/** @import { GoldfishGame, GoldfishView, Move } from "./types.js" */

/** @param {Move} move a forced one: the only way to cast or player to attack, or no attack */
function isFormality({ kind, about, taken }) {
  return about === "way" || about === "defender" || (kind === "attack" && !taken.option.attackers);
}

/**
 * @param {GoldfishGame} game
 * @param {GoldfishView} view
 * @param {(step: number) => void} correct
 */
export function playsSoFar({ undoPoints }, { steps, history, forced }, correct) {
  const lastAction = undoPoints.at(-1) ?? 0;
  /** @type {{order: number, turn?: number, line: HTMLElement}[]} */
  const entries = [];
  const addPlay = (/** @type {Move} */ move, /** @type {boolean} */ isForced) => {
    const words = describe(move.taken.option, move);
    const line = element(
      "li",
      "self",
      withSymbols(words),
      isForced && element("span", "tag", "forced"),
    );
    // A forced play comes before the step that has its number.
    entries.push({ order: move.after_steps - (isForced ? 0.5 : 0), turn: move.turn, line });
  };
  const plays = forced.filter((move) => !isFormality(move));
  plays.forEach((move) => addPlay(move, true));
  history.forEach((move) => addPlay(move, false));
  steps.forEach((name, order) => {
    if (typeof name !== "string") return;
    const mend = button("Correct", () => correct(order));
    mend.ariaLabel = `Correct ${name}`;
    entries.push({ order, line: element("li", "entered", name, mend) });
  });
  const lists = [{ turn: 0, list: element("ol") }];
  for (const { order, turn, line } of entries.sort((one, other) => one.order - other.order)) {
    if (turn && turn !== lists.at(-1)?.turn) lists.push({ turn, list: element("ol") });
    line.classList.toggle("news", order >= lastAction);
    lists.at(-1)?.list.append(line);
  }
  return lists.flatMap(({ turn, list }) => [
    element("h3", {}, turn > 0 ? `Turn ${turn}` : "Opening hand"),
    list,
  ]);
}
