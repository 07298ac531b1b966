// The end of a game: its result, the pilot's on the same shuffle, and where the two differed.

import { describe, question } from "./choices.js";
import { element, percent } from "./dom.js";

/** @import { Goal, Move, Result, Scored } from "./types.js" */

export const NO_RESULT = 13;

/**
 * @param {Goal} goal
 * @param {number} turn
 */
export function outcome(goal, turn) {
  if (turn >= NO_RESULT) return goal === "tron" ? "No Tron" : "No win";
  return `${goal === "tron" ? "Tron" : "Won"} on turn ${turn}`;
}

/** @param {Move} move */
function difference(move) {
  const line = (/** @type {string} */ who, /** @type {Scored} */ { option, score }) =>
    element(
      "p",
      {},
      element("span", "who", who),
      `${describe(option, move)} `,
      element("span", "score", percent(score)),
    );
  const when = move.turn > 0 ? `Turn ${move.turn}` : "Opening hand";
  return element(
    "li",
    {},
    element("p", "aside", `${when} · ${question(move)}`),
    line("You", move.taken),
    move.advised && line("Pilot", move.advised),
  );
}

/**
 * @param {Goal} goal
 * @param {Result} result
 * @param {Move[]} history
 */
export function summary(goal, { turn, payoff, pilot_turn: pilotTurn }, history) {
  const differences = history.filter((move) => move.advised);
  return [
    element("h2", "result", outcome(goal, turn)),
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
    element("h3", {}, `You differed in ${differences.length} of ${history.length} decisions`),
    element("ol", "differences", differences.map(difference)),
  ];
}
