// Goldfishing with the pilot's advice, on a seeded shuffle or with real cards.

import { board } from "./board.js";
import { distinctRows, optionList } from "./choices.js";
import { button, complain, element, fill, makeClickable } from "./dom.js";
import { Layout } from "./layout.js";
import { deckName } from "./lists.js";
import { CardEntry } from "./paper.js";
import { PlayForm } from "./play-form.js";
import { playsSoFar } from "./plays-so-far.js";
import { Saves } from "./saves.js";
import { call } from "./server.js";
import { Sitting } from "./sitting.js";
import { clickableSpots } from "./spots.js";
import { outcome, summary } from "./summary.js";
import { counted } from "./text.js";
import { contextOf, question } from "./words.js";

/** @import { Control } from "./layout.js" */
/** @import { Dresser, GoldfishGame, GoldfishView, Option, Place, Screen } from "./types.js" */

/** A game keeps the version that it began with, because `blanks` meant more cards in the first. */
const SAVE_VERSION = 2;

/**
 * @param {Option} option
 * @param {string} kind
 * @returns {Place | null} only for a card in the hand
 */
function placeOf({ action, via, text }, kind) {
  const isPlay = ["play_land", "cast", "plot"].includes(action);
  const isElsewhere = via === "flashback" || via === "plot" || text?.startsWith("from ");
  const isPick = action === "choose" && ["discard", "bottom"].includes(kind);
  return (isPlay && !isElsewhere) || isPick ? { zone: "hand", side: "self" } : null;
}

/**
 * The first release did not note where the pilot took over, but that action has many steps.
 * @param {GoldfishGame} game
 * @param {number} step
 */
function isOwnStep({ steps, undoPoints, finishedAt }, step) {
  const isSingle = undoPoints.includes(step + 1) || steps.length === step + 1;
  return undoPoints.includes(step) && isSingle && step !== finishedAt;
}

/** @implements {Screen} */
export class Play {
  #entry = new CardEntry((name) => this.#enter(name));
  /** @type {string | undefined} What the entry's names are of. */
  #entryDeck;
  /** @type {number | undefined} The step of the card that is being corrected. */
  #correcting;

  /**
   * @param {boolean} isPaper
   * @param {string} firstList
   */
  constructor(isPaper, firstList) {
    this.isPaper = isPaper;
    const form = new PlayForm(isPaper, firstList, (game) =>
      this.sitting.enqueue(() => this.sitting.show({ ...game, version: SAVE_VERSION })),
    );
    this.layout = new Layout(this.#controls());
    this.layout.element.classList.toggle("paper", isPaper);
    /** @type {Sitting<GoldfishGame, GoldfishView>} */
    this.sitting = new Sitting({
      saves: new Saves(isPaper ? "paper" : "play", SAVE_VERSION),
      ask: (game, more) => this.#ask(game, more),
      status: (_, { goal, result, state }) =>
        result ? outcome(goal, result.turn) : `turn ${state.turn}`,
      draw: (game, view) => this.#draw(game, view),
      layout: this.layout.element,
      form: (last, buttons) => form.show(last, buttons),
    });
    this.element = this.sitting.element;
  }

  /** @param {string} key */
  press(key) {
    return Boolean(this.sitting.view) && (this.layout.press(key) || this.#entry.press(key));
  }

  /** @returns {Control[]} */
  #controls() {
    const asked = () => this.#correcting === undefined && this.sitting.view?.question;
    /** @type {Control[]} */
    const controls = [
      {
        label: "Take its advice",
        key: "S",
        primary: true,
        run: (event) => this.#take(this.sitting.view?.question?.advice.choice ?? 0, event),
        isEnabled: asked,
      },
      {
        label: "Undo",
        key: "U",
        run: () => this.sitting.undo(),
        isEnabled: () => this.sitting.canUndo(),
      },
      {
        label: "Let it finish",
        key: "F",
        run: (event) =>
          this.sitting.play(event, ({ steps }) => ({ finishedAt: steps.length }), { finish: true }),
        isEnabled: asked,
      },
      {
        label: "New game",
        key: "N",
        run: () => this.sitting.enqueue(() => this.sitting.showForm()),
      },
    ];
    return controls.filter(({ key }) => !(this.isPaper && key === "F"));
  }

  /**
   * @param {GoldfishGame} game
   * @param {object} more
   * @returns {Promise<GoldfishView>}
   */
  async #ask(game, more) {
    const deck = JSON.stringify([game.list, game.blanks, game.version]);
    if (this.isPaper && deck !== this.#entryDeck) {
      /** @type {GoldfishView} */
      const { reveal } = await call("game", { ...game, steps: [] });
      this.#entry.setDeck(reveal?.cards.map((card) => card.name) ?? []);
      this.#entryDeck = deck;
    }
    const view = await call("game", { ...game, ...more });
    this.#correcting = undefined;
    return view;
  }

