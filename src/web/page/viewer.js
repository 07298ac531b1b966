// Stepping through one game log, with its story and its review.

import { keepReplay, setBookmark } from "./archive.js";
import { board } from "./board.js";
import { optionList, rowsOf } from "./choices.js";
import { complain, element, fill } from "./dom.js";
import { duelBoard } from "./duel-board.js";
import { incident } from "./incidents.js";
import { Layout } from "./layout.js";
import { eventsOf, hasEvents } from "./log-events.js";
import { isInDuel, isOpening, logOf } from "./log.js";
import { fetchReview, findings, graph, judgement } from "./review.js";
import { story } from "./story.js";
import { causeOf, percent } from "./text.js";
import { contextOf, describe, question } from "./words.js";

/** @import { Control } from "./layout.js" */
/** @import { Decision, KeptReplay } from "./types.js" */

/** The two likeliest plays are a close call when their probabilities are within this. */
const CLOSE = 0.2;
const LONGEST_LINE = 8;
const PIECED = "This log has no events, so its story is pieced together from its positions.";

/** @param {Decision} decision */
function isCloseCall({ request, scores }) {
  // Identical options share their probability, and are one play.
  const [plays, context] = [new Map(), contextOf(request, request.state)];
  scores?.forEach((score, index) => {
    const play = describe(request.options[index], context);
    plays.set(play, score + (plays.get(play) ?? 0));
  });
  const [first, second] = [...plays.values()].sort((one, other) => other - one);
  return first - second <= CLOSE;
}

/** @param {Decision} decision */
function turnOf(decision) {
  const { turn, active } = decision.request.state;
  return isOpening(decision) ? "opening" : `${turn} ${active}`;
}

