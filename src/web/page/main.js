// Starts the page, and sends each key to the screen that is open.

import { learnPrinted } from "./cards.js";
import { complain, element, field, fill } from "./dom.js";
import { Play } from "./play.js";
import { Replay } from "./replay.js";
import { Report } from "./report.js";
import { call, TokenNeeded, useToken } from "./server.js";

/** @import { Screen } from "./types.js" */

const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** A token in the address is used, and taken out of it. */
function adoptToken() {
  const token = [location.search, location.hash]
    .map((part) => new URLSearchParams(part.slice(1)).get("token"))
    .find(Boolean);
  if (token) {
    useToken(token);
    history.replaceState(null, "", location.pathname);
  }
}

function askForToken() {
  const token = element("input", { type: "password", required: true, autocomplete: "off" });
  const form = element(
    "form",
    "sheet",
    element("h2", {}, "This table needs its token"),
    field("Token", token),
    element("div", "buttons", element("button", "primary", "Open")),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    useToken(token.value);
    start();
  };
  fill(main, form);
  token.focus();
}

/** @param {KeyboardEvent} event */
function isForAControl({ target, ctrlKey, metaKey, altKey, key }) {
  const isTyping =
    target instanceof HTMLElement &&
    target.matches("textarea, select, input:not([type=range], [type=file], [type=checkbox])");
  const isSliding = target instanceof HTMLInputElement && key.startsWith("Arrow");
  return ctrlKey || metaKey || altKey || isTyping || isSliding;
}

/** @param {string} firstList */
function route(firstList) {
  /** @type {Record<string, () => Screen>} */
  const makers = {
    "#play": () => new Play(false, firstList),
    "#paper": () => new Play(true, firstList),
    "#replays": () => new Replay(),
    "#report": () => new Report(firstList),
  };
  /** @type {Record<string, Screen>} */
  const screens = {};
  const name = () => (location.hash in makers ? location.hash : "#play");
  const current = () => (screens[name()] ??= makers[name()]());
  const show = () => {
    complain();
    fill(main, current().element);
    document
      .querySelectorAll("nav a")
      .forEach((link) => (link.ariaCurrent = link.getAttribute("href") === name() ? "page" : null));
  };
  addEventListener("hashchange", show);
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && event.target instanceof HTMLElement) event.target.blur();
    if (!isForAControl(event) && current().press(event.key.toLowerCase())) event.preventDefault();
  });
  show();
}

async function start() {
  try {
    const { cards, list } = await call("hello");
    learnPrinted(cards);
    route(list);
  } catch (error) {
    complain(error);
    if (error instanceof TokenNeeded) askForToken();
  }
}

adoptToken();
start();
