// Cards, drawn from their text.

import { colors, isCreature } from "./cards.js";
import { element, fill } from "./dom.js";
import { spaced } from "./text.js";

/** @import { Card } from "./types.js" */
/** @typedef {"whole" | "tile" | "small"} Size a tile lacks the text, a small one its size too */
/**
 * @typedef {object} RowStyle
 * @property {Size} [size]
 * @property {boolean} [inOrder] identical cards share a face, unless this is set
 * @property {(card: Card) => string[]} [notes] marks that follow from the rest of the board
 * @property {(face: HTMLElement, card: Card) => void} [dress]
 */

const PREVIEW_GAP = 8;
/** Marks that a card's look shows too, and that a narrow board leaves out. */
const POSTURES = ["tapped", "attacking"];

const preview = /** @type {HTMLElement} */ (document.getElementById("preview"));

/** @param {string} text in which each `{R}` becomes a symbol */
export function withSymbols(text) {
  return text.split(/(\{[^{}]{1,5}\})/).map((part, index) => {
    if (index % 2 === 0) return part;
    const symbol = part.slice(1, -1);
    const className = `symbol ${/^[WUBRG]$/.test(symbol) ? symbol : ""}`;
    return element("span", { className, title: part }, symbol === "T" ? "↷" : symbol);
  });
}

/** @param {Record<string, number>} [counters] engines write +1/+1 as `P1P1` or in words */
export function counterMarks(counters = {}) {
  const inWords = (/** @type {string} */ kind) =>
    /^([pm]\d+){2}$/i.test(kind)
      ? kind
          .replace(/(?<=\d)(?=\D)/, "/")
          .replace(/p/gi, "+")
          .replace(/m/gi, "-")
      : spaced(kind).replace("plus one plus one", "+1/+1").replace("minus one minus one", "-1/-1");
  return Object.entries(counters).map(([kind, count]) => `${count} × ${inWords(kind)}`);
}

/** @param {Card} card */
function marks(card) {
  return [
    card.controller === "opponent" && "opponent's",
    card.ability && "ability",
    card.tapped && "tapped",
    card.summoning_sick && !card.keywords?.includes("haste") && "summoning sick",
    card.attacking && "attacking",
    card.damage && `${card.damage} damage`,
    card.plotted && (card.plotted === "earlier" ? "plotted, ready" : "plotted this turn"),
    ...counterMarks(card.counters),
  ].filter((mark) => typeof mark === "string");
}

/**
 * @param {Card} card
 * @param {Size} size
 * @param {string[]} notes
 * @param {number} [copies]
 */
function face(card, size, notes, copies = 1) {
  const [color, ...others] = colors(card);
  const frame = others.length > 0 ? "gold" : (color ?? "");
  const lines = (card.oracle_text ?? "")
    .split("\n")
    .map((line) => element("p", {}, withSymbols(line)));
  const hasSize = card.power !== undefined && card.toughness !== undefined && isCreature(card);
  const posture = [card.tapped && "tapped", card.attacking && "attacking"].filter(Boolean);
  return element(
    "li",
    ["card", frame, size, ...posture].join(" "),
    element(
      "div",
      "title",
      element("b", {}, card.name),
      element("span", "cost", withSymbols(card.mana_cost ?? "")),
    ),
    size !== "small" && element("div", "type", card.type_line),
    size !== "small" && element("div", "rules", lines),
    size === "tile" && element("div", "keywords", card.keywords?.join(", ")),
    element(
      "div",
      "foot",
      copies > 1 && element("span", "copies", `×${copies}`),
      [...marks(card), ...notes].map((mark) =>
        element("span", `mark ${POSTURES.includes(mark) ? `is-${mark}` : ""}`, mark),
      ),
      hasSize && size !== "small" && element("span", "size", `${card.power}/${card.toughness}`),
    ),
  );
}

export function hidePreview() {
  preview.hidden = true;
}

addEventListener("pointerdown", hidePreview);

/**
 * The whole card is shown beside the target: under a mouse, on a long press, and on a tap that
 * would do nothing else.
 * @param {HTMLElement} target
 * @param {Card} card
 */
export function addPreview(target, card) {
  const show = () => {
    const rules = target.querySelector(".rules");
    const isLegible = rules && rules.clientHeight > 0 && rules.scrollHeight <= rules.clientHeight;
    if (isLegible || !card.type_line) return;
    fill(preview, face(card, "whole", []));
    preview.hidden = false;
    const [box, { width, height }] = [target, preview].map((it) => it.getBoundingClientRect());
    const besides = [box.right + PREVIEW_GAP, box.left - width - PREVIEW_GAP];
    const left = besides.find((left) => left >= 0 && left + width <= innerWidth);
    const top = left === undefined ? box.top - height - PREVIEW_GAP : box.top;
    preview.style.left = `${left ?? (innerWidth - width) / 2}px`;
    preview.style.top = `${Math.max(0, Math.min(top, innerHeight - height))}px`;
  };
  target.onpointerenter = (event) => event.pointerType === "mouse" && show();
  target.onpointerleave = (event) => event.pointerType === "mouse" && hidePreview();
  target.oncontextmenu = (event) => (event.preventDefault(), show());
  target.addEventListener("click", () => target.onclick || show());
}

/**
 * @param {Card[]} cards
 * @param {RowStyle} [style]
 */
export function cardRow(cards, { size = "whole", inOrder = false, notes, dress } = {}) {
  /** @type {Map<string, {card: Card, copies: number}>} */
  const piles = new Map();
  cards.forEach((card, place) => {
    const look = [card.name, card.power, card.toughness, marks(card), notes?.(card)];
    const key = JSON.stringify(inOrder ? place : look);
    const pile = piles.get(key) ?? { card, copies: 0 };
    piles.set(key, { ...pile, copies: pile.copies + 1 });
  });
  const faces = [...piles.values()].map(({ card, copies }) => {
    const made = face(card, size, notes?.(card) ?? [], copies);
    addPreview(made, card);
    dress?.(made, card);
    return made;
  });
  return element("ul", "cards", faces);
}
