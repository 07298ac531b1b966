// The end of a game: its result, the pilot's on the same shuffle, and where the two differed.

import { element } from "./dom.js";
import { withSymbols } from "./faces.js";
import { counted } from "./text.js";
import { describe, question } from "./words.js";

/** @import { Goal, Move, Option, Result } from "./types.js" */

export const NO_RESULT = 13;

/**
 * @param {Goal} goal
 * @param {number} turn
 */
export function outcome(goal, turn) {
  if (turn >= NO_RESULT) return goal === "tron" ? "No Tron" : "No win";
  return `${goal === "tron" ? "Tron assembled" : "Won"} on turn ${turn}`;
}

/** @param {Move} move */
function difference(move) {
  const line = (/** @type {string} */ who, /** @type {Option} */ option) =>
    element("p", {}, element("span", "who", who), withSymbols(describe(option, move)));
  const when = move.turn > 0 ? `Turn ${move.turn}` : "Opening hand";
  return element(
    "li",
    {},
    element("p", "aside", `${when} · ${question(move)}`),
    line("You", move.taken.option),
    move.advised && line("Pilot", move.advised.option),
  );
}

/**
 * @param {Goal} goal
 * @param {Result} result
 * @param {Move[]} own the decisions that the person made
 */
export function summary(goal, { turn, payoff, pilot_turn: pilotTurn }, own) {
  const differences = own.filter((move) => move.advised);
  return [
    goal === "tron" &&
      turn < NO_RESULT &&
      element("p", {}, payoff ? "A payoff can be cast at once." : "No payoff can be cast yet."),
    pilotTurn !== null &&
      element(
        "p",
        "pilot-result",
        "The pilot, on the same shuffle: ",
        element("b", {}, outcome(goal, pilotTurn)),
      ),
    own.length > 0 &&
      element(
        "h3",
        {},
        `You differed in ${differences.length} of your ${counted(own.length, "decision")}`,
      ),
    element("ol", "differences", differences.map(difference)),
  ];
}
