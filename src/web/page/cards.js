// What the page knows of a card, and how it is named.

/** @import { Card, NamedTarget, Side, State, Target, WireCard } from "./types.js" */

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

/** @param {WireCard} card */
export function nameOf(card) {
  return inFull(card).name;
}

/** @param {Card} card */
export function isLand(card) {
  return /\bLand\b/.test(card.type_line ?? "");
}

/** @param {Card} card */
export function isCreature(card) {
  return /\bCreature\b/.test(card.type_line ?? "");
}

/** @param {Card} card */
export function colors(card) {
  const basic = Object.entries(LAND_COLORS).filter(([type]) => card.type_line?.includes(type));
  const made = isLand(card)
    ? (card.oracle_text?.match(/Add [^.]*/g)?.join("") ?? "")
    : (card.mana_cost ?? "");
  return [...new Set([...basic.map(([, color]) => color), ...(made.match(/[WUBRG]/g) ?? [])])];
}

/**
 * The card with this `id`, and whose it is.
 * @param {State} state
 * @param {unknown} id
 * @returns {NamedTarget | undefined}
 */
export function findCard(state, id) {
  const { opponent } = state;
  /** @type {[Side, (WireCard[] | undefined)[]][]} */
  const sides = [
    ["self", [state.battlefield, state.graveyard, state.exile, state.stack]],
    ["opponent", [opponent.battlefield, opponent.graveyard, opponent.exile]],
  ];
  for (const [side, zones] of id === undefined ? [] : sides) {
    const cards = zones.flatMap((zone) => zone ?? []).map(inFull);
    const card = cards.find((card) => card.id === id && !card.ability);
    if (card) return { player: card.controller ?? side, card };
  }
}

/**
 * @param {State} state
 * @param {Target[]} [targets]
 * @returns {NamedTarget[]}
 */
export function findTargets(state, targets = []) {
  return targets.flatMap(({ player, card }) =>
    player ? [{ player }] : (findCard(state, card) ?? []),
  );
}

/** @param {NamedTarget} target */
export function targetName({ player, card }) {
  if (card) return `${player === "self" ? "your" : "their"} ${nameOf(card)}`;
  return player === "self" ? "you" : "the opponent";
}
