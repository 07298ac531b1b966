// Plays on the release's page in Chromium, and writes what it saved to the file that is named.

import { writeFileSync } from "node:fs";
import { after } from "node:test";

import { position } from "../../browser/position.mjs";
import { pageTest, press, redraw, start } from "../../browser/support.mjs";

const games = [];

after(() => writeFileSync(process.argv[2], `${JSON.stringify(games, null, 2)}\n`));

function record(name, screen, play) {
  pageTest(name, {}, async (page, url) => {
    await page.goto(`${url}/${screen}`);
    await play(page);
    const storage = await page.evaluate(() => ({ ...localStorage }));
    const shown = await position(page);
    await page.getByRole("button", { name: "Undo" }).focus();
    await press(page, "u");
    games.push({ name, screen, storage, shown, undone: await position(page) });
  });
}

async function pressEach(page, keys) {
  await page.locator(".options").waitFor();
  for (const key of keys) await press(page, key);
}

record("Madness, with a mulligan against the advice", "#play", async (page) => {
  await start(page, { deck: "madness", seed: 10003 });
  await pressEach(page, `2${"s".repeat(15)}`);
});

record("a pasted list with blanks, on the draw", "#play", async (page) => {
  await page.getByLabel("On the draw").check();
  await page.getByLabel("Treat unknown cards as blanks").check();
  await start(page, {
    list: "24 Mountain\n28 Lightning Bolt\n4 Lava Dart\n4 No Such Card",
    seed: 7,
  });
  await pressEach(page, "s".repeat(9));
});

record("Tron with real cards", "#paper", async (page) => {
  await start(page, { deck: "tron" });
  const hand = ["tower", "mine", "expedition", "karn lib", "relic", "oblivion", "wurm"];
  const cards = [...hand, "ulamog", "forest"];
  await page.locator(".entry").waitFor();
  while (cards.length > 0) {
    if ((await page.locator(".entry").count()) === 0) {
      await press(page, "s");
      continue;
    }
    await page.getByLabel("Card name").fill(cards.shift());
    await redraw(page, () => page.keyboard.press("Enter"));
  }
});
