// The page opens the logs and the saved games of each release that tests/release pins.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";

import { position } from "./position.mjs";
import { pageTest, parseLines, photograph, press, start } from "./support.mjs";

const PINS = fileURLToPath(new URL("../release", import.meta.url));
const PLAY_KEY = "deckpilot-play-1";
const LATER_GAME = JSON.stringify({ version: 1000, moves: ["of a kind that is not known yet"] });

const releases = readdirSync(PINS, { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && entry.name !== "recorder")
  .map((entry) => entry.name);
assert.ok(releases.length > 0, "no release is pinned");

const stored = (page, key) => page.evaluate((key) => localStorage.getItem(key), key);
const store = (page, items) =>
  page.evaluate((items) => void Object.assign(localStorage, items), items);
const laterSaveNotice = (page) => page.getByRole("status").filter({ hasText: "later version" });

/** Opens the page with these items in its storage. */
async function openWith(page, url, items, screen = "") {
  await page.goto(`${url}/#replays`);
  await store(page, items);
  await page.goto(`${url}/${screen}`);
  await page.reload();
}

/** Steps through every decision inside the page, which is much quicker than a key at a time. */
function replayed(page) {
  return page.evaluate(() => {
    const slider = document.querySelector("input[type=range]");
    return Array.from({ length: Number(slider.max) + 1 }, (_, place) => {
      slider.value = place;
      slider.dispatchEvent(new Event("input"));
      const count = (selector) => document.querySelectorAll(selector).length;
      return { options: count(".option"), events: count(".event") };
    });
  });
}

for (const release of releases) {
  const read = (file) => readFileSync(join(PINS, release, file));

  pageTest(`every log of release ${release} is replayed whole`, {}, async (page, url) => {
    await page.goto(`${url}/#replays`);
    for (const { log } of parseLines(read("audits.jsonl").toString())) {
      const buffer = read(log);
      const entries = parseLines(gunzipSync(buffer).toString());
      const decisions = entries.filter((entry) => entry.type === "decision");
      // A game that was skipped has nothing to step through.
      if (decisions.length === 0) continue;
      const name = `${log.split("/")[1]} ${basename(log)}`;
      await page
        .getByLabel("Game log")
        .setInputFiles({ name, mimeType: "application/gzip", buffer });
      await page.getByText(`${name}, line`).waitFor();
      assert.equal(await page.locator("#message").textContent(), "", log);
      const screens = await replayed(page);
      assert.deepEqual(
        screens.map((screen) => screen.options),
        decisions.map(({ request }) => request.options.length),
        log,
      );
      assert.equal(
        screens.reduce((sum, screen) => sum + screen.events, 0),
        entries.filter((entry) => entry.type === "event").length,
        log,
      );
    }
  });

  const games = JSON.parse(read("saved-games.json"));
  assert.ok(games.length > 0, `release ${release} has no saved game`);
  for (const { name, screen, storage, shown, undone } of games) {
    pageTest(`a game that release ${release} saved goes on: ${name}`, {}, async (page, url) => {
      await openWith(page, url, storage, screen);
      await page.locator(".board, form").first().waitFor();
      assert.equal(await page.locator("#message").textContent(), "");
      assert.equal(await page.locator(".board").count(), 1, "the saved game is not opened");
      assert.deepEqual(await position(page), shown);
      await page.getByRole("button", { name: "Undo" }).focus();
      await press(page, "u");
      await page.reload();
      assert.deepEqual(await position(page), undone);
      for (const key of Object.keys(storage)) {
        assert.ok(JSON.parse(await stored(page, key)).version >= 1, "it is saved with a version");
      }
    });
  }
}

pageTest(
  "a game of a later version is kept until the player discards it",
  {},
  async (page, url) => {
    await openWith(page, url, { [PLAY_KEY]: LATER_GAME });
    await laterSaveNotice(page).waitFor();
    await start(page, { deck: "madness" });
    await page.locator(".options").waitFor();
    await press(page, "s");
    assert.ok(await laterSaveNotice(page).isVisible());
    assert.equal(await stored(page, PLAY_KEY), LATER_GAME);
    await photograph(page, "later-save");

    const played = await position(page);
    await page.getByRole("button", { name: "Discard that game" }).click();
    await laterSaveNotice(page).waitFor({ state: "hidden" });
    await page.reload();
    assert.deepEqual(await position(page), played);
  },
);

pageTest("a game that a later page saves meanwhile is kept too", {}, async (page, url) => {
  await page.goto(url);
  await start(page, { deck: "madness" });
  await page.locator(".options").waitFor();
  assert.equal(await laterSaveNotice(page).count(), 0);
  await store(page, { [PLAY_KEY]: LATER_GAME });
  await press(page, "s");
  assert.ok(await laterSaveNotice(page).isVisible());
  assert.equal(await stored(page, PLAY_KEY), LATER_GAME);
});

pageTest(
  "a damaged saved game is reported, and a new one takes its place",
  {},
  async (page, url) => {
    await openWith(page, url, { [PLAY_KEY]: '{"list": "mad' });
    await page.getByText("The saved game cannot be opened").waitFor();
    await start(page, { deck: "madness", seed: 5 });
    await page.locator(".options").waitFor();
    assert.equal(JSON.parse(await stored(page, PLAY_KEY)).seed, 5);
  },
);
