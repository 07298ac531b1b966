// A goldfish game's board, as both a game and a replay show it. It has the parts of a duel's too.

import { colors, inFull, isLand } from "./cards.js";
import { element, field, tick } from "./dom.js";
import { cardRow, withSymbols } from "./faces.js";
import { counted } from "./text.js";

/** @import { Card, Dresser, ManaPool, State, WireCard } from "./types.js" */

/** @type {Record<string, string>} */
const PHASES = {
  upkeep: "upkeep",
  draw: "draw step",
  main1: "first main",
  combat: "combat",
  main2: "second main",
  end: "end step",
};

/** A larger hand has its identical cards piled up. */
export const MOST_SPREAD = 10;

/** The piles that are open stay so from one position to the next. */
const openPiles = new Set();

/** A narrow screen shows the cards' text only on request. */
export function textSwitch() {
  const box = tick(document.body.classList.contains("with-text"));
  box.onchange = () => document.body.classList.toggle("with-text", box.checked);
  return element("div", "text-switch", field("Card text", box));
}

/** @param {ManaPool} [pool] */
export function floating(pool) {
  if (typeof pool === "string") return pool.replace(/[{}]/g, "").replace(/./g, "{$&}");
  if (typeof pool === "number") return pool > 0 ? `{${pool}}` : "";
  return Object.entries(pool ?? {})
    .map(([color, amount]) => (amount > 9 ? `${amount}{${color}}` : `{${color}}`.repeat(amount)))
    .join("");
}

/**
 * @param {string} title
 * @param {HTMLElement} summary
 * @param {HTMLElement} contents
 */
export function foldedPile(title, summary, contents) {
  const pile = element("details", { open: openPiles.has(title) }, summary, contents);
  pile.ontoggle = () => (pile.open ? openPiles.add(title) : openPiles.delete(title));
  return pile;
}

/** @param {Card[]} battlefield */
function untappedLands(battlefield) {
  const lands = battlefield.filter((card) => isLand(card) && !card.tapped);
  return lands.length > 8
    ? `${lands.length} lands`
    : lands.map((land) => `{${colors(land).join("/") || "C"}}`).join("");
}

/**
 * @param {string} label
 * @param {string} value
 */
function figure(label, value) {
  return element("div", "figure", element("dt", {}, label), element("dd", {}, withSymbols(value)));
}

/**
 * @param {string} title
 * @param {Card[]} cards
 * @param {...(HTMLElement | false)} rows
 */
function zone(title, cards, ...rows) {
  const heading = element("h3", {}, title, element("span", "count", String(cards.length)));
  return element(
    "section",
    { className: "zone", ariaLabel: title },
    heading,
    cards.length > 0 ? rows : element("p", "empty", "Empty"),
  );
}

/**
 * @param {string} title
 * @param {Card[]} cards
 */
function permanents(title, cards) {
  const [lands, others] = [cards.filter(isLand), cards.filter((card) => !isLand(card))];
  return zone(
    title,
    cards,
    others.length > 0 && cardRow(others),
    lands.length > 0 && cardRow(lands, { size: "small" }),
  );
}

/**
 * Names alone, which open to whole cards.
 * @param {string} title
 * @param {Card[]} cards
 */
function pile(title, cards) {
  const whole = foldedPile(title, element("summary", {}, "Read the cards"), cardRow(cards));
  return zone(title, cards, cardRow(cards, { size: "small" }), whole);
}

/**
 * @param {State} state
 * @param {boolean} isOpening
 * @param {number} [library]
 */
function figures(state, isOpening, library) {
  const turn = `${state.active ? "Turn" : "Their turn after"} ${state.turn}`;
  const mana = floating(state.mana_pool);
  return element(
    "dl",
    "figures",
    isOpening
      ? figure(`On the ${state.active ? "play" : "draw"}`, counted(state.mulligans, "mulligan"))
      : figure(PHASES[state.phase] ?? state.phase, turn),
    figure("Opponent", `${state.opponent.life} life`),
    figure("You", `${state.life} life`),
    !isOpening && figure("Untapped", untappedLands(state.battlefield.map(inFull)) || "none"),
    mana && figure("Floating", mana),
    !isOpening && figure("Land drop", state.land_played ? "used" : "open"),
    library !== undefined && figure("Library", String(library)),
  );
}

/**
 * @param {State} state
 * @param {{isOpening: boolean, library?: number, looking?: WireCard[], dress?: Dresser}} more
 */
export function board(state, { isOpening, library, looking = [], dress }) {
  const [own, theirs, stack, hand, picked, top] = [
    state.battlefield,
    state.opponent.battlefield,
    state.stack,
    state.hand,
    state.picked ?? [],
    looking,
  ].map((zone) => zone.map(inFull));
  const handRow = cardRow(hand, {
    inOrder: hand.length <= MOST_SPREAD,
    dress: (face, card) => dress?.(face, { card, zone: "hand", side: "self" }),
  });
  return element(
    "div",
    "board goldfish",
    element("div", "status", figures(state, isOpening, library), textSwitch()),
    theirs.length > 0 && permanents("Their battlefield", theirs),
    top.length > 0 && zone("Top of the library", top, cardRow(top)),
    stack.length > 0 &&
      zone("Stack, top first", stack, cardRow(stack.toReversed(), { inOrder: true })),
    !isOpening && permanents("Battlefield", own),
    zone("Hand", hand, handRow),
    picked.length > 0 && zone("Chosen so far", picked, cardRow(picked, { size: "small" })),
    !isOpening &&
      element(
        "div",
        "piles",
        pile("Graveyard", state.graveyard.map(inFull)),
        pile("Exile", state.exile.map(inFull)),
      ),
  );
}
