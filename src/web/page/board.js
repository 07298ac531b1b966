// A state, as both the table and a replay show it.

import { cardRow, colors, inFull, isLand, withSymbols } from "./cards.js";
import { element, field } from "./dom.js";

/** @import { Card, State, WireCard } from "./types.js" */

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
const MOST_SPREAD = 10;

/** The piles that are open stay so from one position to the next. */
const openPiles = new Set();
let showsText = false;

/** A narrow screen shows the cards' text only on request. */
function textSwitch() {
  const box = element("input", { type: "checkbox", checked: showsText });
  box.onchange = () =>
    box.closest(".board")?.classList.toggle("with-text", (showsText = box.checked));
  return element("div", "text-switch", field("Card text", box));
}

/** @param {State} state */
function floating({ mana_pool: pool }) {
  if (typeof pool === "string") return pool.replace(/[{}]/g, "").replace(/./g, "{$&}");
  if (typeof pool === "number") return pool > 0 ? `{${pool}}` : "";
  return Object.entries(pool ?? {})
    .map(([color, amount]) => (amount > 9 ? `${amount}{${color}}` : `{${color}}`.repeat(amount)))
    .join("");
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
    lands.length > 0 && cardRow(lands, { isSmall: true }),
  );
}

/**
 * Names alone, which open to whole cards.
 * @param {string} title
 * @param {Card[]} cards
 */
function pile(title, cards) {
  const whole = element(
    "details",
    { open: openPiles.has(title) },
    element("summary", {}, "Read the cards"),
    cardRow(cards),
  );
  whole.ontoggle = () => (whole.open ? openPiles.add(title) : openPiles.delete(title));
  return zone(title, cards, cardRow(cards, { isSmall: true }), whole);
}

/**
 * @param {State} state
 * @param {{isOpening: boolean, library?: number, looking?: WireCard[]}} more
 */
export function board(state, { isOpening, library, looking = [] }) {
  const cards = (/** @type {WireCard[] | undefined} */ zone) => (zone ?? []).map(inFull);
  const [own, theirs, stack, hand] = [
    state.battlefield,
    state.opponent.battlefield,
    state.stack,
    state.hand,
  ].map(cards);
  const [theirGraveyard, picked] = [state.opponent.graveyard, state.picked].map(cards);
  const turn = `${state.active ? "Turn" : "Their turn after"} ${state.turn}`;
  const figures = element(
    "dl",
    "figures",
    isOpening
      ? figure(
          `On the ${state.active ? "play" : "draw"}`,
          `${state.mulligans} mulligans`.replace(/^1 mulligans/, "1 mulligan"),
        )
      : figure(PHASES[state.phase] ?? state.phase, turn),
    figure("Opponent", `${state.opponent.life} life`),
    figure("You", `${state.life} life`),
    !isOpening && figure("Untapped", untappedLands(own) || "none"),
    floating(state) && figure("Floating", floating(state)),
    !isOpening && figure("Land drop", state.land_played ? "used" : "open"),
    library !== undefined && figure("Library", String(library)),
    state.opponent.hand_size !== undefined &&
      figure("Their hand", String(state.opponent.hand_size)),
  );
  return element(
    "div",
    `board ${showsText ? "with-text" : ""}`,
    element("div", "status", figures, textSwitch()),
    theirs.length > 0 && permanents("Their battlefield", theirs),
    looking.length > 0 && zone("Top of the library", cards(looking), cardRow(cards(looking))),
    stack.length > 0 &&
      zone("Stack, top first", stack, cardRow(stack.toReversed(), { inOrder: true })),
    !isOpening && permanents("Battlefield", own),
    zone("Hand", hand, cardRow(hand, { inOrder: hand.length <= MOST_SPREAD })),
    picked.length > 0 && zone("Chosen so far", picked, cardRow(picked, { isSmall: true })),
    !isOpening &&
      element(
        "div",
        "piles",
        pile("Graveyard", cards(state.graveyard)),
        pile("Exile", cards(state.exile)),
        theirGraveyard.length > 0 && pile("Their graveyard", theirGraveyard),
      ),
  );
}
