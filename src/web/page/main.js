// Starts the page, and sends each key to the screen that is open.

import { learnPrinted } from "./cards.js";
import { complain, fill } from "./dom.js";
import { Duel } from "./duel.js";
import { hidePreview } from "./faces.js";
import { learnShipped } from "./lists.js";
import { Play } from "./play.js";
import { Replay } from "./replay.js";
import { Report } from "./report.js";
import { call } from "./server.js";
import { adoptToken } from "./token.js";

/** @import { Screen } from "./types.js" */

const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** @param {KeyboardEvent} event */
function isForAControl({ target, ctrlKey, metaKey, altKey, key }) {
  const isTyping =
    target instanceof HTMLElement &&
    target.matches(
      "dialog *, textarea, select, input:not([type=range], [type=file], [type=checkbox])",
    );
  const isSliding =
    target instanceof HTMLInputElement && target.type === "range" && key.startsWith("Arrow");
  return ctrlKey || metaKey || altKey || isTyping || isSliding;
}

/**
 * @param {string} firstList
 * @param {string} firstScreen
 */
function route(firstList, firstScreen) {
  /** @type {Record<string, () => Screen>} */
  const makers = {
    "#duel": () => new Duel(firstList),
    "#play": () => new Play(false, firstList),
    "#paper": () => new Play(true, firstList),
    "#replays": () => new Replay(),
    "#report": () => new Report(firstList),
  };
  /** @type {Record<string, Screen>} */
  const screens = {};
  const name = () => (location.hash in makers ? location.hash : firstScreen);
  const current = () => (screens[name()] ??= makers[name()]());
  const show = () => {
    complain();
    hidePreview();
    fill(main, current().element);
    current().enter?.();
    document
      .querySelectorAll("nav a")
      .forEach((link) => (link.ariaCurrent = link.getAttribute("href") === name() ? "page" : null));
  };
  addEventListener("hashchange", show);
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && event.target instanceof HTMLElement) event.target.blur();
    if (isForAControl(event)) return;
    // A key that is held down would play on, through positions that nobody has seen.
    if (event.repeat && name() !== "#replays") {
      if (/^(.|Enter)$/.test(event.key)) event.preventDefault();
    } else if (current().press(event.key.toLowerCase())) event.preventDefault();
  });
  show();
}

async function start() {
  const { cards, list, decks, objective } = await call("hello");
  learnPrinted(cards);
  learnShipped(decks);
  route(list, objective === "duel" ? "#duel" : "#play");
}

adoptToken();
addEventListener("hashchange", adoptToken);
start().catch(complain);
