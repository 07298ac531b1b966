// Cards, drawn from their text.

import { element } from "./dom.js";

/** @import { Card, WireCard } from "./types.js" */

const LAND_COLORS = { Plains: "W", Island: "U", Swamp: "B", Mountain: "R", Forest: "G" };

/** @type {Map<string, Card>} */
const printed = new Map();

/** @param {(Card & {power_toughness: [number, number] | null})[]} cards */
export function learnPrinted(cards) {
  for (const { power_toughness: size, ...card } of cards) {
    printed.set(
      card.name.toLowerCase(),
      size ? { ...card, power: size[0], toughness: size[1] } : card,
    );
  }
}

/**
 * What the engine says of a card, and else what is printed on it.
 * @param {WireCard} card
 * @returns {Card}
 */
export function inFull(card) {
  const given = typeof card === "string" ? { name: card } : card;
  return { ...printed.get(given.name.toLowerCase().replace(/ token$/, "")), ...given };
}

/** @param {Card} card */
export function isLand(card) {
  return /\bLand\b/.test(card.type_line ?? "");
}

/** @param {string} text in which each `{R}` becomes a symbol */
export function withSymbols(text) {
  return text.split(/(\{[^{}]{1,5}\})/).map((part, index) => {
    if (index % 2 === 0) return part;
    const symbol = part.slice(1, -1);
    const className = `symbol ${/^[WUBRG]$/.test(symbol) ? symbol : ""}`;
    return element("span", { className, title: part }, symbol === "T" ? "↷" : symbol);
  });
}

/** @param {Card} card */
export function colors(card) {
  const basic = Object.entries(LAND_COLORS).filter(([type]) => card.type_line?.includes(type));
  const made = isLand(card)
    ? (card.oracle_text?.match(/Add [^.]*/g)?.join("") ?? "")
    : (card.mana_cost ?? "");
  return [...new Set([...basic.map(([, color]) => color), ...(made.match(/[WUBRG]/g) ?? [])])];
}

/** @param {Card} card */
function marks(card) {
  return [
    card.controller === "opponent" && "opponent's",
    card.ability && "ability",
    card.tapped && "tapped",
    card.summoning_sick && "summoning sick",
    card.attacking && "attacking",
    card.blocking !== undefined && "blocking",
    card.plotted && (card.plotted === "earlier" ? "plotted, ready" : "plotted this turn"),
    ...Object.entries(card.counters ?? {}).map(([kind, count]) => `${count} × ${kind}`),
  ].filter((mark) => typeof mark === "string");
}

/**
 * @param {Card} card
 * @param {number} copies
 * @param {boolean} isSmall only its name and marks
 */
function face(card, copies, isSmall) {
  const [color, ...others] = colors(card);
  const frame = others.length > 0 ? "gold" : (color ?? "");
  const lines = (card.oracle_text ?? "")
    .split("\n")
    .map((line) => element("p", {}, withSymbols(line)));
  const hasSize =
    card.power !== undefined &&
    card.toughness !== undefined &&
    card.type_line?.includes("Creature");
  return element(
    "li",
    {
      className: `card ${frame} ${isSmall ? "small" : ""} ${card.tapped ? "tapped" : ""}`,
      title: isSmall ? (card.oracle_text ?? "") : "",
    },
    element(
      "div",
      "title",
      element("b", {}, card.name),
      element("span", "cost", withSymbols(card.mana_cost ?? "")),
    ),
    !isSmall && element("div", "type", card.type_line),
    !isSmall && element("div", "rules", lines),
    element(
      "div",
      "foot",
      copies > 1 && element("span", "copies", `×${copies}`),
      marks(card).map((mark) => element("span", "mark", mark)),
      hasSize && !isSmall && element("span", "size", `${card.power}/${card.toughness}`),
    ),
  );
}

/**
 * @param {Card[]} cards
 * @param {{isSmall?: boolean, inOrder?: boolean}} [how] identical cards share a face, unless
 *   their order matters
 */
export function cardRow(cards, { isSmall = false, inOrder = false } = {}) {
  /** @type {Map<string, {card: Card, copies: number}>} */
  const piles = new Map();
  cards.forEach((card, place) => {
    const key = JSON.stringify({ ...card, id: inOrder ? place : 0 });
    piles.set(key, { card, copies: 1 + (piles.get(key)?.copies ?? 0) });
  });
  return element(
    "ul",
    "cards",
    [...piles.values()].map(({ card, copies }) => face(card, copies, isSmall)),
  );
}
