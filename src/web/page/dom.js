// Builds elements. A string is always added as text, so no name from a list or a log can
// become markup.

import { capital, causeOf } from "./text.js";

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties a string is the class
 * @param {...(Child | Child[])} children
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, typeof properties === "string" ? { className: properties } : properties);
  fill(made, ...children);
  return made;
}

/**
 * Replaces the children. The focus stays on the control of the same `name`, if there is one again.
 * @param {HTMLElement} parent
 * @param {...(Child | Child[])} children
 */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement)
    ? document.activeElement?.getAttribute("name")
    : null;
  const wanted = /** @type {(Node | string)[]} */ (children.flat().filter(Boolean));
  // An element that is taken out and put back loses its scroll, and a click that has begun on it.
  const isSame = (/** @type {Node} */ node, /** @type {number} */ place) => node === wanted[place];
  if (wanted.length === parent.childNodes.length && [...parent.childNodes].every(isSame)) return;
  parent.replaceChildren();
  for (const child of wanted) parent.append(child);
  const again = focused && parent.querySelector(`[name="${CSS.escape(focused)}"]`);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/**
 * @param {string} label
 * @param {(event: MouseEvent) => void} onclick
 * @param {{key?: string, disabled?: boolean, primary?: boolean}} [more]
 */
export function button(label, onclick, { key, disabled = false, primary = false } = {}) {
  return element(
    "button",
    { type: "button", name: label, onclick, disabled, className: primary ? "primary" : "" },
    element("span", {}, label),
    key && element("kbd", { ariaHidden: "true" }, key),
  );
}

/**
 * Makes a button of something that has children which a `button` may not have.
 * @param {HTMLElement} target
 * @param {string} name
 * @param {(event: MouseEvent) => void} onclick
 */
export function makeClickable(target, name, onclick) {
  Object.assign(target, { role: "button", tabIndex: 0, onclick });
  target.setAttribute("name", name);
  target.classList.add("playable");
  target.onkeydown = (event) => {
    if (event.key !== "Enter" || event.repeat) return;
    event.preventDefault();
    target.click();
  };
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

/**
 * @param {string} label
 * @param {Record<string, string>} choices each value's words
 * @param {string} value
 */
export function menu(label, choices, value) {
  const options = Object.entries(choices).map(([value, words]) =>
    element("option", { value }, words),
  );
  return Object.assign(element("select", { ariaLabel: label }, options), { value });
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  const isTick = control instanceof HTMLInputElement && control.type === "checkbox";
  return isTick
    ? element("label", "tick", control, label)
    : element("label", "field", element("span", {}, label), control);
}

/** @param {unknown} [problem] nothing clears the message */
export function complain(problem) {
  const message = /** @type {HTMLElement} */ (document.getElementById("message"));
  message.textContent = capital(causeOf(problem ?? ""));
  message.hidden = !message.textContent;
  message.onclick = () => complain();
}

/**
 * @param {number} share from 0 to 1
 * @param {string} className
 */
export function bar(share, className = "bar") {
  const made = element("span", className);
  made.style.setProperty("--share", String(share));
  return made;
}
