// Reads a game log, in the format of docs/matches.md. It never leaves the browser.

/** @import { Decision, Log } from "./types.js" */

const VERSION = 1;
const MOST_BYTES = 400e6;
const GZIP_MAGIC = 0x1f8b;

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
    )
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
      [state.picked, state.opponent.graveyard].every((zone) => optional(zone, listOf(isCard))) &&
      [state.turn, state.life, state.opponent.life].every(Number.isFinite) &&
      isText(state.phase) &&
      optional(state.source, isCard) &&
      (!isObject(state.mana_pool) || Object.values(state.mana_pool).every(isAmount)),
    choice: isAmount(choice) && choice < request?.options?.length,
    scores: optional(
      scores,
      (list) => listOf(Number.isFinite)(list) && list.length === request?.options?.length,
    ),
    latency_ms: Number.isFinite(latency),
    clock_ms: optional(clock, Number.isFinite),
    expected_turn: optional(expected, Number.isFinite),
  };
  return Object.entries(checks).find(([, isSound]) => !isSound)?.[0];
}

/**
 * @param {string} text
 * @returns {Log}
 */
function parse(text) {
  /** @type {Log} */
  const log = { pilot: "?", engine: "?", seed: null, decisions: [], isCutOff: false };
  /** @type {Decision["events"]} Those before the first decision are shown with it. */
  let events = [];
  const lines = text.split("\n");
  for (const [index, line] of lines.entries()) {
    if (!line.trim()) continue;
    let entry;
    try {
      entry = JSON.parse(line);
    } catch (error) {
      log.isCutOff = index > 0 && index === lines.length - 1;
      if (log.isCutOff) break;
      throw new Error(`line ${index + 1} is not JSON`, { cause: error });
    }
    if (entry?.version !== VERSION || !isText(entry.type))
      throw new Error(`line ${index + 1} is not of a game log of version ${VERSION}`);
    if (entry.type === "start") {
      Object.assign(log, {
        pilot: String(entry.pilot),
        engine: String(entry.engine),
        seed: entry.seed,
      });
    } else if (entry.type === "event") {
      events.push({ event: String(entry.event), detail: entry.detail });
    } else if (entry.type === "decision") {
      const field = flaw(entry);
      if (field) throw new Error(`line ${index + 1} has a decision whose ${field} cannot be read`);
      events = log.decisions.length > 0 ? [] : events;
      log.decisions.push({ ...entry, by: String(entry.by), line: index + 1, events });
    }
  }
  if (log.decisions.length === 0) throw new Error("it has no decision");
  return log;
}

/** @param {File} file plain or gzipped */
export async function readLog(file) {
  if (file.size > MOST_BYTES) throw new Error(`it is over ${MOST_BYTES / 1e6} MB`);
  const isGzipped =
    file.size > 1 && new DataView(await file.slice(0, 2).arrayBuffer()).getUint16(0) === GZIP_MAGIC;
  return parse(
    await new Response(
      isGzipped ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file,
    ).text(),
  );
}
