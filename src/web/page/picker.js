// Choosing a deck: a shipped one, a saved list, or a pasted one, which is saved as it is typed.

import { button, element, field, fill } from "./dom.js";
import { removeList, savedLists, saveList, shipped } from "./lists.js";
import { call } from "./server.js";
import { capital, causeOf, counted } from "./text.js";

/** @import { ListReading, SavedList } from "./types.js" */

const PASTED = "pasted";
const TYPING_PAUSE_MS = 200;

/** @param {ListReading} reading */
function account({ cards, set_aside: setAside, more_set_aside: more, notes }) {
  return [
    element("p", cards < 60 ? "warning" : "", `${counted(cards, "card")} in the main deck.`),
    setAside.length > 0 && element("p", {}, "Set aside:"),
    element(
      "ul",
      {},
      setAside.map(({ line, text }) => element("li", {}, `Line ${line}: ${text}`)),
      more > 0 && element("li", {}, `and ${counted(more, "more line")}`),
    ),
    ...notes.map((note) => element("p", "warning", capital(note))),
  ];
}

export class DeckPicker {
  #text = element("textarea", {
    rows: 9,
    spellcheck: false,
    placeholder: "4 Lightning Bolt\n18 Mountain\n…",
  });
  #name = element("input", { maxLength: 60, autocomplete: "off" });
  #reading = element("div", { className: "reading aside", ariaLive: "polite" });
  /** @type {SavedList | undefined} */
  #saved;
  #timer = 0;

  /**
   * @param {string} label
   * @param {string} list a shipped deck's name, a list, or nothing
   * @param {boolean} [isOptional]
   */
  constructor(label, list, isOptional = false) {
    this.isOptional = isOptional;
    this.select = element("select", { ariaLabel: label });
    this.editor = element(
      "div",
      "picker",
      field(`${label} list`, this.#text),
      this.#reading,
      element(
        "div",
        "entry",
        field("Saved as", this.#name),
        button("Delete the list", () => this.#remove()),
      ),
    );
    this.element = element("div", "picker", field(label, this.select), this.editor);
    this.select.onchange = () => this.#choose(this.select.value);
    this.#text.oninput = this.#name.oninput = () => this.#save();
    this.#name.onchange = () => (this.#name.value = this.#saved?.name ?? this.#name.value);
    for (const event of ["lists", "storage"]) addEventListener(event, () => this.#follow());
    this.set(list);
  }

  /** @param {string} list */
  set(list) {
    const isNamed = list === "" || shipped.some((deck) => deck.name === list);
    const saved = savedLists().find((saved) => saved.text === list);
    this.#choose(isNamed ? list : (saved?.id ?? PASTED), list);
  }

  /** A shipped deck's name, a list, or nothing. An empty paste is a list with no cards. */
  list() {
    return this.editor.hidden ? this.select.value : this.#text.value || "\n";
  }

  /**
   * @param {string} value
   * @param {string} [pasted]
   */
  #choose(value, pasted = "") {
    this.#saved = savedLists().find((list) => list.id === value);
    this.#offer(value);
    this.editor.hidden = !this.#saved && value !== PASTED;
    this.#text.value = this.#saved?.text ?? (value === PASTED ? pasted : "");
    this.#name.value = this.#saved?.name ?? "";
    this.#read();
  }

  /** @param {string} value */
  #offer(value) {
    const option = (/** @type {string} */ value, /** @type {string} */ words) =>
      element("option", { value }, words);
    const own = savedLists().map(({ id, name }) => option(id, name));
    fill(
      this.select,
      this.isOptional && option("", "None"),
      option(PASTED, "Paste a list…"),
      own.length > 0 && element("optgroup", { label: "Your lists" }, own),
      element(
        "optgroup",
        { label: "Shipped" },
        shipped.map(({ name, title }) => option(name, title)),
      ),
    );
    this.select.value = value;
  }

  /** Another picker or tab may have changed the lists. One that was deleted stays as a paste. */
  #follow() {
    if (!this.#saved) return this.#offer(this.select.value);
    this.#saved = savedLists().find((list) => list.id === this.#saved?.id);
    this.#offer(this.#saved?.id ?? PASTED);
    if (!this.#saved || this.element.contains(document.activeElement)) return;
    this.#name.value = this.#saved.name;
    if (this.#text.value === this.#saved.text) return;
    this.#text.value = this.#saved.text;
    this.#read();
  }

  #save() {
    const [name, text] = [this.#name.value, this.#text.value];
    this.#read();
    if (!text.trim()) return;
    this.#saved = saveList({ id: this.#saved?.id, name, text });
    this.#offer(this.#saved.id);
    if (document.activeElement !== this.#name) this.#name.value = this.#saved.name;
  }

  #remove() {
    if (this.#saved) removeList(this.#saved.id);
    this.#choose(PASTED);
  }

  #read() {
    const list = this.#text.value;
    clearTimeout(this.#timer);
    if (!list.trim()) return fill(this.#reading);
    this.#timer = setTimeout(async () => {
      const words = await call("list", { list }).then(account, (error) =>
        element("p", "warning", capital(causeOf(error))),
      );
      if (list === this.#text.value) fill(this.#reading, words);
    }, TYPING_PAUSE_MS);
  }
}
