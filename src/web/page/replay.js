// Stepping through a game log.

import { board } from "./board.js";
import { describe, optionList, question } from "./choices.js";
import { button, complain, element, field, fill } from "./dom.js";
import { readLog } from "./log.js";
import { NO_RESULT } from "./summary.js";

/** @import { Context, Decision, Log, Screen } from "./types.js" */

/** The two likeliest plays are a close call when their probabilities are within this. */
const CLOSE = 0.2;

/** @param {Decision} decision @returns {Context} */
function contextOf({ request }) {
  return { kind: request.kind, phase: request.state.phase, source: request.state.source };
}

/** @param {Decision} decision */
function isCloseCall(decision) {
  // Identical options share their probability, and are one play.
  const plays = new Map();
  decision.scores?.forEach((score, index) => {
    const play = describe(decision.request.options[index], contextOf(decision));
    plays.set(play, score + (plays.get(play) ?? 0));
  });
  const [first, second] = [...plays.values()].sort((one, other) => other - one);
  return first - second <= CLOSE;
}

/** @param {Decision} decision */
function isOpening({ request }) {
  return (
    request.kind === "mulligan" ||
    (request.kind === "bottom" && !request.state.source && request.state.battlefield.length === 0)
  );
}

/** @param {Decision} decision */
function turnOf(decision) {
  return isOpening(decision)
    ? "opening"
    : `${decision.request.state.turn} ${decision.request.state.active}`;
}

/** @param {Decision["events"][number]} entry */
function eventText({ event, detail }) {
  if (event !== "game_end") {
    const more = detail ? `: ${JSON.stringify(detail).slice(0, 300)}` : "";
    return event.replaceAll("_", " ") + more;
  }
  const turn = detail?.turn ?? detail?.outcome?.tron_turn;
  if (turn) return turn >= NO_RESULT ? "Game over, with no result" : `Game over on turn ${turn}`;
  const winner = detail?.outcome?.winner_slot;
  if (typeof winner !== "number") return "Game over: no winner";
  return `Game over: ${winner === detail.slot ? "won" : "lost"}`;
}

/** @param {number} milliseconds */
function clock(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @implements {Screen} */
export class Replay {
  #stage = element("div");
  #slider = element("input", { type: "range", min: "0", ariaLabel: "Decision", hidden: true });
  /** @type {Log | undefined} */
  #log;
  /** @type {{label: string, key: string, places: number[]}[]} */
  #landmarks = [];
  /** @type {number[]} */
  #turnStarts = [];
  #place = 0;

  constructor() {
    const file = element("input", { type: "file" });
    file.onchange = () => {
      if (file.files?.[0]) this.#open(file.files[0]);
      // So that the same file can be opened again after it has grown.
      file.value = "";
      file.blur();
    };
    this.#slider.oninput = () => this.#go(this.#slider.valueAsNumber);
    this.element = element(
      "div",
      {},
      element("div", "toolbar", field("Game log", file), this.#slider),
      this.#stage,
    );
    fill(
      this.#stage,
      element(
        "p",
        "aside",
        "Open a file that --log wrote, on any engine. It stays in this browser.",
      ),
    );
  }

  /** @param {File} file */
  async #open(file) {
    try {
      this.#log = await readLog(file);
    } catch (error) {
      return complain(
        `The log ${file.name} cannot be opened: ${error instanceof Error ? error.message : error}.`,
      );
    }
    complain();
    const { decisions } = this.#log;
    const where = (/** @type {(decision: Decision, place: number) => boolean} */ test) =>
      [...decisions.keys()].filter((place) => test(decisions[place], place));
    this.#turnStarts = where(
      (decision, place) => place === 0 || turnOf(decision) !== turnOf(decisions[place - 1]),
    );
    this.#landmarks = [
      {
        label: "Rejects",
        key: "r",
        places: where(({ events }) => events.some(({ event }) => event === "reject")),
      },
      { label: "Fallbacks", key: "f", places: where(({ by }) => by === "fallback") },
      { label: "Close calls", key: "c", places: where(isCloseCall) },
    ];
    Object.assign(this.#slider, { max: String(decisions.length - 1), hidden: false });
    this.fileName = file.name;
    this.#go(0);
  }

  /** @param {number | undefined} place */
  #go(place) {
    if (!this.#log || place === undefined || !this.#log.decisions[place]) return;
    this.#place = this.#slider.valueAsNumber = place;
    this.#draw(this.#log, this.#log.decisions[place]);
  }

  /** @param {number[]} places */
  #nextOf(places) {
    return places.find((place) => place > this.#place);
  }

  #targets() {
    const [place, last] = [this.#place, (this.#log?.decisions.length ?? 0) - 1];
    return [
      {
        label: "Back a turn",
        key: "[",
        hint: "[",
        to: this.#turnStarts.findLast((start) => start < place),
      },
      { label: "Back", key: "arrowleft", hint: "←", to: place > 0 ? place - 1 : undefined },
      { label: "Next", key: "arrowright", hint: "→", to: place < last ? place + 1 : undefined },
      { label: "Next turn", key: "]", hint: "]", to: this.#nextOf(this.#turnStarts) },
      ...this.#landmarks.map(({ label, key, places }) => ({
        label: `${label} (${places.length})`,
        key,
        hint: key.toUpperCase(),
        to: this.#nextOf(places) ?? places.at(0),
      })),
    ];
  }

  /** @param {string} key */
  press(key) {
    const target = this.#log && this.#targets().find((target) => target.key === key);
    this.#go(target?.to);
    return Boolean(target);
  }

  /**
   * @param {Log} log
   * @param {Decision} decision
   */
  #draw(log, decision) {
    const {
      request,
      by,
      latency_ms: latency,
      clock_ms: clockLeft,
      expected_turn: expected,
    } = decision;
    const facts = [
      `Decision ${this.#place + 1} of ${log.decisions.length}`,
      `by ${by}`,
      `${latency.toFixed(latency < 10 ? 2 : 0)} ms`,
      typeof clockLeft === "number" && `clock ${clock(clockLeft)}`,
      typeof expected === "number" && `expected turn ${expected.toFixed(2)}`,
    ];
    const panel = element(
      "aside",
      { className: "panel", ariaLabel: "Decision" },
      element(
        "div",
        "prompt",
        element("h2", {}, question(contextOf(decision))),
        element("p", "aside facts", facts.filter(Boolean).join(" · ")),
        decision.events.map((event) =>
          element("p", `event ${event.event === "reject" ? "bad" : ""}`, eventText(event)),
        ),
        optionList(request.options, contextOf(decision), {
          ...decision,
          scores: decision.scores ?? undefined,
        }),
      ),
      element(
        "div",
        "buttons",
        this.#targets().map(({ label, hint, to }) =>
          button(label, () => this.#go(to), { key: hint, disabled: to === undefined }),
        ),
      ),
    );
    const about = [
      `${this.fileName}, line ${decision.line}`,
      `${log.pilot} on ${log.engine}`,
      typeof log.seed === "number" && `seed ${log.seed}`,
      log.isCutOff && "the log is cut off",
    ];
    const table = element(
      "div",
      {},
      board(request.state, { isOpening: isOpening(decision) }),
      element("p", "aside", about.filter(Boolean).join(" · ")),
    );
    fill(this.#stage, element("div", "layout", table, panel));
  }
}
