// How a list fares against the field: its share of wins in all, and a chart of its matchups.

import { FIRST_BATCH, playBatch } from "./batches.js";
import { element } from "./dom.js";
import { deckName, shipped } from "./lists.js";
import { shareInterval, weightedShare } from "./statistics.js";

/** @typedef {{games: number, wins: number}} Score a draw is no win */
/**
 * @typedef {object} Gauntlet
 * @property {number} done
 * @property {number} total
 * @property {number} batch how many games to ask for next
 * @property {{list: string, blanks: boolean, strength: string, seed: number}} settings
 * @property {string} name
 * @property {Record<string, Score>} scores by opponent
 * @property {string[]} notes
 */

/**
 * @param {Gauntlet["settings"]} settings
 * @param {number} total
 * @returns {Gauntlet}
 */
export function newGauntlet(settings, total) {
  const name = deckName(settings.list);
  return { done: 0, total, batch: FIRST_BATCH, settings, name, scores: {}, notes: [] };
}

/**
 * @param {Gauntlet} gauntlet
 * @returns {Promise<Gauntlet>}
 */
export async function playGauntlet(gauntlet) {
  const fields = { ...gauntlet.settings, done: gauntlet.done };
  const { played, done, batch } = await playBatch("gauntlet", fields, gauntlet);
  const scores = { ...gauntlet.scores };
  for (const { opponent, is_won: isWon } of played.games) {
    const { games = 0, wins = 0 } = scores[opponent] ?? {};
    scores[opponent] = { games: games + 1, wins: wins + Number(isWon === true) };
  }
  const notes = [...new Set([...gauntlet.notes, ...played.notes])];
  return { ...gauntlet, done, batch, scores, notes };
}

/**
 * @param {string} className
 * @param {number[]} ends two shares
 */
function span(className, ends) {
  const made = element("span", className);
  made.style.setProperty("--from", String(Math.min(...ends)));
  made.style.setProperty("--to", String(Math.max(...ends)));
  return made;
}

/** @param {Score & {title: string, share: number}} matchup */
function row({ title, share, games, wins }) {
  const [rate, interval] = [wins / games, shareInterval(wins, games)];
  const bars = [span(rate < 0.5 ? "behind" : "ahead", [0.5, rate]), span("whisker", interval)];
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, title),
    element("td", "optional", `${(100 * share).toFixed(1)}%`),
    element("td", "plot", element("div", "odds", bars)),
    element("td", "rate", `${(100 * rate).toFixed(0)}%`),
    element("td", "optional", interval.map((end) => (100 * end).toFixed(0)).join(" to ")),
    element("td", "games", String(games)),
  );
}

/** @param {Gauntlet} gauntlet */
export function drawGauntlet({ name, scores, notes }) {
  const whole = shipped.reduce((sum, deck) => sum + deck.share, 0);
  const matchups = shipped
    .filter((deck) => deck.name in scores)
    .map((deck) => ({ ...scores[deck.name], title: deck.title, share: deck.share / whole }));
  const { mean, margin } = weightedShare(matchups);
  const [rate, spread] = [mean, margin].map((share) => (100 * share).toFixed(1));
  const heading = (/** @type {string} */ words, className = "") =>
    element("th", { scope: "col", className }, words);
  const headings = [
    heading("Opponent"),
    heading("Of the field", "optional"),
    heading("Even", "even"),
    heading("Won"),
    heading("Interval", "optional"),
    heading("Games"),
  ];
  return [
    element("p", "verdict", `${name} wins ${rate}% ± ${spread} against the field.`),
    element(
      "section",
      "sheet wide",
      element(
        "table",
        "matchups",
        element("thead", {}, element("tr", {}, headings)),
        element("tbody", {}, matchups.map(row)),
      ),
      notes.map((note) => element("p", "aside", note)),
    ),
  ];
}
