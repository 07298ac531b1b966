// Paper mode: the person says which card came off the library.

import { complain, element, fill } from "./dom.js";

/** @import { Reveal } from "./types.js" */

/**
 * By its whole name, by the start of it, or by the start of a later word, as
 * `deckpilot mulligan` does.
 * @param {string} typed
 * @param {string[]} names
 */
function find(typed, names) {
  const wanted = typed.trim().toLowerCase().replaceAll("’", "'");
  /** @type {((name: string) => boolean)[]} */
  const tests = [
    (name) => name === wanted,
    (name) => name.startsWith(wanted),
    (name) => name.includes(` ${wanted}`),
  ];
  const found = tests
    .map((test) => names.filter((name) => test(name.toLowerCase())))
    .find((names) => names.length > 0);
  if (!found) throw new Error(`The library has no “${typed.trim()}” left.`);
  if (found.length > 1) throw new Error(`“${typed.trim()}” could be ${found.join(" or ")}.`);
  return found[0];
}

/** Every name of the deck keeps its place for the whole game. */
export class CardEntry {
  #input = element("input", {
    name: "card",
    ariaLabel: "Card name",
    placeholder: "A name, or its start",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
    required: true,
  });
  #names = element("div", "names");
  /** @type {Map<string, HTMLButtonElement>} */
  #buttons = new Map();
  /** The keys are the table's own until the person turns to typing. */
  #isTyping = false;

  /** @param {(name: string) => void} enter */
  constructor(enter) {
    this.enter = enter;
    const key = element("kbd", { ariaHidden: "true" }, "/");
    const form = element("form", "entry", this.#input, element("button", "primary", "Add", key));
    form.onsubmit = (event) => {
      event.preventDefault();
      const names = [...this.#buttons.keys()].filter((name) => !this.#buttons.get(name)?.disabled);
      try {
        enter(find(this.#input.value, names));
        [this.#input.value, this.#isTyping] = ["", true];
      } catch (error) {
        complain(error);
      }
    };
    this.#input.onkeydown = ({ key }) => void (this.#isTyping &&= key !== "Escape");
    this.element = element("div", "card-entry", form, this.#names);
  }

  /** @param {string[]} names */
  setDeck(names) {
    const made = (/** @type {string} */ name) => {
      const onclick = () => {
        this.#isTyping = false;
        this.enter(name);
      };
      const parts = [element("span", {}, name), element("span", "count")];
      return element("button", { type: "button", name: `enter ${name}`, onclick }, parts);
    };
    this.#buttons = new Map(names.toSorted().map((name) => [name, made(name)]));
    fill(this.#names, [...this.#buttons.values()]);
  }

  /** @param {Reveal["cards"]} [cards] those that are left, or else any card will do */
  offer(cards) {
    for (const [name, button] of this.#buttons) {
      const count = cards && (cards.find((card) => card.name === name)?.count ?? 0);
      button.disabled = count === 0;
      button.children[1].textContent = String(count ?? "");
    }
    if (this.#isTyping) this.#input.focus({ preventScroll: true });
  }

  /** @param {string} key a letter that has no other use begins a name */
  press(key) {
    if (this.element.isConnected && /^[/\p{L}]$/u.test(key)) this.#input.focus();
    return key === "/";
  }
}
