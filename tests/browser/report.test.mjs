// The deck report.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import {
  button,
  deckpilot,
  folder,
  pageTest,
  PHONE,
  photograph,
  setNumber,
  text,
} from "./support.mjs";

pageTest("the deck report gives the figures of compare", {}, async (page, url) => {
  const list = readFileSync(
    new URL("../../models/madness/deck.txt", import.meta.url),
    "utf8",
  ).replace("18 Mountain", "34 Mountain");
  writeFileSync(join(folder, "flooded.txt"), list);
  const expected = deckpilot("compare", "madness", join(folder, "flooded.txt"), "--games", "220");
  await page.goto(`${url}/#report`);
  await page.getByLabel("Second deck", { exact: true }).selectOption("pasted");
  await page.getByLabel("Second deck list").fill(list);
  await page.getByLabel("Games", { exact: true }).fill("220");
  await page.getByRole("button", { name: "Run" }).click();
  await page.getByText("220 of 220 games").waitFor();
  assert.deepEqual(
    await page.locator(".expected").allInnerTexts(),
    expected.mean_turns.map((mean) => mean.toFixed(3)),
  );
  assert.equal(
    await text(page, ".verdict"),
    `Madness (first) is faster, by ${(-expected.difference).toFixed(3)} ± ` +
      `${expected.ci95.toFixed(3)} turns.`,
  );
  await page.locator(".histogram").first().scrollIntoViewIfNeeded();
  await photograph(page, "report");
});

let gauntlet;
for (const [browser, viewport] of [["Chromium"], ["Firefox", PHONE]]) {
  pageTest(
    `in ${browser}, the gauntlet charts the figures of the command, and outlasts a reload`,
    { browser, viewport },
    async (page, url) => {
      const expected = (gauntlet ??= deckpilot("gauntlet", "--deck", "elves", "--games", "50"));
      await page.goto(`${url}/#report`);
      await page.getByLabel("Deck", { exact: true }).selectOption("elves");
      await setNumber(page.getByLabel("Duels"), 50);
      await button(page, "Play the gauntlet").click();
      await page.getByText("50 of 50 games").waitFor();
      await page.reload();
      const [rate, margin] = [expected.win_rate, expected.ci95].map((it) => (100 * it).toFixed(1));
      assert.equal(
        await text(page, ".verdict"),
        `Elves wins ${rate}% ± ${margin} against the field.`,
      );
      assert.deepEqual(
        await page.locator(".matchups :is(.rate, .games)").allInnerTexts(),
        expected.matchups.flatMap((it) => [`${(100 * it.win_rate).toFixed(0)}%`, `${it.games}`]),
      );
      await page.locator(".matchups").scrollIntoViewIfNeeded();
      await photograph(page, `gauntlet-${browser}`);
    },
  );
}

pageTest(
  "Stop stops, whatever the form holds, and the games go on from there",
  {},
  async (page, url) => {
    await page.goto(`${url}/#report`);
    const section = page.getByRole("region", { name: "How fast is it?" });
    await section.getByLabel("Games", { exact: true }).fill("100000");
    await button(section, "Run").click();
    await section.locator("progress").waitFor();
    await section.getByLabel("Games", { exact: true }).fill("");
    await button(section, "Stop").click();
    assert.ok(await button(section, "Run").isEnabled());
    const done = await section.locator("progress").getAttribute("value");
    await page.reload();
    assert.equal(await section.locator("progress").getAttribute("value"), done);
    await button(section, "Go on").click();
    await page.waitForFunction(
      (done) => document.querySelector("progress").value > done,
      Number(done),
    );
  },
);
