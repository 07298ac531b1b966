// How fast a list is: a histogram of the result's turn, for one list or two on paired shuffles.

import { FIRST_BATCH, playBatch } from "./batches.js";
import { bar, element } from "./dom.js";
import { meanAndMargin, withOneMore } from "./statistics.js";
import { NO_RESULT } from "./summary.js";

/** @import { Counts } from "./statistics.js" */
/** @import { Goal } from "./types.js" */
/** @typedef {{name: string, turns: Counts, payoffs: Counts, notes: string[]}} Results */
/**
 * @typedef {object} Speed
 * @property {number} done
 * @property {number} total
 * @property {{lists: string[], draw: boolean, blanks: boolean, seed: number}} settings
 * @property {Results[]} lists
 * @property {Counts} differences of the two lists' turns
 * @property {number} batch how many games to ask for next
 * @property {Goal} [goal]
 */

/**
 * @param {Speed["settings"]} settings
 * @param {string[]} names
 * @param {number} total
 * @returns {Speed}
 */
export function newSpeed(settings, names, total) {
  const lists = names.map((name) => ({ name, turns: {}, payoffs: {}, notes: [] }));
  return { done: 0, total, settings, lists, differences: {}, batch: FIRST_BATCH };
}

/**
 * @param {Speed} speed
 * @returns {Promise<Speed>}
 */
export async function playSpeed(speed) {
  const fields = { ...speed.settings, seed: speed.settings.seed + speed.done };
  const { done, batch, ...reply } = await playBatch("games", fields, speed);
  /** @type {{goal: Goal, lists: {turns: number[], payoffs: boolean[], notes: string[]}[]}} */
  const played = reply.played;
  const lists = speed.lists.map((list, place) => ({
    name: list.name,
    turns: played.lists[place].turns.reduce(withOneMore, list.turns),
    payoffs: played.lists[place].payoffs.map(Number).reduce(withOneMore, list.payoffs),
    notes: [...new Set([...list.notes, ...played.lists[place].notes])],
  }));
  const [first, second = first] = played.lists;
  const differences = first.turns.map((turn, game) => turn - second.turns[game]);
  return {
    ...speed,
    done,
    goal: played.goal,
    lists,
    differences: differences.reduce(withOneMore, speed.differences),
    batch,
  };
}

/** @param {Speed} speed */
function verdict({ lists: [first, second], differences }) {
  const { mean, margin } = meanAndMargin(differences);
  const size = `${Math.abs(mean).toFixed(3)} ± ${margin.toFixed(3)} turns`;
  if (Math.abs(mean) > margin)
    return `${mean < 0 ? first.name : second.name} is faster, by ${size}.`;
  return margin === 0
    ? "No difference: every game ended on the same turn with both lists."
    : `Cannot tell yet: they differ by ${size}.`;
}

/**
 * @param {Speed} speed
 * @param {Results} list
 */
function histogram({ lists, done }, { turns }) {
  const seen = lists.flatMap((list) => Object.keys(list.turns).map(Number));
  const [first, last] = [Math.min(...seen), Math.max(...seen)];
  const most = Math.max(...lists.flatMap((list) => Object.values(list.turns)));
  let sofar = 0;
  const row = (/** @type {number} */ turn, count = turns[turn] ?? 0) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, turn < NO_RESULT ? String(turn) : `>${NO_RESULT - 1}`),
      element("td", "plot", bar(count / most, "column")),
      element("td", {}, String(count)),
      element("td", {}, `${((100 * (sofar += count)) / done).toFixed(1)}%`),
    );
  const headings = ["Turn", "", "Games", "By then"].map((heading) =>
    element("th", { scope: "col" }, heading),
  );
  const rows = Array.from({ length: last - first + 1 }, (_, step) => row(first + step));
  return element("table", {}, element("tr", {}, headings), rows);
}

/** @param {Speed} speed */
export function drawSpeed(speed) {
  const isTron = speed.goal === "tron";
  const sheet = (/** @type {Results} */ list) => {
    const [turn, payoff] = [list.turns, list.payoffs].map(meanAndMargin);
    return element(
      "section",
      "sheet histogram",
      element("h3", {}, list.name),
      element(
        "p",
        {},
        isTron ? "Tron is assembled on turn " : "Mean winning turn ",
        element("b", "expected", turn.mean.toFixed(3)),
        ` ± ${turn.margin.toFixed(3)}`,
      ),
      isTron &&
        element(
          "p",
          "aside",
          `A payoff can be cast then in ${(100 * payoff.mean).toFixed(1)}% ± ` +
            `${(100 * payoff.margin).toFixed(1)} of the games.`,
        ),
      histogram(speed, list),
      list.notes.map((note) => element("p", "aside", note)),
    );
  };
  return [
    speed.lists.length > 1 && element("p", "verdict", verdict(speed)),
    element("div", "pair", speed.lists.map(sheet)),
  ];
}
