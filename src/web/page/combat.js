// An attack or blocks, put together by clicking creatures. Nothing is sent until it is confirmed.

import { inFull } from "./cards.js";
import { makeClickable } from "./dom.js";

/** @import { Card, Fighter, Option, Question, Spot } from "./types.js" */

/** @param {Option} option */
function pairsOf({ attackers = [], blocks = [] }) {
  return [
    ...attackers.map((card) => ({ own: inFull(card), foe: undefined })),
    ...blocks.map(({ blocker, attacker }) => ({ own: inFull(blocker), foe: inFull(attacker) })),
  ];
}

export class Combat {
  /** @type {Map<unknown, unknown>} The id of each creature that takes part, to that of its foe. */
  #chosen = new Map();
  /** @type {unknown} A blocker that waits for its attacker. */
  #lifted;

  /**
   * @param {Question} question
   * @param {() => void} onchange
   */
  constructor({ kind, options }, onchange) {
    this.kind = kind;
    this.onchange = onchange;
    this.pairs = options.flatMap(pairsOf);
    const mustAttack = (/** @type {Card} */ { id }) =>
      options.every((option) => pairsOf(option).some(({ own }) => own.id === id));
    const required = this.pairs.filter(({ own }) => kind === "attack" && mustAttack(own));
    this.required = new Set(required.map(({ own }) => own.id));
    this.required.forEach((id) => this.#chosen.set(id, undefined));
  }

  /** @returns {Fighter[]} */
  declaration() {
    return [...this.#chosen].map(([id, blocks]) => ({ id, blocks }));
  }

  /** @returns {Fighter[]} */
  wholeAttack() {
    return [...new Set(this.pairs.map(({ own }) => own.id))].map((id) => ({ id }));
  }

  /**
   * @param {Fighter[]} fighters
   * @returns {Option}
   */
  asOption(fighters) {
    const pairs = fighters.flatMap(
      ({ id, blocks }) =>
        this.pairs.find(({ own, foe }) => own.id === id && foe?.id === blocks) ?? [],
    );
    return this.kind === "attack"
      ? { action: "attack", attackers: pairs.map(({ own }) => own) }
      : {
          action: "block",
          blocks: pairs.map(({ own, foe = own }) => ({ blocker: own, attacker: foe })),
        };
  }

  hint() {
    if (this.kind === "attack") return "Click your creatures, and then confirm.";
    return this.#lifted === undefined
      ? "Click a blocker, then its attacker, and confirm."
      : "Now click the attacker that it blocks.";
  }

  /** @param {unknown} id */
  #foesOf(id) {
    return [...new Set(this.pairs.filter(({ own }) => own.id === id).map(({ foe }) => foe?.id))];
  }

  /** @param {unknown} id */
  #toggle(id) {
    const [foes, wasLifted] = [this.#foesOf(id), this.#lifted === id];
    this.#lifted = undefined;
    if (this.required.has(id) || this.#chosen.delete(id) || wasLifted) return;
    if (foes.length === 1) this.#chosen.set(id, foes[0]);
    else this.#lifted = id;
  }

  /** @param {unknown} attacker */
  #block(attacker) {
    this.#chosen.set(this.#lifted, attacker);
    this.#lifted = undefined;
  }

  /** @param {Card} card */
  notes({ id }) {
    if (!this.#chosen.has(id)) return [];
    const foe = this.pairs.find(({ foe }) => foe && foe.id === this.#chosen.get(id))?.foe;
    return [foe ? `will block ${foe.name}` : this.required.has(id) ? "must attack" : "will attack"];
  }

  /**
   * @param {HTMLElement} face
   * @param {Spot} spot
   */
  dress(face, { card, zone }) {
    const id = card?.id;
    if (zone !== "battlefield" || id === undefined) return;
    const isOwn = this.#foesOf(id).length > 0;
    if (!isOwn && !this.#foesOf(this.#lifted).includes(id)) return;
    makeClickable(face, `fighter-${id}`, () => {
      if (isOwn) this.#toggle(id);
      else this.#block(id);
      this.onchange();
    });
    face.ariaPressed = String(this.#chosen.has(id) || this.#lifted === id);
  }
}
