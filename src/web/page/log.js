// Checks the entries of a game log, in the format of docs/matches.md, and gives its decisions.

/** @import { Decision, Log } from "./types.js" */

/** @param {unknown} value */
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
/** @param {unknown} value */
const isText = (value) => typeof value === "string";
/** @type {(value: unknown, test: (value: any) => boolean) => boolean} */
const optional = (value, test) => value === undefined || value === null || test(value);
/** @type {(test: (value: any) => boolean) => (value: unknown) => boolean} */
const listOf = (test) => (value) => Array.isArray(value) && value.every(test);

/** @param {any} card */
function isCard(card) {
  if (isText(card)) return true;
  return (
    isObject(card) &&
    isText(card.name) &&
    [card.type_line, card.mana_cost, card.oracle_text].every(
      (text) => text === undefined || isText(text),
    ) &&
    (card.keywords === undefined || listOf(isText)(card.keywords)) &&
    (card.targets === undefined || listOf(isObject)(card.targets)) &&
    (card.counters === undefined || isObject(card.counters))
  );
}

/** @param {any} option */
function isOption(option) {
  const isBlock = (/** @type {any} */ block) => isCard(block?.blocker) && isCard(block?.attacker);
  return (
    isText(option?.action) &&
    optional(option.card, isCard) &&
    optional(option.text, isText) &&
    optional(option.attackers, listOf(isCard)) &&
    optional(option.blocks, listOf(isBlock))
  );
}

/** @param {any} event */
function isEvent(event) {
  return (
    isText(event?.event) && optional(event.card, isCard) && optional(event.amount, Number.isFinite)
  );
}

/**
 * The first field that the page could not show.
 * @param {any} entry
 */
function flaw({
  request,
  choice,
  scores,
  latency_ms: latency,
  clock_ms: clock,
  expected_turn: expected,
  win_chance: chance,
  values,
  line,
}) {
  const state = request?.state;
  const isAmount = (/** @type {any} */ amount) => Number.isInteger(amount) && amount >= 0;
  const checks = {
    "request.kind": isText(request?.kind),
    "request.options": listOf(isOption)(request?.options),
    "request.state":
      [
        state?.hand,
        state?.battlefield,
        state?.graveyard,
        state?.exile,
        state?.stack,
        state?.opponent?.battlefield,
      ].every(listOf(isCard)) &&
      [state.picked, state.opponent.graveyard, state.opponent.exile].every((zone) =>
        optional(zone, listOf(isCard)),
      ) &&
      [state.turn, state.life, state.opponent.life].every(Number.isFinite) &&
      isText(state.phase) &&
      [state.source, state.in_progress].every((card) => optional(card, isCard)) &&
      optional(state.events, listOf(isEvent)) &&
      [state.mana_pool, state.opponent.mana_pool].every(
        (pool) => !isObject(pool) || Object.values(pool).every(isAmount),
      ),
    choice: isAmount(choice) && choice < request?.options?.length,
    scores: optional(
      scores,
      (list) => listOf(Number.isFinite)(list) && list.length === request?.options?.length,
    ),
    latency_ms: Number.isFinite(latency),
    clock_ms: optional(clock, Number.isFinite),
    expected_turn: optional(expected, Number.isFinite),
    win_chance: optional(chance, Number.isFinite),
    values: optional(
      values,
      listOf((value) => optional(value, Number.isFinite)),
    ),
    line: optional(
      line,
      listOf((play) => isOption(play?.option)),
    ),
  };
  return Object.entries(checks).find(([, isSound]) => !isSound)?.[0];
}

/**
 * @param {any[]} entries
 * @returns {Log}
 */
export function logOf(entries) {
  /** @type {Log} */
  const log = { pilot: "?", engine: "?", seed: null, decisions: [] };
  /** @type {Decision["events"]} Those before the first decision are shown with it. */
  let events = [];
  for (const [index, entry] of entries.entries()) {
    const number = entry.line_number ?? index + 1;
    if (entry.type === "start") {
      Object.assign(log, {
        pilot: String(entry.pilot),
        engine: String(entry.engine),
        seed: entry.seed,
      });
    } else if (entry.type === "event") {
      if (!optional(entry.detail?.events, listOf(isEvent)))
        throw new Error(`line ${number} has events that cannot be read`);
      events.push({ event: String(entry.event), detail: entry.detail });
    } else if (entry.type === "decision") {
      const field = flaw(entry);
      if (field) throw new Error(`line ${number} has a decision whose ${field} cannot be read`);
      events = log.decisions.length > 0 ? [] : events;
      log.decisions.push({ ...entry, by: String(entry.by), line_number: number, events });
    }
  }
  if (log.decisions.length === 0) throw new Error("it has no decision");
  return log;
}

/** @param {Decision} decision whether it is about the opening hand */
export function isOpening({ request: { kind, state } }) {
  return (
    kind === "mulligan" || (kind === "bottom" && !state.source && state.battlefield.length === 0)
  );
}

/** @param {Decision} decision */
export function isInDuel({ request }) {
  return request.objective !== "goldfish";
}
