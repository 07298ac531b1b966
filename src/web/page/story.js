// What each side did, turn by turn, from the events that a player saw.

import { nameOf, targetName } from "./cards.js";
import { element } from "./dom.js";
import { counted, listed } from "./text.js";

/** @import { GameEvent, Side } from "./types.js" */
/**
 * @typedef {object} Line
 * @property {Side} [side] whom it is about
 * @property {string} phrase `…` stands for the names, and `#` for the amount
 * @property {string[]} names
 * @property {number} amount
 * @property {number} at the event's own, or else its index
 * @property {number} [life] after it
 */
/** @typedef {{title: string, side?: Side, lines: Line[]}} Turn */

const PHRASES = new Map(
  Object.entries({
    mulligan: "mulligan",
    keep: "keep #",
    play_land: "play …",
    cast: "cast …",
    activate: "activate …",
    plot: "plot …",
    attack: "attack with …",
    block: "block with …",
    discard: "discard …",
    reveal: "reveal …",
    draw: "draw #",
    arrive: "play …",
    spend: "cast or discard …",
  }),
);
/** By the zones from and to. A spell that resolves, or is done with, is not told again. */
const MOVES = new Map(
  Object.entries({
    "> battlefield": "create …",
    "battlefield > graveyard": "lose …",
    "battlefield > exile": "lose … to exile",
    "battlefield > library": "lose … to the library",
    "battlefield > hand": "get … back in hand",
    "stack > hand": "get … back in hand",
    "graveyard > hand": "get … back from the graveyard",
    "graveyard > battlefield": "return … from the graveyard",
    "graveyard > library": "put … from the graveyard into the library",
    "graveyard > exile": "have … exiled from the graveyard",
    "library > hand": "take … from the library",
    "library > battlefield": "fetch …",
    "library > graveyard": "mill …",
    "library > exile": "exile … from the library",
    "hand > battlefield": "put … onto the battlefield",
    "hand > graveyard": "discard …",
    "hand > exile": "have … exiled from the hand",
    "hand > library": "put … back in the library",
    "exile > battlefield": "get … back from exile",
    "exile > hand": "take … from exile",
  }),
);
/** What goes without saying before an event of the same card, such as a madness card's exile. */
const RETOLD = new Map([
  ["discard", "have … exiled from the hand"],
  ["activate", "lose …"],
  ["play_land", "get … back from exile"],
]);
const FIRST_PLAYS = ["play_land", "cast", "activate"];
const STARTING_LIFE = 20;

/** @param {GameEvent} event */
function phraseOf({ event, from, to, card, amount = 0, targets = [] }) {
  if (event === "move") return MOVES.get(`${from ?? ""} > ${to}`.trim());
  if (event === "life") return amount === 0 ? undefined : amount < 0 ? "lose life" : "gain life";
  if (event === "damage") return card && amount > 0 ? "take damage on …" : undefined;
  const phrase = PHRASES.get(event);
  return phrase && targets.length > 0 ? `${phrase}, targeting` : phrase;
}

class Teller {
  /** @type {Turn[]} */
  turns = [];
  #lives = { self: STARTING_LIFE, opponent: STARTING_LIFE };
  #turnsBegun = { self: 0, opponent: 0 };
  /** The turn's own draw goes without saying. */
  #isDrawDue = false;

  beginGame() {
    this.turns.push({ title: "Opening hands", lines: [] });
    this.#lives = { self: STARTING_LIFE, opponent: STARTING_LIFE };
    this.#turnsBegun = { self: 0, opponent: 0 };
  }

