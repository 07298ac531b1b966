// Choosing a deck: a shipped one, or a pasted list.

import { element, field } from "./dom.js";

const SHIPPED = { madness: "Madness", tron: "Tron" };

/**
 * @param {string} label
 * @param {string} list a shipped deck's name, a list, or nothing
 * @param {boolean} [isOptional]
 */
export function deckPicker(label, list, isOptional = false) {
  const choices = Object.entries({
    ...(isOptional ? { "": "None" } : {}),
    ...SHIPPED,
    pasted: "A pasted list",
  });
  const select = element(
    "select",
    { ariaLabel: label },
    choices.map(([value, name]) => element("option", { value }, name)),
  );
  const text = element("textarea", {
    rows: 9,
    spellcheck: false,
    placeholder: "4 Lightning Bolt\n18 Mountain\n…",
  });
  const pasted = field(`${label} list`, text);
  const isPasted = list !== "" && !Object.hasOwn(SHIPPED, list);
  [select.value, text.value] = isPasted ? ["pasted", list] : [list, ""];
  select.onchange = () => (pasted.hidden = select.value !== "pasted");
  pasted.hidden = !isPasted;
  return {
    element: element("div", "picker", field(label, select), pasted),
    // An empty paste is a list with no cards, and not the lack of a list.
    list: () => (select.value === "pasted" ? text.value || "\n" : select.value),
  };
}

/** @param {string} list */
export function deckName(list) {
  return Object.entries(SHIPPED).find(([name]) => name === list)?.[1] ?? "Your list";
}

/**
 * @param {number} value
 * @param {number} min
 * @param {number} [max]
 */
export function wholeNumber(value, min, max = Number.MAX_SAFE_INTEGER) {
  return element("input", {
    type: "number",
    required: true,
    step: "1",
    min: String(min),
    max: String(max),
    value: String(value),
  });
}

/** @param {boolean} checked */
export function tick(checked) {
  return element("input", { type: "checkbox", checked });
}
