// A decision's options as a list, with what the pilot thinks of each.

import { inFull } from "./cards.js";
import { bar, element } from "./dom.js";
import { addPreview, withSymbols } from "./faces.js";
import { percent } from "./text.js";
import { describe } from "./words.js";

/** @import { Advice, Context, Option, Row } from "./types.js" */

/** @param {Option} option */
function declines({ action }) {
  return ["pass", "no", "done", "keep"].includes(action);
}

/**
 * A row for each option, in the engine's order.
 * @param {Option[]} options
 * @param {Context} context
 * @param {Advice | null} [advice]
 * @returns {Row[]}
 */
export function rowsOf(options, context, advice) {
  // A keep or a mulligan is judged by its turn, and a probability beside that would tell another
  // story.
  const figure = (/** @type {number} */ index) => {
    const turn = advice?.turns?.[index];
    if (advice?.turns) return { figure: turn ? `turn ${turn.toFixed(2)}` : "" };
    return { score: advice?.scores?.[index] };
  };
  return options.map((option, index) => ({
    index,
    words: describe(option, context),
    card: option.card ? inFull(option.card) : undefined,
    isAdvised: index === advice?.choice,
    ...figure(index),
  }));
}

/**
 * The rows that a player chooses from. Identical options are one, and the order never depends on
 * the advice: the option that declines is first.
 * @param {Option[]} options
 * @param {Context} context
 * @param {Advice | null} [advice]
 * @param {unknown[]} [places] where each option's card is
 */
export function distinctRows(options, context, advice, places = []) {
  /** @type {Map<string, Row>} */
  const rows = new Map();
  for (const row of rowsOf(options, context, advice)) {
    const key = JSON.stringify([row.words, { ...row.card, id: 0 }, places[row.index]]);
    const like = rows.get(key);
    const score = row.score === undefined ? undefined : row.score + (like?.score ?? 0);
    rows.set(key, { ...(like && !row.isAdvised ? like : row), score });
  }
  const rank = (/** @type {Row} */ row) => Number(!declines(options[row.index]));
  return [...rows.values()].sort((one, other) => rank(one) - rank(other));
}

/**
 * @param {Row[]} rows
 * @param {(row: Row, event: MouseEvent) => void} [take] makes each row a button
 */
export function optionList(rows, take) {
  const item = (/** @type {Row} */ row, /** @type {number} */ place) => {
    const figure = row.score === undefined ? row.figure : percent(row.score);
    const key = { ariaHidden: "true", className: place < 9 ? "" : "none" };
    const parts = [
      bar(row.score ?? 0),
      take && element("kbd", key, String(Math.min(place + 1, 9))),
      element("span", "words", withSymbols(row.words)),
      row.isAdvised && element("span", "tag", take ? "pilot" : "chosen"),
      row.tag && element("span", "tag better", row.tag),
      figure && element("span", "score", figure),
    ];
    const className = `option ${row.isAdvised ? "advised" : ""}`;
    const made = take
      ? element("button", { type: "button", className, name: `option-${place}` }, parts)
      : element("div", className, parts);
    made.dataset.index = String(row.index);
    if (take) made.onclick = (event) => take(row, event);
    if (row.card) addPreview(made, row.card);
    return element("li", {}, made);
  };
  return element("ol", "options", rows.map(item));
}
