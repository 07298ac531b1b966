// The events of a logged game, for its story. Each is `at` the first decision that could see it.

import { findTargets, inFull, nameOf } from "./cards.js";
import { gameEnd } from "./incidents.js";
import { eventsBetween, playUpTo } from "./inference.js";
import { isInDuel, isOpening } from "./log.js";

/** @import { Decision, GameEvent, NamedTarget } from "./types.js" */

/** @param {Decision} decision */
function endOf(decision) {
  return decision.events.find(({ event }) => event === "game_end")?.detail;
}

/** @param {Decision[]} decisions whether the engine told what happened, as it once did not */
export function hasEvents(decisions) {
  return decisions.some(({ request }) => request.state.events?.length);
}

/**
 * The targets that the player chose in the steps just before this decision.
 * @param {Decision[]} decisions
 * @param {number} place
 * @param {string} source
 * @returns {NamedTarget[]}
 */
function chosenTargets(decisions, place, source) {
  const targets = [];
  for (let step = place - 1; decisions[step] && decisions[step].request.kind !== "main"; step--) {
    const { request, choice } = decisions[step];
    const [{ action, player, card }, asker] = [request.options[choice], request.state.source];
    if (action === "target" && asker && nameOf(asker) === source)
      targets.unshift({ player: player ?? inFull(card ?? "").controller ?? "self", card });
  }
  return targets;
}

/**
 * @param {GameEvent} event
 * @param {Decision[]} decisions
 * @param {number} place of the next decision, if there is one
 */
function withTargets(event, decisions, place) {
  if (!["cast", "activate"].includes(event.event) || !event.card) return event;
  const [name, state] = [nameOf(event.card), decisions[place]?.request.state];
  const isThePlay = (/** @type {import("./types.js").Card} */ entry) =>
    entry.name === name && entry.controller === event.player && !entry.play?.triggered;
  const chosen = event.player === "self" ? chosenTargets(decisions, place, name) : [];
  const seen = state
    ? findTargets(state, state.stack.map(inFull).findLast(isThePlay)?.targets)
    : [];
  return { ...event, targets: chosen.length > 0 ? chosen : seen };
}

/**
 * What followed a game's last decision. An older log tells only how it ended.
 * @param {Decision[]} decisions
 * @param {number} place
 * @returns {GameEvent[]}
 */
function lastEvents(decisions, place) {
  const last = decisions[place];
  const end = endOf(last);
  const { state } = last.request;
  const lives = isInDuel(last) ? end?.outcome?.final_life : undefined;
  /** @type {GameEvent[]} */
  const all = end?.events?.length ? end.events : playUpTo(decisions, place);
  // Phase clears the loser's cards away into exile.
  const told = all.slice(0, all.findLastIndex(({ to }) => to !== "exile") + 1);
  const untold = (/** @type {string} */ player, /** @type {number} */ change) => {
    const steps = told.filter((it) => it.event === "life" && it.player === player);
    const amount = steps.reduce((rest, step) => rest - (step.amount ?? 0), change);
    return amount ? [{ event: "life", player, amount }] : [];
  };
  const changes = [
    ...untold("opponent", lives?.[1 - end?.slot] - state.opponent.life),
    ...untold("self", lives?.[end?.slot] - state.life),
  ];
  return [
    ...told,
    // Nothing says in whose turn they came.
    ...(changes.length > 0 ? [{ event: "ending" }, ...changes] : []),
    ...(end ? [{ event: "result", text: `${gameEnd(end, last)}.` }] : []),
  ];
}

/**
 * @param {Decision[]} decisions
 * @returns {GameEvent[]}
 */
export function eventsOf(decisions) {
  const isTold = hasEvents(decisions);
  const startsGame = (/** @type {number} */ place) => {
    const [before, next] = [decisions[place - 1], decisions[place]];
    return !before || !next || endOf(before) || (isOpening(next) && !isOpening(before));
  };
  return decisions.flatMap((decision, place) => {
    const { state, options } = decision.request;
    const { action } = options[decision.choice];
    const inferred = () => (startsGame(place) ? [] : eventsBetween(decisions, place));
    /** @type {GameEvent[]} */
    const before = (isTold ? (state.events ?? []) : inferred()).map((event) =>
      withTargets(event, decisions, place),
    );
    if (startsGame(place) && place > 0) before.unshift({ event: "game" });
    if (action === "keep") before.push({ event: "keep", amount: 7 - state.mulligans });
    if (action === "mulligan") before.push({ event: "mulligan" });
    if (!isOpening(decision)) {
      const lives = { self: state.life, opponent: state.opponent.life };
      before.push({ event: "position", player: state.active ? "self" : "opponent", lives });
    }
    const after = (startsGame(place + 1) ? lastEvents(decisions, place) : []).map((event) =>
      withTargets(event, decisions, place + 1),
    );
    return [...before, ...after].map((event) => ({ ...event, at: place }));
  });
}
