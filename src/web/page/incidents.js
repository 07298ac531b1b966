// A log's own events in words: the end of a game, and whatever went wrong with the engine.

import { isInDuel } from "./log.js";
import { outcome } from "./summary.js";
import { capital, listed, spaced } from "./text.js";

/** @import { Decision } from "./types.js" */

const TRON_LANDS = ["Urza's Mine", "Urza's Power Plant", "Urza's Tower"];
const LONGEST = 300;

/**
 * What an engine calls something, whether it gave a word, a sentence or an object.
 * @param {any} thing
 * @returns {string}
 */
function named(thing) {
  if (typeof thing === "string")
    return (/\s/.test(thing) ? thing : spaced(thing)).slice(0, LONGEST);
  const name = thing?.message ?? thing?.reason ?? thing?.action ?? thing?.kind ?? thing?.type;
  return name ? named(name) : "";
}

/** @param {string} words */
function inMidSentence(words) {
  return words.replace(/^(?!Tron)./, (letter) => letter.toLowerCase());
}

/**
 * @param {any} detail
 * @param {Decision} decision the last one of the game
 */
export function gameEnd(detail, decision) {
  const { deck } = decision.request;
  const { winner_slot: winner, tron_turn: tronTurn, turns } = detail?.outcome ?? {};
  const isTron = deck === "tron" || TRON_LANDS.every((land) => Object(deck)[land] > 0);
  if (tronTurn) return outcome("tron", tronTurn);
  if (detail?.turn) return outcome(detail.goal ?? (isTron ? "tron" : "kill"), detail.turn);
  if (typeof winner !== "number") return "No winner";
  if (winner !== detail.slot) return "Lost";
  return isInDuel(decision) || !turns ? "Won" : outcome("kill", decision.request.state.turn);
}

/**
 * @param {Decision["events"][number]} entry
 * @param {Decision} decision the one before it
 */
export function incident({ event, detail }, decision) {
  const aside = (/** @type {unknown} */ thing) => (named(thing) ? ` (${named(thing)})` : "");
  const score = Array.isArray(detail?.scores) ? detail.scores.join(" to ") : "";
  const reason = named(detail?.error) || "it gave no reason";
  switch (event) {
    case "game_end":
      return `Game over: ${inMidSentence(gameEnd(detail, decision))}`;
    case "reject":
      return `The engine refused the play${aside(detail?.action)}: ${reason}`;
    case "timeout":
      return "Time ran out, and the host acted for the player";
    case "late_answer":
      return "The answer came too late to be sent";
    case "stale_answer":
      return "The engine had moved on before the answer came";
    case "no_legal_action":
      return `The engine took none of the plays on offer${aside(detail?.prompt)}`;
    case "unknown_prompt":
      return `The engine asked something that deckpilot cannot describe${aside(detail?.prompt)}`;
    case "disconnect":
      return `The connection was lost: ${named(detail?.cause)}`;
    case "stuck":
      return `The engine could not go on: ${named(detail?.cause)}`;
    case "skipped":
      return "The game was skipped, as it put the player on the other side";
    case "limits":
      return `The game met the simulator's limits on ${listed([detail?.limits].flat().map(named))}`;
    case "match_end":
      return `The match is over${score && `, ${score}`}`;
    case "host_result":
      return `The host gave its result${score && `, ${score}`}`;
    default:
      return capital(spaced(event));
  }
}
