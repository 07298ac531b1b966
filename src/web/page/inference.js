// Pieces together what happened between two decisions of a log that has no events, from the play
// that was chosen and from how the positions differ.

import { inFull, isLand } from "./cards.js";
import { isOpening } from "./log.js";

/** @import { Card, Decision, GameEvent, Side, State, WireCard } from "./types.js" */

/**
 * The cards of one list that the other has no copy of.
 * @param {WireCard[] | undefined} cards
 * @param {WireCard[] | undefined} others
 */
function without(cards = [], others = []) {
  const names = others.map((card) => inFull(card).name);
  return cards.map(inFull).filter((card) => {
    const place = names.indexOf(card.name);
    return place < 0 || !names.splice(place, 1);
  });
}

/**
 * @param {string} event
 * @param {Side} player
 * @param {WireCard[]} cards
 * @param {object} [more]
 * @returns {GameEvent[]}
 */
function each(event, player, cards, more) {
  return cards.map((card) => ({ event, player, card, ...more }));
}

/**
 * @param {Decision} decision
 * @returns {GameEvent[]}
 */
function ownPlay({ request, choice }) {
  const { action, card, attackers = [], blocks = [] } = request.options[choice];
  const isPlay = ["play_land", "cast", "activate", "plot"].includes(action);
  const isDiscard = request.kind === "discard";
  return [
    ...each(isDiscard ? "discard" : action, "self", card && (isPlay || isDiscard) ? [card] : []),
    ...each("attack", "self", attackers),
    ...each(
      "block",
      "self",
      blocks.map(({ blocker }) => blocker),
    ),
  ];
}

/**
 * The play that the decision before this one completed. A cast waits for its targets, and a
 * declaration for its last creature.
 * @param {Decision[]} decisions
 * @param {number} place
 */
function completedPlay(decisions, place) {
  const [last, { request }] = [decisions[place - 1], decisions[place]];
  const { kind, state } = last.request;
  const grows = /^(attack|block)$/.test(kind) && request.kind === kind;
  if ((grows && request.state.turn === state.turn) || request.kind === "target") return [];
  return playUpTo(decisions, place - 1);
}

/**
 * The play that this decision made, or chose a target for.
 * @param {Decision[]} decisions
 * @param {number} place
 */
export function playUpTo(decisions, place) {
  const { request, choice } = decisions[place];
  if (request.options[choice].action === "cancel") return [];
  while (place > 0 && decisions[place].request.kind === "target") place--;
  return ownPlay(decisions[place]);
}

/** @param {Decision} decision it rises by one with each turn, and is odd in the player's own */
function turnIndex(decision) {
  const { turn, active } = decision.request.state;
  if (isOpening(decision)) return active ? 0 : -1;
  return 2 * turn - Number(active);
}

/** @param {State} state */
function theirSpells({ stack }) {
  return stack.map(inFull).filter((card) => card.controller === "opponent" && !card.ability);
}

/**
 * @param {State} before
 * @param {State} after
 */
function theirPlays(before, after) {
  const [was, is] = [before.opponent, after.opponent];
  const arrived = without(without(is.battlefield, was.battlefield), theirSpells(before));
  const isToken = (/** @type {Card} */ card) => card.token || !(card.mana_cost || isLand(card));
  const fromElsewhere = [...without(was.battlefield, is.battlefield), ...theirSpells(before)];
  const attackers = (/** @type {State} */ state) =>
    state.opponent.battlefield.filter((card) => inFull(card).attacking);
  const isSameTurn = before.turn === after.turn && before.active === after.active;
  const spent = without(without(is.graveyard, was.graveyard), fromElsewhere);
  const cards = arrived.filter((card) => !isToken(card));
  return [
    ...each("play_land", "opponent", cards.filter(isLand)),
    ...each("arrive", "opponent", without(cards, cards.filter(isLand))),
    ...each("discard", "opponent", spent.filter(isLand)),
    ...each("spend", "opponent", without(spent, spent.filter(isLand))),
    ...each("move", "opponent", arrived.filter(isToken), { to: "battlefield" }),
    ...each("cast", "opponent", without(theirSpells(after), theirSpells(before))),
    ...each("attack", "opponent", without(attackers(after), isSameTurn ? attackers(before) : [])),
  ];
}

/**
 * @param {Side} player
 * @param {{life: number, battlefield: WireCard[]}} before
 * @param {{life: number, battlefield: WireCard[]}} after
 * @returns {GameEvent[]}
 */
function losses(player, before, after) {
  const zones = { from: "battlefield", to: "graveyard" };
  return [
    ...each("move", player, without(before.battlefield, after.battlefield), zones),
    { event: "life", player, amount: after.life - before.life },
  ];
}

/**
 * What the opponent lost is put in the earlier turn, and the rest in the opponent's.
 * @param {Decision[]} decisions
 * @param {number} place of the later one
 * @returns {GameEvent[]}
 */
export function eventsBetween(decisions, place) {
  const pair = decisions.slice(place - 1, place + 1);
  const [[before, after], [first, last]] = [
    pair.map((it) => it.request.state),
    pair.map(turnIndex),
  ];
  /** @type {GameEvent[]} A log may skip any number of turns, and only the last few are told. */
  const turns = Array.from({ length: Math.max(0, Math.min(last - first, 100)) }, (_, step) => ({
    event: "turn",
    player: (first + step) % 2 === 0 ? "self" : "opponent",
  }));
  const throughTheirs = turns.findLastIndex((turn) => turn.player === "opponent") + 1;
  return [
    ...completedPlay(decisions, place),
    ...losses("opponent", before.opponent, after.opponent),
    ...turns.slice(0, throughTheirs),
    ...theirPlays(before, after),
    ...losses("self", before, after),
    ...turns.slice(throughTheirs),
  ];
}
