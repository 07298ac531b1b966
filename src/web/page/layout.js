// The frame of a game or a replay. It is made once, so that nothing in it moves from one position
// to the next: a button with no use is disabled, and keeps its place.

import { button, element, fill } from "./dom.js";
import { hidePreview } from "./faces.js";

/** @import { Child } from "./dom.js" */
/**
 * @typedef {object} Control
 * @property {string} label
 * @property {string} key as it is shown
 * @property {(event?: MouseEvent) => void} run
 * @property {() => unknown} [isEnabled]
 * @property {() => string} [detail] it follows the label
 * @property {boolean} [primary]
 */

/** @type {Record<string, string>} */
const KEY_NAMES = { arrowleft: "←", arrowright: "→" };
const BOARD_SIZES = [1, 0.9, 0.8, 0.7, 0.62];

export class Layout {
  #notes = element("div", "notes");
  #felt = element("div", "felt");
  #caption = element("p", "aside caption");
  #heading = element("div", { className: "heading", ariaLive: "polite" });
  #choices = element("div", "choices");
  story = element("section", { className: "story", ariaLabel: "Story" });

  /**
   * @param {Control[]} controls
   * @param {{settings?: HTMLElement, above?: HTMLElement, below?: HTMLElement}} [more]
   */
  constructor(controls, { settings, above, below } = {}) {
    this.controls = controls.map((control) => ({
      ...control,
      button: button(control.label, control.run, control),
    }));
    const buttons = this.controls.map((control) => control.button);
    this.element = element(
      "div",
      "layout",
      element("div", "stage", above, this.#notes, this.#felt, below, this.#caption),
      element(
        "aside",
        { className: "panel", ariaLabel: "Decision" },
        element("div", "controls", element("div", "buttons", buttons), settings),
        element("div", "prompt", this.#heading, this.#choices),
      ),
      this.story,
    );
    new ResizeObserver(() => requestAnimationFrame(() => this.#fitBoard())).observe(this.element);
    this.#felt.addEventListener("toggle", () => this.#fitBoard(), { capture: true });
    this.#felt.addEventListener("change", () => this.#fitBoard());
  }

  /**
   * @param {HTMLElement} board
   * @param {string} caption
   * @param {string[]} [notes]
   */
  showBoard(board, caption, notes = []) {
    hidePreview();
    const { scrollTop } = this.#felt;
    fill(this.#felt, board);
    this.#caption.textContent = caption;
    fill(
      this.#notes,
      notes.map((note) => element("p", "warning", note)),
    );
    this.refreshControls();
    this.#fitBoard();
    this.#felt.scrollTop = scrollTop;
  }

  /** A crowded board is drawn smaller. One that the person has opened to read scrolls instead. */
  #fitBoard() {
    const felt = this.#felt;
    const isForReading = document.body.matches(".with-text") || felt.querySelector("details[open]");
    for (const size of isForReading ? [1] : BOARD_SIZES) {
      felt.style.setProperty("--size", String(size));
      if (felt.scrollHeight <= felt.clientHeight) break;
    }
  }

  /**
   * @param {string} title
   * @param {Child | Child[]} aside
   * @param {...(Child | Child[])} choices
   */
  showPrompt(title, aside, ...choices) {
    fill(this.#heading, element("h2", {}, title), element("p", "aside", aside));
    const before = this.#choices.firstChild;
    fill(this.#choices, ...choices);
    if (before !== this.#choices.firstChild) this.#choices.scrollTop = 0;
  }

  refreshControls() {
    for (const { button, label, detail, isEnabled } of this.controls) {
      button.disabled = Boolean(isEnabled && !isEnabled());
      if (detail) button.children[0].textContent = `${label} ${detail()}`;
    }
  }

  /**
   * A key does just what its button does.
   * @param {string} key
   */
  press(key) {
    const shown = (KEY_NAMES[key] ?? key).toUpperCase();
    const target = /^[1-9]$/.test(key)
      ? this.#choices.querySelector(`[name=option-${Number(key) - 1}]`)
      : this.controls.find((control) => control.key === shown)?.button;
    if (target instanceof HTMLElement) target.click();
    return Boolean(target);
  }
}
