// Playing a game with the pilot's advice, on a seeded shuffle or with real cards.

import { board } from "./board.js";
import { describe, optionList, question, ranked } from "./choices.js";
import { button, complain, element, field, fill } from "./dom.js";
import { cardEntry } from "./paper.js";
import { deckName, deckPicker, tick, wholeNumber } from "./picker.js";
import { call } from "./server.js";
import { summary } from "./summary.js";

/** @import { Option, Screen, Step, View } from "./types.js" */
/**
 * @typedef {object} Game
 * @property {string} list
 * @property {boolean} blanks
 * @property {boolean} draw
 * @property {number | null} seed
 * @property {Step[]} steps
 * @property {number[]} undoPoints the number of steps before each of the person's actions
 */

const RECENT_MOVES = 4;
/** A saved game is a `Game` with this `version`. The first release wrote the same without one. */
const SAVE_VERSION = 1;

/**
 * Whether a saved game is of a version that this page does not know, and so a later one.
 * @param {string | null} saved
 */
function isOfLaterVersion(saved) {
  try {
    return (JSON.parse(saved ?? "{}").version ?? SAVE_VERSION) !== SAVE_VERSION;
  } catch {
    return false;
  }
}

/** @implements {Screen} */
export class Play {
  element = element("div");
  /** @type {Game | undefined} */
  #game;
  /** @type {View | undefined} */
  #view;
  /** Keys may come faster than answers, and each must meet the position that the last one left. */
  #queue = Promise.resolve();
  #laterSaveNotice = element(
    "div",
    { className: "sheet", role: "status", hidden: true },
    element(
      "p",
      {},
      "A later version of deckpilot saved a game in this browser, and this one cannot open it. ",
      "It is kept, so no game that you play here is saved until you discard it.",
    ),
    element(
      "div",
      "buttons",
      button("Discard that game", () => this.#enqueue(() => this.#discardLaterSave())),
    ),
  );

  /**
   * @param {boolean} isPaper
   * @param {string} firstList
   */
  constructor(isPaper, firstList) {
    this.isPaper = isPaper;
    this.firstList = firstList;
    // The number is part of the name, and stays when SAVE_VERSION rises.
    this.storageKey = `deckpilot-${isPaper ? "paper" : "play"}-1`;
    this.#enqueue(() => this.#resume());
  }

  async #resume() {
    try {
      const saved = localStorage.getItem(this.storageKey);
      this.#laterSaveNotice.hidden = !isOfLaterVersion(saved);
      if (saved && !isOfLaterVersion(saved)) await this.#show(JSON.parse(saved));
    } catch (error) {
      throw new Error(
        `The saved game cannot be opened: ${error instanceof Error ? error.message : error}`,
        {
          cause: error,
        },
      );
    } finally {
      if (!this.#view) this.#showForm();
    }
  }

