// The deck report: a histogram of the result's turn, for one list or two on paired shuffles.

import { bar, complain, element, field, fill } from "./dom.js";
import { deckName, deckPicker, tick, wholeNumber } from "./picker.js";
import { call } from "./server.js";
import { NO_RESULT } from "./summary.js";

/** @import { Goal, Screen } from "./types.js" */
/** @typedef {{name: string, turns: number[], payoffs: boolean[], notes: string[]}} Results */

const GAMES_PER_CALL = 50;
const MOST_GAMES = 100_000;
const Z95 = 1.959964;

/** @param {number[]} samples */
function meanAndMargin(samples) {
  const mean = samples.reduce((sum, sample) => sum + sample, 0) / samples.length;
  const squares = samples.reduce((sum, sample) => sum + (sample - mean) ** 2, 0);
  return { mean, margin: Z95 * Math.sqrt(squares / (samples.length - 1) / samples.length) };
}

/** @param {Results[]} lists */
function verdict([first, second]) {
  const { mean, margin } = meanAndMargin(
    first.turns.map((turn, game) => turn - second.turns[game]),
  );
  const size = `${Math.abs(mean).toFixed(3)} ± ${margin.toFixed(3)} turns`;
  if (Math.abs(mean) > margin)
    return `${mean < 0 ? first.name : second.name} is faster, by ${size}.`;
  return margin === 0
    ? "No difference: every game ended on the same turn with both lists."
    : `Cannot tell yet: they differ by ${size}.`;
}

/**
 * @param {Goal} goal
 * @param {Results[]} lists
 */
function histograms(goal, lists) {
  const counts = lists.map(({ turns }) =>
    turns.reduce((counts, turn) => ((counts[turn] += 1), counts), Array(NO_RESULT + 1).fill(0)),
  );
  const seen = [...counts[0].keys()].filter((turn) => counts.some((list) => list[turn] > 0));
  const shown = [...counts[0].keys()].slice(seen[0], seen[seen.length - 1] + 1);
  const most = Math.max(...counts.flat());
  return lists.map(({ name, turns, payoffs, notes }, list) => {
    const { mean, margin } = meanAndMargin(turns);
    const payoff = meanAndMargin(payoffs.map(Number));
    let sofar = 0;
    const row = (/** @type {number} */ turn) =>
      element(
        "tr",
        {},
        element("th", { scope: "row" }, turn < NO_RESULT ? String(turn) : `>${NO_RESULT - 1}`),
        element("td", "plot", bar(counts[list][turn] / most, "column")),
        element("td", {}, String(counts[list][turn])),
        element("td", {}, `${((100 * (sofar += counts[list][turn])) / turns.length).toFixed(1)}%`),
      );
    return element(
      "section",
      "sheet histogram",
      element("h3", {}, name),
      element(
        "p",
        {},
        `Mean ${goal === "tron" ? "Tron" : "winning"} turn `,
        element("b", "expected", mean.toFixed(3)),
        ` ± ${margin.toFixed(3)}`,
      ),
      goal === "tron" &&
        element(
          "p",
          "aside",
          `A payoff can be cast then in ${(100 * payoff.mean).toFixed(1)}% ± ` +
            `${(100 * payoff.margin).toFixed(1)} of the games.`,
        ),
      element(
        "table",
        {},
        element(
          "tr",
          {},
          ["Turn", "", "Games", "By then"].map((heading) =>
            element("th", { scope: "col" }, heading),
          ),
        ),
        shown.map(row),
      ),
      notes.map((note) => element("p", "aside", note)),
    );
  });
}

/** @implements {Screen} */
export class Report {
  #results = element("div");
  #start = element("button", { className: "primary" }, "Run");
  /** @type {AbortController | undefined} */
  #running;

  /** @param {string} firstList */
  constructor(firstList) {
    const decks = [deckPicker("Deck", firstList), deckPicker("Second deck", "", true)];
    const [games, seed, draw, blanks] = [
      wholeNumber(2000, 2, MOST_GAMES),
      wholeNumber(10_000, 0, 2 ** 52),
      tick(false),
      tick(false),
    ];
    const form = element(
      "form",
      "sheet wide",
      element("h2", {}, "How fast is it?"),
      element(
        "div",
        "pair",
        decks.map((deck) => deck.element),
      ),
      element(
        "div",
        "toolbar",
        field("Games", games),
        field("First seed", seed),
        field("On the draw", draw),
        field("Treat unknown cards as blanks", blanks),
        this.#start,
      ),
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      if (this.#running) return this.#running.abort();
      const lists = decks.map((deck) => deck.list()).filter(Boolean);
      this.#run(
        { lists, draw: draw.checked, blanks: blanks.checked },
        seed.valueAsNumber,
        games.valueAsNumber,
      );
    };
    this.element = element("div", {}, form, this.#results);
  }

  press() {
    return false;
  }

  /**
   * @param {{lists: string[], draw: boolean, blanks: boolean}} settings
   * @param {number} seed
   * @param {number} games
   */
  async #run(settings, seed, games) {
    const { signal } = (this.#running = new AbortController());
    const label = (/** @type {string} */ list, /** @type {number} */ place) =>
      settings.lists.length > 1
        ? `${deckName(list)} (${["first", "second"][place]})`
        : deckName(list);
    /** @type {Results[]} */
    const lists = settings.lists.map((list, place) => ({
      name: label(list, place),
      turns: [],
      payoffs: [],
      notes: [],
    }));
    this.#start.textContent = "Stop";
    complain();
    fill(this.#results);
    try {
      for (let done = 0; done < games && !signal.aborted; done = lists[0].turns.length) {
        const share = await call("games", {
          ...settings,
          seed: seed + done,
          games: Math.min(GAMES_PER_CALL, games - done),
        });
        lists.forEach((list, place) => {
          list.turns.push(...share.lists[place].turns);
          list.payoffs.push(...share.lists[place].payoffs);
          list.notes = [...new Set([...list.notes, ...share.lists[place].notes])];
        });
        this.#draw(share.goal, lists, games);
      }
    } catch (error) {
      complain(error);
    }
    [this.#running, this.#start.textContent] = [undefined, "Run"];
  }

  /**
   * @param {Goal} goal
   * @param {Results[]} lists
   * @param {number} games
   */
  #draw(goal, lists, games) {
    const done = lists[0].turns.length;
    fill(
      this.#results,
      element(
        "div",
        "toolbar",
        element("progress", { max: games, value: done, ariaLabel: "Games played" }),
        element(
          "span",
          "aside",
          `${done} of ${games} games, in the built-in simulator. Intervals are 95%.`,
        ),
      ),
      lists.length > 1 && element("p", "verdict", verdict(lists)),
      element("div", "pair", histograms(goal, lists)),
    );
  }
}
