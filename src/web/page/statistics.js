// Means and shares, with their 95% intervals.

/** @typedef {Record<number, number>} Counts how often each value came up */

export const Z95 = 1.959964;

/**
 * @param {Counts} counts
 * @param {number} value
 * @returns {Counts}
 */
export function withOneMore(counts, value) {
  return { ...counts, [value]: 1 + (counts[value] ?? 0) };
}

/** @param {Counts} counts */
export function meanAndMargin(counts) {
  const total = (/** @type {(value: number) => number} */ of) =>
    Object.entries(counts).reduce((sum, [value, count]) => sum + count * of(Number(value)), 0);
  const size = total(() => 1);
  const mean = total((value) => value) / size;
  const squares = total((value) => (value - mean) ** 2);
  return { mean, margin: Z95 * Math.sqrt(squares / (size - 1) / size) };
}

/**
 * Wilson's, which holds for few games and near 0 and 1 too.
 * @param {number} wins
 * @param {number} games
 */
export function shareInterval(wins, games) {
  const centre = (wins + Z95 ** 2 / 2) / (games + Z95 ** 2);
  const margin =
    (Z95 / (games + Z95 ** 2)) * Math.sqrt((wins * (games - wins)) / games + Z95 ** 2 / 4);
  return [Math.max(0, centre - margin), Math.min(1, centre + margin)];
}

/**
 * The share of wins, where each part counts for its `share` however often it was played.
 * @param {{share: number, wins: number, games: number}[]} parts
 */
export function weightedShare(parts) {
  const total = (/** @type {(part: (typeof parts)[number]) => number} */ of) =>
    parts.reduce((sum, part) => sum + of(part), 0);
  const squares = (/** @type {number} */ wins, /** @type {number} */ games) =>
    wins * (1 - wins / games);
  const [whole, allGames] = [total((part) => part.share), total((part) => part.games)];
  // A few games may all end alike, so the spread of all counts for one more.
  const usual =
    squares(
      total((part) => part.wins),
      allGames,
    ) / Math.max(1, allGames - 1);
  const variance = total(
    ({ share, wins, games }) => (share / whole / games) ** 2 * (squares(wins, games) + usual),
  );
  const mean = total(({ share, wins, games }) => ((share / whole) * wins) / games);
  return { mean, margin: Z95 * Math.sqrt(variance) };
}