  /**
   * @param {number} index
   * @param {MouseEvent} [event]
   */
  #take(index, event) {
    this.sitting.play(event, ({ steps }) => ({ steps: [...steps, index], finishedAt: undefined }));
  }

  /** @param {string} name names may come faster than replies, and each is a card of its own */
  #enter(name) {
    const [{ sitting }, step] = [this, this.#correcting];
    sitting.enqueue(async () => {
      const { game, view } = sitting;
      if (game && step !== undefined) return this.#correct(game, step, name);
      if (!game || !view?.reveal) return;
      const undoPoints = [...game.undoPoints, game.steps.length];
      await sitting.show({ ...game, steps: [...game.steps, name], undoPoints });
    });
  }

  /**
   * @param {GoldfishGame} game
   * @param {number} step
   * @param {string} card
   */
  async #correct(game, step, card) {
    if (this.#correcting !== step) return;
    const more = { correct: { step, card } };
    await this.sitting.show(game, more, ({ steps }) => ({ undoPoints: [...steps.keys()] }));
    const dropped = this.sitting.view?.dropped;
    if (dropped)
      complain(
        `With ${card} the game goes another way, so it is back by ${counted(dropped, "step")}.`,
      );
  }

  /** @param {number | undefined} step */
  #chooseWrongCard(step) {
    const { game, view } = this.sitting;
    this.#correcting = step;
    if (game && view) this.#showPrompt(game, view);
    this.layout.refreshControls();
  }

  /**
   * @param {GoldfishView} view
   * @returns {Dresser | undefined}
   */
  #handDresser({ question: asked, reveal, state, steps }) {
    if (reveal)
      return (face, { card }) => {
        const step = steps.lastIndexOf(card?.name ?? "");
        if (step >= 0) makeClickable(face, `entered-${step}`, () => this.#chooseWrongCard(step));
      };
    if (!asked) return undefined;
    const places = asked.options.map((option) => placeOf(option, asked.kind));
    const offer = { options: asked.options, places, advised: asked.advice.choice };
    return clickableSpots(offer, contextOf(asked, state), this.#take.bind(this));
  }

  /**
   * @param {GoldfishGame} game
   * @param {GoldfishView} view
   */
  #draw(game, view) {
    const { state, library, looking, notes } = view;
    const scene = { isOpening: !view.has_begun, library, looking, dress: this.#handDresser(view) };
    this.layout.showBoard(board(state, scene), game.title ?? deckName(game.list), notes);
    this.#showPrompt(game, view);
    fill(this.layout.story, playsSoFar(game, view, this.#chooseWrongCard.bind(this)));
    this.layout.story.scrollTop = this.layout.story.scrollHeight;
  }

  /**
   * @param {GoldfishGame} game
   * @param {GoldfishView} view
   */
  #showPrompt(game, view) {
    const [{ layout }, { question: asked, reveal, result, goal, state }] = [this, view];
    if (this.#correcting !== undefined) {
      const keep = button("It was right", () => this.#chooseWrongCard(undefined));
      layout.showPrompt(
        `Not ${game.steps[this.#correcting]}, but which?`,
        keep,
        this.#entry.element,
      );
      this.#entry.offer();
    } else if (reveal) {
      const drawn = view.has_begun ? "What did you draw?" : "Enter your opening hand";
      const what = reveal.is_looking ? "Enter the cards that you look at" : drawn;
      const aside = `${reveal.left} to go. Click a card in the hand to correct it.`;
      layout.showPrompt(what, aside, this.#entry.element);
      this.#entry.offer(reveal.cards);
    } else if (result) {
      const own = view.history.filter((move) => isOwnStep(game, move.after_steps));
      layout.showPrompt(outcome(goal, result.turn), "", summary(goal, result, own));
    } else if (asked) {
      const context = contextOf(asked, state);
      const rows = distinctRows(asked.options, context, asked.advice);
      const list = optionList(rows, (row, event) => this.#take(row.index, event));
      layout.showPrompt(question(context), this.#outlook(view), list);
    }
  }

  /** @param {GoldfishView} view what the figures beside the options mean */
  #outlook({ goal, expected_turn: turn, question: asked }) {
    const aim = goal === "tron" ? "assemble Tron" : "win";
    if (asked?.advice.turns)
      return `The turn on which each is expected to ${aim}. Lower is better.`;
    const expected = element("b", "expected", turn?.toFixed(2));
    return [
      ...(turn === null ? [] : [`The pilot expects to ${aim} on turn `, expected, ". "]),
      "The percentages say how sure it is.",
    ];
  }
}
