// Builds elements. A string is always added as text, so no name from a list or a log can
// become markup.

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
  parent.replaceChildren();
  for (const child of children.flat()) {
    if (child) parent.append(child);
  }
  const again = focused && parent.querySelector(`[name="${CSS.escape(focused)}"]`);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {{key?: string, disabled?: boolean, primary?: boolean}} [more]
 */
export function button(label, onclick, { key, disabled = false, primary = false } = {}) {
  const name = label.replace(/ \(\d+\)$/, "");
  const hint = key && element("kbd", { ariaHidden: "true" }, key);
  return element(
    "button",
    { type: "button", name, onclick, disabled, className: primary ? "primary" : "" },
    label,
    hint,
  );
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
  const text = problem instanceof Error ? problem.message : String(problem ?? "");
  message.textContent = text.charAt(0).toUpperCase() + text.slice(1);
  message.hidden = !text;
}

/** @param {number} share */
export function percent(share) {
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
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
