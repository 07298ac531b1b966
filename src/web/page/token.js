// The table's token, which is kept for one tab alone.

import { element, field } from "./dom.js";

const KEY = "deckpilot-token";

/** @type {string[]} Other readings of the token in the address, in case the first is refused. */
let spare = [];
/** @type {HTMLDialogElement | undefined} */
let dialog;

export function token() {
  return sessionStorage.getItem(KEY) ?? "";
}

/** A token in the address is used, and taken out of it. It may be escaped, or be just as it is. */
export function adoptToken() {
  for (const part of [location.search, location.hash]) {
    const raw = /[?#&]token=(.+)/.exec(part)?.[1];
    if (!raw) continue;
    // No token has a space, so one here was a plus sign.
    const unescaped = new URLSearchParams(part.slice(1)).get("token")?.replaceAll(" ", "+");
    const whole = part === location.search ? raw + location.hash : raw;
    const [first, ...others] = new Set([unescaped || raw, raw, whole]);
    sessionStorage.setItem(KEY, first);
    spare = others;
    history.replaceState(
      null,
      "",
      location.pathname + (part === location.hash ? "" : location.hash),
    );
    dialog?.close();
    return;
  }
}

/** After a refusal. It ends once there is another token to try. */
export async function replaceToken() {
  const next = spare.shift();
  if (next) return sessionStorage.setItem(KEY, next);
  const input = element("input", { type: "password", required: true, autocomplete: "off" });
  const form = element(
    "form",
    { className: "sheet", method: "dialog" },
    element("h2", {}, "This table needs its token"),
    token() && element("p", "warning", "That token is not right."),
    field("Token", input),
    element("div", "buttons", element("button", "primary", "Open")),
  );
  const asking = (dialog = element("dialog", {}, form));
  form.onsubmit = (event) => {
    event.preventDefault();
    sessionStorage.setItem(KEY, input.value.trim());
    asking.close();
  };
  document.body.append(asking);
  asking.showModal();
  await new Promise((resolve) => (asking.onclose = resolve));
  asking.remove();
}