  /** It looks again each time, because another tab may have a later page. */
  #save() {
    const isTaken = isOfLaterVersion(localStorage.getItem(this.storageKey));
    this.#laterSaveNotice.hidden = !isTaken;
    if (isTaken || !this.#game) return;
    localStorage.setItem(this.storageKey, JSON.stringify({ ...this.#game, version: SAVE_VERSION }));
  }

  async #discardLaterSave() {
    localStorage.removeItem(this.storageKey);
    this.#save();
  }

  /** @param {() => Promise<void> | undefined} action */
  #enqueue(action) {
    this.#queue = this.#queue.then(action).catch(complain);
  }

  /**
   * The game changes only once the table has accepted it.
   * @param {Game} game
   * @param {boolean} [finish]
   */
  async #show(game, finish = false) {
    /** @type {View} */
    const view = await call("game", { ...game, finish });
    complain();
    [this.#game, this.#view] = [{ ...game, steps: view.steps }, view];
    this.#draw(this.#game, view);
    this.#save();
  }

  /**
   * @param {(view: View) => Step[] | undefined} more the steps to add, or nothing if the position
   *   has no place for them
   * @param {boolean} [finish]
   */
  #advance(more, finish = false) {
    this.#enqueue(() => {
      const [game, steps] = [this.#game, this.#view && more(this.#view)];
      if (!game || !steps) return;
      return this.#show(
        {
          ...game,
          steps: [...game.steps, ...steps],
          undoPoints: [...game.undoPoints, game.steps.length],
        },
        finish,
      );
    });
  }

  /** @param {number} place 0 is the pilot's suggestion */
  #takeRanked(place) {
    this.#advance(({ question }) => {
      const index = question && ranked(question.options, question.advice)[place];
      return index === undefined ? undefined : [index];
    });
  }

  #finish() {
    this.#advance(({ question }) => question && [], true);
  }

  #undo() {
    this.#enqueue(() => {
      const game = this.#game;
      if (!game?.undoPoints.length) return;
      return this.#show({
        ...game,
        steps: game.steps.slice(0, game.undoPoints.at(-1)),
        undoPoints: game.undoPoints.slice(0, -1),
      });
    });
  }

  /** @param {string} key */
  press(key) {
    if (!this.#view) return false;
    if (/^[1-9]$/.test(key)) this.#takeRanked(Number(key) - 1);
    else if (key === "s") this.#takeRanked(0);
    else if (key === "u") this.#undo();
    else if (key === "f" && !this.isPaper) this.#finish();
    else if (key === "n") this.#showForm();
    else return false;
    return true;
  }

  #showForm() {
    const last = this.#game;
    this.#view = undefined;
    const deck = deckPicker("Deck", last?.list ?? this.firstList);
    const [seed, draw, blanks] = [
      wholeNumber(Math.floor(Math.random() * 1e6), 0),
      tick(last?.draw ?? false),
      tick(last?.blanks ?? false),
    ];
    const about = this.isPaper
      ? "Shuffle your own cards, and tell the table what you draw. The pilot advises on every play."
      : "Goldfish a deck against an opponent who does nothing. The pilot advises on every play.";
    const form = element(
      "form",
      "sheet",
      element("h2", {}, this.isPaper ? "Play with real cards" : "Play a game"),
      element("p", "aside", about),
      deck.element,
      !this.isPaper && field("Seed", seed),
      field("On the draw", draw),
      field("Treat unknown cards as blanks", blanks),
      element(
        "div",
        "buttons",
        element("button", { className: "primary", name: "start" }, "Start"),
        last && button("Back to the game", () => this.#enqueue(() => this.#show(last))),
      ),
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      const game = {
        list: deck.list(),
        blanks: blanks.checked,
        draw: draw.checked,
        seed: this.isPaper ? null : seed.valueAsNumber,
      };
      this.#enqueue(() => this.#show({ ...game, steps: [], undoPoints: [] }));
    };
    fill(this.element, this.#laterSaveNotice, form);
  }

  /**
   * A click is for the position that was on the screen.
   * @param {View} view
   * @param {number} index
   */
  #takeClicked(view, index) {
    this.#advance((now) => (now === view ? [index] : undefined));
  }

  /**
   * A card that can be played in only one way is played by a click.
   * @param {HTMLElement} table
   * @param {View} view
   */
  #makeHandClickable(table, view) {
    const options = view.question?.kind === "select" ? [] : (view.question?.options ?? []);
    const isFromHand = (/** @type {Option} */ { action, via }) =>
      ["play_land", "cast", "plot", "choose"].includes(action) &&
      via !== "flashback" &&
      via !== "plot";
    for (const face of table.querySelectorAll('[aria-label="Hand"] .card')) {
      const name = face.querySelector("b")?.textContent;
      const ways = [...options.keys()].filter(
        (index) => isFromHand(options[index]) && options[index].card === name,
      );
      face.classList.toggle("suggested", ways.includes(view.question?.advice.choice ?? -1));
      face.classList.toggle("playable", ways.length === 1);
      if (ways.length === 1) face.addEventListener("click", () => this.#takeClicked(view, ways[0]));
    }
  }

  /** @param {View} view */
  #prompt(view) {
    const { question: asked, reveal, result, state } = view;
    if (result) return summary(view.goal, result, view.history);
    if (reveal)
      return cardEntry(reveal, view.has_begun, (name) =>
        this.#advance((now) => now.reveal && [name]),
      );
    if (!asked) return [];
    const context = { kind: asked.kind, phase: state.phase, source: state.source };
    const expected = element("b", "expected", view.expected_turn?.toFixed(2));
    return [
      element("h2", { ariaLive: "polite" }, question(context)),
      view.expected_turn !== null &&
        element(
          "p",
          "aside",
          `Expected ${view.goal === "tron" ? "Tron" : "winning"} turn `,
          expected,
        ),
      optionList(asked.options, context, asked.advice, (index) => this.#takeClicked(view, index)),
    ];
  }

  /**
   * @param {Game} game
   * @param {View} view
   */
  #draw(game, view) {
    const controls = element(
      "div",
      "buttons",
      view.question &&
        button("Take its advice", () => this.#takeRanked(0), { key: "S", primary: true }),
      button("Undo", () => this.#undo(), { key: "U", disabled: game.undoPoints.length === 0 }),
      view.question && !this.isPaper && button("Let it finish", () => this.#finish(), { key: "F" }),
      button("New game", () => this.#showForm(), { key: "N", primary: Boolean(view.result) }),
    );
    const recent = view.history
      .slice(-RECENT_MOVES)
      .map((move) => element("li", {}, describe(move.taken.option, move)));
    const panel = element(
      "aside",
      { className: "panel", ariaLabel: "Advice" },
      element("div", "prompt", this.#prompt(view)),
      controls,
      !view.result &&
        recent.length > 0 &&
        element("div", "recent", element("h3", {}, "Last plays"), element("ol", {}, recent)),
    );
    const caption = [deckName(game.list), this.isPaper ? "real cards" : `seed ${game.seed}`].join(
      " · ",
    );
    const table = element(
      "div",
      {},
      board(view.state, {
        isOpening: !view.has_begun,
        library: view.library,
        looking: view.looking,
      }),
      [caption, ...view.notes].map((note) => element("p", "aside", note)),
    );
    this.#makeHandClickable(table, view);
    fill(this.element, this.#laterSaveNotice, element("div", "layout", table, panel));
    // On a phone the keyboard would cover the names, which are quicker to tap.
    if (view.reveal && matchMedia("(pointer: fine)").matches) panel.querySelector("input")?.focus();
  }
}