  /** @param {Side} side */
  #beginTurn(side) {
    const title = `${side === "self" ? "Your" : "Their"} turn ${++this.#turnsBegun[side]}`;
    this.turns.push({ title, side, lines: [] });
    this.#isDrawDue = true;
  }

  /**
   * @param {GameEvent} event
   * @param {number} at
   */
  tell(event, at) {
    const side = event.player === "opponent" ? "opponent" : "self";
    const turn = this.turns[this.turns.length - 1];
    if (event.event === "game") return this.beginGame();
    if (event.event === "turn") return this.#beginTurn(side);
    if (event.event === "ending")
      return void this.turns.push({ title: "The end", side, lines: [] });
    if (event.event === "result")
      return void turn.lines.push({ phrase: String(event.text), names: [], amount: 0, at });
    if (event.event === "position") {
      this.#lives = event.lives ?? this.#lives;
      return void (turn.side !== side && this.#beginTurn(side));
    }
    // Not every engine tells of the first turn.
    if (!turn.side && FIRST_PLAYS.includes(event.event)) this.#beginTurn(side);
    if (!turn.side && ["draw", "move"].includes(event.event)) return;
    const isOwnDraw = event.event === "draw" && side === turn.side && event.amount === 1;
    const goesWithoutSaying = isOwnDraw && this.#isDrawDue;
    if (isOwnDraw || FIRST_PLAYS.includes(event.event)) this.#isDrawDue = false;
    if (!goesWithoutSaying) this.#add(event, side, at);
  }

  /**
   * @param {GameEvent} event
   * @param {Side} side
   * @param {number} at
   */
  #add(event, side, at) {
    const [phrase, turn] = [phraseOf(event), this.turns[this.turns.length - 1]];
    if (!phrase) return;
    const name = event.card ? nameOf(event.card) : "a card";
    const amount = Math.abs(event.amount ?? 0);
    const life = event.event === "life" ? (this.#lives[side] += event.amount ?? 0) : undefined;
    if (phrase === "lose …") {
      const isItsWound = (/** @type {Line} */ line) =>
        line.side === side && line.phrase.startsWith("take damage") && line.names[0] === name;
      const wound = turn.lines.findLast(isItsWound);
      turn.lines = turn.lines.filter((line) => line !== wound);
    }
    const before = turn.lines.at(-1);
    const isRetold = before?.side === side && before.names.at(-1) === name;
    if (isRetold && before.phrase === RETOLD.get(event.event)) {
      before.names.pop();
      if (before.names.length === 0) turn.lines.pop();
    }
    const last = turn.lines.at(-1);
    const standsAlone = [...FIRST_PLAYS, "damage", "mulligan"].includes(event.event);
    if (!standsAlone && last?.phrase === phrase && last.side === side) {
      Object.assign(last, { names: [...last.names, name], amount: last.amount + amount, life, at });
    } else {
      const names = [name, ...(event.targets ?? []).map(targetName)];
      turn.lines.push({ side, phrase, names, amount, life, at });
    }
  }
}

/** @param {Line} line */
function sentence({ side, phrase, names, amount, life }) {
  if (!side) return phrase;
  const [who, whose] = side === "self" ? ["You", "Your"] : ["They", "Their"];
  if (life !== undefined) return `${who} ${phrase.replace(" ", ` ${amount} `)}, to ${life}.`;
  if (phrase.startsWith("take damage")) return `${whose} ${names[0]} takes ${amount} damage.`;
  const isAimed = phrase.endsWith("targeting");
  const isUnseen = names.every((name) => name === "a card") && names.length > 1;
  const things = isAimed ? names[0] : isUnseen ? counted(names.length, "card") : listed(names);
  const words = phrase.replace("#", counted(amount, "card")).replace("…", () => things);
  return `${who} ${words}${isAimed ? ` ${listed(names.slice(1))}` : ""}.`;
}

/**
 * @param {GameEvent[]} events
 * @param {(item: HTMLElement, at: number) => void} dress is given each line
 */
export function story(events, dress) {
  const teller = new Teller();
  teller.beginGame();
  events.forEach((event, index) => teller.tell(event, event.at ?? index));
  const item = (/** @type {Line} */ line) => {
    const made = element("li", line.side ?? "ending", sentence(line));
    dress(made, line.at);
    return made;
  };
  const told = teller.turns.filter((turn) => turn.lines.length > 0 || turn === teller.turns.at(-1));
  return told.flatMap(({ title, lines }) => [
    element("h3", {}, title),
    element("ol", {}, lines.map(item)),
  ]);
}
