// A measurement that is played in batches. It can be stopped, and outlasts a reload.

import { button, complain, element, fill } from "./dom.js";
import { loadForTab, storeForTab } from "./storage.js";

/** @import { Child } from "./dom.js" */

/** @template {{done: number, total: number}} Tally */
export class Run {
  /** @type {Tally | undefined} */
  #tally;
  /** @type {object | undefined} It stands for the loop that is under way. */
  #loop;
  results = element("div", "results");
  #stop = button("Stop", () => this.#halt());
  #goOn = button("Go on", () => this.#play());

  /**
   * @param {string} key in the browser's storage
   * @param {string} label of the button that submits its form
   * @param {(tally: Tally) => Promise<Tally>} playBatch
   * @param {(tally: Tally) => Child[]} draw
   */
  constructor(key, label, playBatch, draw) {
    this.key = key;
    this.playBatch = playBatch;
    this.draw = draw;
    this.start = element("button", "primary", label);
    this.buttons = element("div", "buttons", this.start, this.#stop, this.#goOn);
    this.#tally = loadForTab(key);
    this.#show();
  }

  get tally() {
    return this.#tally;
  }

  /** @param {Tally} tally with no game played */
  begin(tally) {
    this.#tally = tally;
    this.#play();
  }

  #halt() {
    this.#loop = undefined;
    this.#show();
  }

  async #play() {
    const loop = (this.#loop = {});
    complain();
    this.#show();
    try {
      while (this.#tally && this.#tally.done < this.#tally.total) {
        const tally = await this.playBatch(this.#tally);
        if (loop !== this.#loop) return;
        storeForTab(this.key, (this.#tally = tally));
        this.#show();
      }
    } catch (error) {
      if (loop === this.#loop) complain(error);
    }
    if (loop === this.#loop) this.#halt();
  }

  #show() {
    const [tally, isRunning] = [this.#tally, Boolean(this.#loop)];
    [this.start.disabled, this.#stop.disabled] = [isRunning, !isRunning];
    this.#goOn.disabled = isRunning || !tally?.done || tally.done >= tally.total;
    if (!tally?.done) return fill(this.results);
    const words = `${tally.done} of ${tally.total} games, in the built-in simulator.`;
    fill(
      this.results,
      element(
        "div",
        "toolbar",
        element("progress", { max: tally.total, value: tally.done, ariaLabel: "Games played" }),
        element("span", "aside", `${words} Intervals are 95%.`),
      ),
      this.draw(tally),
    );
  }
}
