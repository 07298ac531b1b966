// Small pieces of English.

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number} share it reads as 0% or 100% only if it is */
export function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  return share >= 0.995 && share < 1 ? ">99%" : `${Math.round(100 * share)}%`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string[]} names such as `Island and 2 × Ponder` */
export function listed(names) {
  /** @type {Map<string, number>} */
  const copies = new Map();
  names.forEach((name) => copies.set(name, 1 + (copies.get(name) ?? 0)));
  const parts = [...copies].map(([name, count]) => (count > 1 ? `${count} × ${name}` : name));
  return new Intl.ListFormat("en-GB").format(parts);
}

/** @param {string} name an engine's, such as `PassPriority` or `illegal_action` */
export function spaced(name) {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replaceAll("_", " ")
    .toLowerCase();
}

/** @param {unknown} error */
export function causeOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {number} time */
export function moment(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
