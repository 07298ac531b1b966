// Paper mode: the person says which card came off the library.

import { complain, element, field } from "./dom.js";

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

/**
 * @param {Reveal} reveal
 * @param {boolean} hasBegun
 * @param {(name: string) => void} enter
 */
export function cardEntry({ left, is_looking: isLooking, cards }, hasBegun, enter) {
  const what = isLooking
    ? "Enter the cards that you look at"
    : hasBegun
      ? "What did you draw?"
      : "Enter your opening hand";
  const input = element("input", {
    name: "card",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
    required: true,
  });
  const form = element(
    "form",
    "entry",
    field("Card name, or its start", input),
    element("button", { className: "primary" }, "Add"),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    try {
      enter(
        find(
          input.value,
          cards.map((card) => card.name),
        ),
      );
    } catch (error) {
      complain(error);
    }
  };
  const choice = (/** @type {Reveal["cards"][number]} */ { name, count }) =>
    element(
      "button",
      { type: "button", name: `enter ${name}`, onclick: () => enter(name) },
      name,
      element("span", "count", String(count)),
    );
  return [
    element("h2", {}, what),
    element("p", "aside", `${left} to go.`),
    form,
    element("div", "names", cards.map(choice)),
  ];
}
