// Both sides of a duel, with the step and the stack between them.

import { floating, foldedPile, MOST_SPREAD, textSwitch } from "./board.js";
import { findCard, findTargets, inFull, isCreature, isLand, nameOf, targetName } from "./cards.js";
import { element } from "./dom.js";
import { addPreview, cardRow, counterMarks, withSymbols } from "./faces.js";
import { counted, listed } from "./text.js";

/** @import { Size } from "./faces.js" */
/** @import { Card, Dresser, Side, Spot, State, WireCard } from "./types.js" */
/**
 * @typedef {object} Scene
 * @property {State} state
 * @property {boolean} isOpening
 * @property {string} [opponent] their name
 * @property {Spot[]} [offered] cards to choose from that are not on the board
 * @property {Dresser} [dress]
 * @property {(card: Card) => string[]} [notes] more marks for a permanent
 */

/** Each with the steps that it stands for. A log of the first release has only the phase. */
const STEPS = {
  Upkeep: ["untap", "upkeep"],
  Draw: ["draw"],
  Main: ["main1"],
  Combat: ["begin_combat", "combat"],
  Attackers: ["declare_attackers"],
  Blockers: ["declare_blockers"],
  Damage: ["first_strike_damage", "combat_damage", "end_combat"],
  "Second main": ["main2"],
  End: ["end", "cleanup"],
};

/**
 * How a permanent stands to other cards.
 * @param {Scene} scene
 * @param {Card} card
 */
function relations({ state, notes }, card) {
  const named = (/** @type {string} */ words, /** @type {unknown} */ id) => {
    const other = findCard(state, id)?.card;
    return other ? [`${words} ${nameOf(other)}`] : [];
  };
  const isAimedAt = (/** @type {Card} */ entry) =>
    card.id !== undefined && entry.targets?.some((target) => target.card === card.id);
  return [
    ...named("on", card.attached_to),
    ...named("blocks", card.blocking),
    ...(card.attacking && card.combat?.blocked ? ["blocked"] : []),
    ...(state.stack.map(inFull).some(isAimedAt) ? ["targeted"] : []),
    ...(notes?.(card) ?? []),
  ];
}

/**
 * @param {Scene} scene
 * @param {Side} side
 */
function battlefield(scene, side) {
  const { state, dress } = scene;
  const cards = (side === "self" ? state : state.opponent).battlefield.map(inFull);
  const row = (/** @type {Card[]} */ cards, /** @type {Size} */ size) =>
    cardRow(cards, {
      size,
      inOrder: size === "tile",
      notes: (card) => relations(scene, card),
      dress: (face, card) => dress?.(face, { card, zone: "battlefield", side }),
    });
  const others = cards.filter((card) => !isCreature(card));
  const landsFirst = others.toSorted(
    (one, other) =>
      Number(isLand(other)) - Number(isLand(one)) || one.name.localeCompare(other.name),
  );
  const rows = [row(cards.filter(isCreature), "tile"), row(landsFirst, "small")];
  return element(
    "section",
    { className: `side ${side}`, ariaLabel: side === "self" ? "Battlefield" : "Their battlefield" },
    side === "self" ? rows : rows.reverse(),
  );
}

/**
 * @param {Scene} scene
 * @param {Side} side
 */
function playerBar({ state, opponent = "Opponent", dress }, side) {
  const player = side === "self" ? state : state.opponent;
  const life = element(
    "div",
    "life",
    element("span", {}, side === "self" ? "You" : opponent),
    element("b", {}, String(player.life)),
  );
  dress?.(life, { side });
  const pile = (/** @type {string} */ title, /** @type {WireCard[]} */ cards = []) =>
    cards.length > 0 &&
    foldedPile(
      `${side} ${title}`,
      element("summary", {}, `${title} ${cards.length}`),
      cardRow(cards.map(inFull), { size: "small" }),
    );
  const mana = floating(player.mana_pool);
  const facts = [
    side === "opponent" && `Hand ${state.opponent.hand_size ?? 0}`,
    player.library_size !== undefined && `Library ${player.library_size}`,
    mana && `Floating ${mana}`,
    state.monarch === side && "The monarch",
    state.initiative === side && "The initiative",
    player.room,
    ...counterMarks(player.counters),
  ];
  return element(
    "section",
    { className: `player ${side}`, ariaLabel: side === "self" ? "You" : "Opponent" },
    life,
    facts.map((fact) => fact && element("span", {}, withSymbols(String(fact)))),
    pile("Graveyard", player.graveyard),
    pile("Exile", player.exile),
    side === "self" && textSwitch(),
  );
}

