// A duel with the pilot.

import { keepReplay } from "./archive.js";
import { inFull } from "./cards.js";
import { distinctRows, optionList } from "./choices.js";
import { Combat } from "./combat.js";
import { bar, button, element, field, fill, tick } from "./dom.js";
import { duelBoard } from "./duel-board.js";
import { DuelForm } from "./duel-form.js";
import { withSymbols } from "./faces.js";
import { Layout } from "./layout.js";
import { Saves } from "./saves.js";
import { call } from "./server.js";
import { Sitting } from "./sitting.js";
import { clickableSpots } from "./spots.js";
import { load, store } from "./storage.js";
import { story } from "./story.js";
import { percent } from "./text.js";
import { askingText, contextOf, describe, question } from "./words.js";

/** @import { DuelGame, DuelView, Fighter, Question, Row, Screen, Spot } from "./types.js" */

const SAVE_VERSION = 1;
const SETTINGS_KEY = "deckpilot-duel-settings";
const SETTINGS = {
  advice: "Advice",
  chance: "Win chance",
  allStops: "Every priority",
  fast: "Fast",
};
/** How long each of the pilot's plays stays on the screen. */
const PAUSE_MS = 900;
const RETRY_MS = 3000;
const RESULTS = { won: "You won", lost: "You lost", drawn: "The game is drawn" };

/** @param {Question} question its cards that the board does not show */
function offeredSpots({ options, places }) {
  return options.flatMap(({ card }, index) => {
    const place = places[index];
    const isShown =
      !place ||
      ["battlefield", "stack"].includes(place.zone) ||
      (place.zone === "hand" && place.side === "self");
    return card && !isShown ? [/** @type {Spot} */ ({ card: inFull(card), ...place })] : [];
  });
}

/** @implements {Screen} */
export class Duel {
  /** @type {Record<keyof typeof SETTINGS, boolean>} */
  #settings = { advice: false, chance: true, allStops: false, fast: false, ...load(SETTINGS_KEY) };
  /** @type {Combat | undefined} */
  #combat;
  #meter = element("div", "meter");
  /** The length of the story when the person last played. What follows is news. */
  #storySeen = 0;
  #timer = 0;

  /** @param {string} firstList */
  constructor(firstList) {
    const form = new DuelForm(firstList, (game) =>
      this.sitting.enqueue(() => this.sitting.show({ ...game, version: SAVE_VERSION })),
    );
    this.layout = new Layout(
      [
        {
          label: "Take its advice",
          key: "S",
          primary: true,
          run: (event) => this.#takeAdvice(event),
          isEnabled: () => this.#settings.advice && this.sitting.view?.question?.advice,
        },
        {
          label: "Undo",
          key: "U",
          run: () => this.sitting.undo(),
          isEnabled: () => this.sitting.canUndo(),
        },
        {
          label: "Review",
          key: "R",
          run: () => this.#review(),
          isEnabled: () => this.sitting.canUndo(),
        },
        {
          label: "New game",
          key: "N",
          run: () => this.sitting.enqueue(() => this.sitting.showForm()),
        },
      ],
      { settings: this.#switches(), above: this.#meter },
    );
    /** @type {Sitting<DuelGame, DuelView>} */
    this.sitting = new Sitting({
      saves: new Saves("duel", SAVE_VERSION),
      ask: (game, more) => {
        const { advice, chance, allStops } = this.#settings;
        const wishes = { advise: advice || chance, stops: allStops ? "all" : "usual" };
        return call("duel", { ...game, ...wishes, ...more });
      },
      status: (_, { result, state }) => result ?? `turn ${state.turn}`,
      draw: (game, view) => this.#arrive(game, view),
      layout: this.layout.element,
      form: (last, buttons) => form.show(last, buttons),
    });
    this.element = this.sitting.element;
  }

  /** @param {string} key */
  press(key) {
    return Boolean(this.sitting.view) && this.layout.press(key);
  }

  #switches() {
    const names = /** @type {(keyof typeof SETTINGS)[]} */ (Object.keys(SETTINGS));
    const switches = names.map((name) => {
      const box = tick(this.#settings[name]);
      box.onchange = () => {
        this.#settings[name] = box.checked;
        store(SETTINGS_KEY, this.#settings);
        this.#askAgain();
      };
      return field(SETTINGS[name], box);
    });
    return element("div", "settings", switches);
  }

  #askAgain() {
    const { sitting } = this;
    sitting.enqueue(() => sitting.game && sitting.view && sitting.show(sitting.game));
  }

  /**
   * @param {number | Fighter[]} play
   * @param {MouseEvent} [event]
   */
  #take(play, event) {
    if (this.sitting.isMeant(event)) this.#storySeen = this.sitting.view?.story.length ?? 0;
    this.sitting.play(event, () => ({}), { play });
  }

