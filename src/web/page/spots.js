// Lets a card or a player on the board stand for the options that are about it.

import { inFull } from "./cards.js";
import { makeClickable } from "./dom.js";
import { describe } from "./words.js";

/** @import { Context, Dresser, Option, Place, Spot } from "./types.js" */

/**
 * @param {Option} option
 * @param {Place | null | undefined} place
 * @param {Spot} spot
 */
function isAbout(option, place, { card, zone, side }) {
  if (!card) return option.player === side && option.action === "target";
  if (!option.card || place?.zone !== zone || place?.side !== side) return false;
  const offered = inFull(option.card);
  if (offered.id !== undefined && zone !== "hand") return offered.id === card.id;
  return offered.name === card.name && Boolean(offered.tapped) === Boolean(card.tapped);
}

/**
 * A click takes the one option that there is. Of several, it points to them in the list.
 * @param {{options: Option[], places: (Place | null)[], advised?: number}} question
 * @param {Context} context
 * @param {(index: number, event: MouseEvent) => void} take
 * @returns {Dresser}
 */
export function clickableSpots({ options, places, advised }, context, take) {
  let count = 0;
  return (target, spot) => {
    const ways = [...options.keys()].filter((index) =>
      isAbout(options[index], places[index], spot),
    );
    if (ways.length === 0) return;
    const words = new Set(ways.map((index) => describe(options[index], context)));
    target.classList.toggle("suggested", ways.includes(advised ?? -1));
    makeClickable(target, `spot-${count++}`, (event) => {
      if (words.size === 1) return take(ways.find((way) => way === advised) ?? ways[0], event);
      const rows = [...document.querySelectorAll("button.option")].filter((row) => {
        const index = Number(/** @type {HTMLElement} */ (row).dataset.index);
        return row.classList.toggle("pointed", words.has(describe(options[index], context)));
      });
      rows[0]?.scrollIntoView({ block: "nearest" });
    });
  };
}