/** @param {Scene} scene */
function steps({ state, isOpening }) {
  const now = state.step ?? state.phase;
  const turn = state.active ? `Your turn ${state.turn}` : "Their turn";
  const mulligans = counted(state.mulligans, "mulligan");
  const opening = `On the ${state.active ? "play" : "draw"}, ${mulligans}`;
  return element(
    "div",
    `steps ${state.active ? "self" : "opponent"}`,
    element("b", "turn", isOpening ? opening : turn),
    !isOpening &&
      element(
        "ol",
        { ariaLabel: "Steps" },
        Object.entries(STEPS).map(([name, steps]) =>
          element("li", { ariaCurrent: steps.includes(now) ? "step" : null }, name),
        ),
      ),
  );
}

/**
 * @param {Scene} scene
 * @param {Card} card
 */
function stackEntry({ state, dress }, card) {
  const side = card.controller ?? "self";
  const targets = findTargets(state, card.targets).map(targetName);
  const x = card.play?.x ? `, X = ${card.play.x}` : "";
  const whose = `${side === "self" ? "Your" : "Their"} ${card.ability ? "ability" : "spell"}${x}`;
  const entry = element(
    "li",
    `spell ${side}`,
    element("p", {}, element("b", {}, card.name), " ", element("span", "whose", whose)),
    targets.length > 0 && element("p", "aim", `→ ${listed(targets)}`),
    element("p", "says", withSymbols(String(card.play?.text ?? card.oracle_text ?? ""))),
  );
  addPreview(entry, card);
  dress?.(entry, { card, zone: "stack", side });
  return entry;
}

/** @param {Scene} scene */
function middle(scene) {
  const { state, offered = [], dress } = scene;
  const group = (/** @type {string} */ title, /** @type {HTMLElement} */ contents) =>
    contents.children.length > 0 &&
    element("section", { ariaLabel: title }, element("h3", {}, title), contents);
  const stack = state.stack.toReversed().map((card) => stackEntry(scene, inFull(card)));
  const spots = new Map(offered.map((spot) => [/** @type {Card} */ (spot.card), spot]));
  const choices = cardRow([...spots.keys()], {
    size: "tile",
    notes: (card) => [
      `${spots.get(card)?.side === "self" ? "" : "their "}${spots.get(card)?.zone}`,
    ],
    dress: (face, card) => dress?.(face, /** @type {Spot} */ (spots.get(card))),
  });
  return element(
    "div",
    "middle",
    group("Stack, top first", element("ol", "stack", stack)),
    group("On offer", choices),
    group("Chosen so far", cardRow((state.picked ?? []).map(inFull), { size: "small" })),
  );
}

/** @param {Scene} scene */
export function duelBoard(scene) {
  const hand = scene.state.hand.map(inFull);
  const handRow = cardRow(hand, {
    inOrder: hand.length <= MOST_SPREAD,
    dress: (face, card) => scene.dress?.(face, { card, zone: "hand", side: "self" }),
  });
  return element(
    "div",
    "board duel",
    playerBar(scene, "opponent"),
    battlefield(scene, "opponent"),
    element("div", "between", steps(scene), middle(scene)),
    battlefield(scene, "self"),
    element(
      "div",
      "near",
      playerBar(scene, "self"),
      element("section", { className: "hand", ariaLabel: "Hand" }, handRow),
    ),
  );
}
