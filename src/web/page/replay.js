// Opening game logs, and keeping them.

import { bookmark, keepReplay, keptReplay, keptReplays } from "./archive.js";
import { button, complain, element, field, fill } from "./dom.js";
import { readEntries } from "./log-file.js";
import { newId } from "./storage.js";
import { causeOf, moment } from "./text.js";
import { Viewer } from "./viewer.js";

/** @import { KeptReplay, Screen } from "./types.js" */

const ABOUT =
  "Open a file that --log wrote, on any engine. It stays here until you ask for a review.";

/** @implements {Screen} */
export class Replay {
  #stage = element("div", "screen", element("p", "aside", ABOUT));
  #kept = element("select", { ariaLabel: "Earlier replays" });
  #save = button("Save the log", () => this.#download());
  /** @type {Viewer | undefined} */
  #viewer;

  constructor() {
    const file = element("input", { type: "file" });
    file.onchange = () => {
      if (file.files?.[0]) this.#openFile(file.files[0]);
      // So that the same file can be opened again after it has grown.
      file.value = "";
      file.blur();
    };
    this.#kept.onchange = () => {
      this.#kept.blur();
      this.#openKept(this.#kept.value, 0).catch(complain);
    };
    const toolbar = element(
      "div",
      "toolbar files",
      field("Game log", file),
      this.#kept,
      this.#save,
    );
    this.element = element("div", "screen", toolbar, this.#stage);
  }

  /** A duel may have left its log here meanwhile. */
  enter() {
    const mark = bookmark();
    this.#offerKept();
    if (mark && mark.id !== this.#viewer?.replay.id)
      this.#openKept(mark.id, mark.place).catch(complain);
  }

  /** @param {string} key */
  press(key) {
    return this.#viewer?.layout.press(key) ?? false;
  }

  #offerKept() {
    const options = keptReplays().map(({ id, name, savedAt }) =>
      element("option", { value: id }, `${name} (${moment(savedAt)})`),
    );
    fill(this.#kept, options);
    Object.assign(this.#kept, { value: this.#viewer?.replay.id, hidden: options.length === 0 });
    this.#save.hidden = !this.#viewer;
  }

  /**
   * @param {KeptReplay} replay
   * @param {number} place
   */
  #show(replay, place) {
    this.#viewer = new Viewer(replay);
    complain();
    fill(this.#stage, this.#viewer.layout.element);
    this.#viewer.begin(place);
    this.#offerKept();
  }

  /**
   * @param {string} id
   * @param {number} place
   */
  async #openKept(id, place) {
    const shown = this.#viewer;
    const replay = await keptReplay(id);
    if (replay && shown === this.#viewer) this.#show(replay, place);
  }

  /** @param {File} file */
  async #openFile(file) {
    let replay;
    try {
      replay = { id: newId(), name: file.name, ...(await readEntries(file)) };
      this.#show(replay, 0);
    } catch (error) {
      const cut = replay?.cut ? `, and ${replay.cut}` : "";
      return complain(`The log ${file.name} cannot be opened: ${causeOf(error)}${cut}.`);
    }
    await keepReplay(replay).catch((error) =>
      complain(`The browser cannot keep this replay for later: ${causeOf(error)}`),
    );
    this.#offerKept();
  }

  #download() {
    if (!this.#viewer) return;
    const { name, entries } = this.#viewer.replay;
    const lines = entries.map(
      (entry) => JSON.stringify({ ...entry, line_number: undefined }) + "\n",
    );
    const href = URL.createObjectURL(new Blob(lines, { type: "application/jsonl" }));
    const stem = name.replace(/(\.jsonl)?(\.gz)?$/, "").replace(/[^\p{L}\d.]+/gu, "-");
    element("a", { href, download: `${stem}.jsonl` }).click();
    URL.revokeObjectURL(href);
  }
}