  /** @param {MouseEvent} [event] */
  #takeAdvice(event) {
    const advice = this.sitting.view?.question?.advice;
    if (advice) this.#take(advice.declaration ?? advice.choice, event);
  }

  #review() {
    this.sitting.enqueue(async () => {
      const { game } = this.sitting;
      const { log } = await call("duel", { ...game, log: true });
      await keepReplay({ name: game?.title ?? "A duel", entries: log, wantsReview: true });
      location.hash = "#replays";
    });
  }

  /**
   * While the position stays, the pilot is asked to go on: after a pause, and again if that fails.
   * @param {DuelView} view
   * @param {number} delay
   */
  #letThePilotGoOn(view, delay) {
    this.#timer = setTimeout(() => {
      const { sitting } = this;
      sitting.enqueue(async () => {
        if (sitting.view !== view || !sitting.game) return;
        await sitting.show(sitting.game).finally(() => {
          if (sitting.view === view) this.#letThePilotGoOn(view, RETRY_MS);
        });
      });
    }, delay);
  }

  /**
   * @param {DuelGame} game
   * @param {DuelView} view
   */
  #arrive(game, view) {
    const asked = view.question;
    const redraw = () => this.#draw(game, view);
    this.#combat = asked?.kind.match(/^(attack|block)$/) ? new Combat(asked, redraw) : undefined;
    clearTimeout(this.#timer);
    if (!asked && !view.result) this.#letThePilotGoOn(view, this.#settings.fast ? 0 : PAUSE_MS);
    this.#showChance(view);
    this.#storySeen = Math.min(this.#storySeen, view.story.length);
    const lines = story(view.story, (line, at) =>
      line.classList.toggle("news", at >= this.#storySeen),
    );
    fill(this.layout.story, lines);
    redraw();
    this.layout.story.scrollTop = this.layout.story.scrollHeight;
  }

  /** @param {DuelView} view the last chance stays while the pilot plays */
  #showChance({ question, result }) {
    const chance = result ? { won: 1, lost: 0, drawn: 0.5 }[result] : question?.advice?.win_chance;
    if (!this.#settings.chance) return fill(this.#meter);
    if (chance === undefined) return;
    const words = element(
      "span",
      {},
      "Your chance of winning: ",
      element("b", {}, percent(chance)),
    );
    fill(this.#meter, bar(chance, "filled"), words);
  }

  /**
   * @param {DuelGame} game
   * @param {DuelView} view
   */
  #draw(game, view) {
    const [{ state, question: asked }, combat] = [view, this.#combat];
    const advised = this.#settings.advice ? asked?.advice?.choice : undefined;
    const dress = combat
      ? combat.dress.bind(combat)
      : asked &&
        clickableSpots({ ...asked, advised }, contextOf(asked, state), this.#take.bind(this));
    const board = duelBoard({
      state,
      isOpening: !view.has_begun,
      opponent: "Pilot",
      offered: asked ? offeredSpots(asked) : [],
      dress: dress || undefined,
      notes: combat?.notes.bind(combat),
    });
    this.layout.showBoard(board, game.title ?? "", view.notes);
    if (view.result) this.#showResult(view.result);
    else if (!asked) this.layout.showPrompt("The pilot is playing…", "");
    else if (combat) this.#showCombat(view, asked, combat);
    else this.#showOptions(view, asked);
  }

  /** @param {keyof typeof RESULTS} result */
  #showResult(result) {
    const review = (/** @type {MouseEvent} */ event) =>
      this.sitting.isMeant(event) && this.#review();
    this.layout.showPrompt(
      RESULTS[result],
      "A review shows where it was decided.",
      button("Review the game", review, { primary: true }),
    );
  }

  /**
   * @param {DuelView} view
   * @param {Question} asked
   */
  #showOptions({ state }, asked) {
    const context = contextOf(asked, state);
    const advice = this.#settings.advice ? asked.advice : undefined;
    const rows = distinctRows(asked.options, context, advice, asked.places);
    this.layout.showPrompt(
      question(context),
      asked.kind === "main"
        ? advice?.scores && "The figures say how sure the pilot is."
        : withSymbols(askingText(context)),
      optionList(rows, (row, event) => this.#take(row.index, event)),
    );
  }

  /**
   * @param {DuelView} view
   * @param {Question} asked
   * @param {Combat} combat
   */
  #showCombat({ state }, asked, combat) {
    const context = contextOf(asked, state);
    const advised = this.#settings.advice ? asked.advice?.declaration : undefined;
    const words = (/** @type {Fighter[]} */ fighters) => {
      const inOrder = fighters.toSorted((one, other) => Number(one.id) - Number(other.id));
      return describe(combat.asOption(inOrder), context);
    };
    const plays = [combat.declaration(), asked.kind === "attack" && combat.wholeAttack(), advised];
    /** @type {Row[]} */
    const rows = [];
    plays.forEach((play, index) => {
      if (!play || rows.some((row) => row.words === words(play))) return;
      rows.push({
        index,
        words: words(play),
        isAdvised: !!advised && words(advised) === words(play),
      });
    });
    this.layout.showPrompt(
      question(context),
      combat.hint(),
      optionList(rows, (row, event) => this.#take(plays[row.index] || [], event)),
    );
  }
}