/** @param {number} milliseconds */
function clock(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {Decision} decision why the pilot chose as it did, as far as the log says */
function reasons({ win_chance: chance, line }) {
  const plays = (line ?? []).slice(0, LONGEST_LINE).map(({ player, option }) => {
    const words = describe(option, { kind: "main", phase: "" });
    return `${player === "self" ? "you" : "they"}: ${words}`;
  });
  const words = [
    typeof chance === "number" && `The pilot put its chance at ${percent(chance)}.`,
    plays.length > 0 && `It expected ${plays.join(" · ")}.`,
  ];
  return words.some(Boolean) && element("p", "aside reasons", words.filter(Boolean).join(" "));
}

export class Viewer {
  #slider = element("input", { type: "range", min: "0", ariaLabel: "Decision" });
  #chart = element("div");
  #findings = element("div");
  /** @type {ReturnType<typeof graph> | undefined} */
  #graph;
  /** @type {{line: HTMLElement, at: number}[]} */
  #lines = [];
  #place = 0;
  /** @type {number | undefined} How much of a review is done, while one runs. */
  #progress;

  /** @param {KeptReplay} replay */
  constructor(replay) {
    this.replay = replay;
    this.log = logOf(replay.entries);
    const { decisions } = this.log;
    this.#slider.max = String(decisions.length - 1);
    this.#slider.oninput = () => this.#go(this.#slider.valueAsNumber);
    const below = element("div", "timeline", this.#chart, this.#slider);
    this.layout = new Layout(this.#controls(), { below });
    this.layout.element.classList.add("replay");
    const turns = story(eventsOf(decisions), (line, at) => {
      line.onclick = () => this.#go(at);
      this.#lines.push({ line, at });
    });
    const isPieced = !hasEvents(decisions) && decisions.some(isInDuel);
    fill(this.layout.story, this.#findings, isPieced && element("p", "aside", PIECED), turns);
  }

  /** @param {number} place once it is on the screen */
  begin(place) {
    this.#go(this.log.decisions[place] ? place : 0);
    if (this.replay.review) this.#showReview();
    else if (this.replay.wantsReview) this.#review();
  }

  /** @returns {Control[]} */
  #controls() {
    const { decisions } = this.log;
    const where = (/** @type {(decision: Decision, place: number) => boolean} */ test) =>
      [...decisions.keys()].filter((place) => test(decisions[place], place));
    const after = (/** @type {number[]} */ places) => places.find((place) => place > this.#place);
    /** @type {(label: string, key: string, to: () => number | undefined) => Control} */
    const jump = (label, key, to) => ({
      label,
      key,
      run: () => this.#go(to()),
      isEnabled: () => decisions[to() ?? -1],
    });
    /** @type {(label: string, key: string, places: number[]) => Control} */
    const landmark = (label, key, places) =>
      jump(`${label} (${places.length})`, key, () => after(places) ?? places.at(0));
    const turnStarts = where(
      (decision, place) => place === 0 || turnOf(decision) !== turnOf(decisions[place - 1]),
    );
    const rejects = where(({ events }) => events.some(({ event }) => event === "reject"));
    const points = () => this.replay.review?.turning_points.map((it) => it.decision - 1) ?? [];
    return [
      jump("Back", "←", () => this.#place - 1),
      jump("Next", "→", () => this.#place + 1),
      {
        label: "Review",
        key: "V",
        primary: true,
        run: () => this.#review(),
        isEnabled: () =>
          decisions.some(isInDuel) && !this.replay.review && this.#progress === undefined,
        detail: () => (this.#progress === undefined ? "" : percent(this.#progress)),
      },
      jump("Back a turn", "[", () => turnStarts.findLast((start) => start < this.#place)),
      jump("Next turn", "]", () => after(turnStarts)),
      jump("Turning point", "T", () => after(points()) ?? points().at(0)),
      landmark("Rejects", "R", rejects),
      landmark(
        "Fallbacks",
        "F",
        where(({ by }) => by === "fallback"),
      ),
      landmark("Close calls", "C", where(isCloseCall)),
    ];
  }

  async #review() {
    const goOn = (/** @type {number} */ share) => {
      this.#progress = share;
      this.layout.refreshControls();
      // Another replay has taken this one's place.
      return this.layout.element.parentNode !== null;
    };
    try {
      this.replay.review = await fetchReview(this.replay.entries, this.log.decisions, goOn);
      if (this.replay.review) await keepReplay(this.replay);
    } catch (error) {
      complain(`The review failed: ${causeOf(error)}`);
    }
    this.#progress = undefined;
    if (this.layout.element.parentNode) this.#showReview();
  }

  #showReview() {
    const [{ review }, go] = [this.replay, this.#go.bind(this)];
    this.#graph = review && graph(review, this.log.decisions.length, go);
    fill(this.#chart, this.#graph?.element);
    fill(this.#findings, review && findings(review, go));
    this.#go(this.#place);
    this.layout.story.scrollTop = 0;
  }

  /** @param {number | undefined} place */
  #go(place) {
    const decision = this.log.decisions[place ?? -1];
    if (!decision || place === undefined) return;
    this.#place = this.#slider.valueAsNumber = place;
    setBookmark(this.replay.id, place);
    this.#graph?.point(place);
    this.#drawBoard(decision);
    this.#drawDecision(decision);
    this.#followStory();
  }

  #followStory() {
    for (const { line, at } of this.#lines) {
      line.classList.toggle("news", at === this.#place);
      line.classList.toggle("later", at > this.#place);
    }
    const [{ story }, latest] = [this.layout, this.#lines.findLast(({ at }) => at <= this.#place)];
    const isAtTurningPoint = this.replay.review?.turning_points.some(
      ({ decision }) => decision === this.#place + 1,
    );
    // Someone who goes through the turning points keeps their list in view.
    if (isAtTurningPoint && story.scrollTop < this.#findings.offsetHeight) return;
    story.scrollTop = (latest?.line.offsetTop ?? 0) - 0.6 * story.clientHeight;
  }

  /** @param {Decision} decision */
  #drawBoard(decision) {
    const [{ state }, { pilot, engine, seed }] = [decision.request, this.log];
    const caption = [
      `${this.replay.name}, line ${decision.line_number}`,
      `${pilot} on ${engine}`,
      typeof seed === "number" && `seed ${seed}`,
    ];
    const scene = { state, isOpening: isOpening(decision) };
    this.layout.showBoard(
      isInDuel(decision) ? duelBoard(scene) : board(state, scene),
      caption.filter(Boolean).join(" · "),
      this.replay.cut
        ? [`The log is cut off: ${this.replay.cut}. This is the game up to there.`]
        : [],
    );
  }

  /** @param {Decision} decision */
  #drawDecision(decision) {
    const { request, by, latency_ms: latency, clock_ms: left, expected_turn: expected } = decision;
    const facts = [
      `Decision ${this.#place + 1} of ${this.log.decisions.length}`,
      `by ${by}`,
      by !== "player" && `${latency.toFixed(latency < 10 ? 2 : 0)} ms`,
      typeof left === "number" && `clock ${clock(left)}`,
      typeof expected === "number" && `expected turn ${expected.toFixed(2)}`,
    ];
    const context = contextOf(request, request.state);
    const reviewed = this.replay.review?.decisions.find(({ number }) => number === this.#place + 1);
    const better = reviewed && reviewed.loss >= 0.01 ? reviewed.better?.choice : undefined;
    const rows = rowsOf(request.options, context, decision).map((row) => ({
      ...row,
      tag: row.index === better ? "better" : undefined,
    }));
    const rank = (/** @type {(typeof rows)[number]} */ row) =>
      row.isAdvised ? 3 : row.tag ? 2 : (row.score ?? 0);
    this.layout.showPrompt(
      question(context),
      element("span", "facts", facts.filter(Boolean).join(" · ")),
      reviewed && judgement(reviewed),
      decision.events.map((event) =>
        element("p", `event ${event.event === "reject" ? "bad" : ""}`, incident(event, decision)),
      ),
      optionList(rows.sort((one, other) => rank(other) - rank(one))),
      reasons(decision),
    );
  }
}
