// A person at one screen: the open game, its saving and undoing, and the form for a new one.

import { button, complain, element, fill } from "./dom.js";
import { causeOf, moment } from "./text.js";

/** @import { Saves } from "./saves.js" */
/** @import { SavedGame } from "./types.js" */

/** A second click this soon after a new position was aimed at the old one. */
const DOUBLE_CLICK_MS = 600;
/** Not every browser counts taps. */
const DOUBLE_TAP_MS = 250;

/**
 * @template {SavedGame} Game
 * @template {{steps: Game["steps"]}} View
 */
export class Sitting {
  /** @type {Game | undefined} */
  game;
  /** @type {View | undefined} There is none while the form is shown. */
  view;
  #body = element("div", "screen");
  #queue = Promise.resolve();
  #waiting = 0;
  #shownAt = 0;
  #laterGameNotice = element(
    "div",
    { className: "notice", role: "status", hidden: true },
    "A later version of deckpilot saved a game in this browser, and this one cannot open it.",
    button("Discard that game", () => this.#discardLaterGame()),
  );
  element = element("div", "screen", this.#laterGameNotice, this.#body);

  /**
   * @param {object} parts
   * @param {Saves<Game>} parts.saves
   * @param {(game: Game, more: object) => Promise<View>} parts.ask
   * @param {(game: Game, view: View) => string} parts.status such as `turn 4`
   * @param {(game: Game, view: View) => void} parts.draw
   * @param {HTMLElement} parts.layout
   * @param {(last: Game | undefined, buttons: HTMLElement) => HTMLElement} parts.form
   */
  constructor(parts) {
    this.parts = parts;
    this.enqueue(() => this.#resume());
  }

  async #resume() {
    this.#laterGameNotice.hidden = !this.parts.saves.hasLaterGame();
    try {
      const saved = this.parts.saves.current();
      if (saved) await this.show(saved);
    } catch (error) {
      throw new Error(`The saved game cannot be opened: ${causeOf(error)}`, { cause: error });
    } finally {
      if (!this.view) this.showForm();
    }
  }

  #discardLaterGame() {
    this.parts.saves.discardLaterGame();
    this.#laterGameNotice.hidden = true;
  }

  /**
   * Does it after whatever is under way.
   * @param {() => Promise<void> | void} action
   */
  enqueue(action) {
    const count = (/** @type {number} */ more) =>
      (this.element.ariaBusy = String((this.#waiting += more) > 0));
    count(1);
    this.#queue = this.#queue
      .then(action)
      .catch(complain)
      .then(() => void count(-1));
  }

  /**
   * The game changes only once the table has accepted it.
   * @param {Game} game
   * @param {object} [more] for the call
   * @param {(view: View) => Partial<Game>} [changes] what else the reply changes
   */
  async show(game, more = {}, changes) {
    const view = await this.parts.ask(game, more);
    complain();
    const status = this.parts.status(game, view);
    this.game = { ...game, steps: view.steps, status, ...changes?.(view) };
    this.view = view;
    fill(this.#body, this.parts.layout);
    this.parts.draw(this.game, view);
    this.#shownAt = performance.now();
    this.#laterGameNotice.hidden = !this.parts.saves.hasLaterGame();
    this.game = this.parts.saves.save(this.game);
  }

  /**
   * Whether a click or a key can only have been meant for the position on the screen.
   * @param {MouseEvent} [event]
   */
  isMeant(event) {
    const age = performance.now() - this.#shownAt;
    const isTap = event instanceof PointerEvent && event.pointerType === "touch";
    const isEcho =
      ((event?.detail ?? 0) > 1 && age < DOUBLE_CLICK_MS) || (isTap && age < DOUBLE_TAP_MS);
    return this.#waiting === 0 && !isEcho;
  }

  /**
   * One of the person's plays, which Undo takes back.
   * @param {MouseEvent | undefined} event
   * @param {(game: Game) => Partial<Game>} changes
   * @param {object} [more] for the call
   */
  play(event, changes, more) {
    const { game } = this;
    if (!game || !this.isMeant(event)) return;
    const undoPoints = [...game.undoPoints, game.steps.length];
    this.enqueue(() => this.show({ ...game, ...changes(game), undoPoints }, more));
  }

  canUndo() {
    return Boolean(this.game?.undoPoints.length);
  }

  undo() {
    this.enqueue(() => {
      if (!this.game || !this.canUndo()) return;
      const { steps, undoPoints } = this.game;
      const earlier = steps.slice(0, undoPoints.at(-1));
      return this.show({ ...this.game, steps: earlier, undoPoints: undoPoints.slice(0, -1) });
    });
  }

  showForm() {
    const last = this.game;
    this.view = undefined;
    const buttons = element(
      "div",
      "buttons",
      element("button", { className: "primary", name: "start" }, "Start"),
      last && button("Back to the game", () => this.enqueue(() => this.show(last))),
    );
    fill(this.#body, element("div", "sheets", this.parts.form(last, buttons), this.#savedGames()));
  }

  #savedGames() {
    const { saves } = this.parts;
    const row = (/** @type {Game} */ game) => {
      const made = element(
        "li",
        {},
        element(
          "p",
          {},
          game.title ?? "A game",
          element(
            "span",
            "aside",
            [game.status, moment(game.savedAt ?? 0)].filter(Boolean).join(" · "),
          ),
        ),
        button("Open", () => this.enqueue(() => this.show(saves.open(game)))),
        button("Delete", (event) => {
          // The next game's button comes under the pointer.
          if (event.detail > 1) return;
          saves.remove(game);
          made.remove();
        }),
      );
      return made;
    };
    const rows = saves.all().map(row);
    return (
      rows.length > 0 &&
      element("section", "sheet", element("h2", {}, "Saved games"), element("ul", "saved", rows))
    );
  }
}
