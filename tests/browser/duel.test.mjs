// Duels with the pilot, and their reviews.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import {
  button,
  deckpilot,
  folder,
  MARKUP,
  pageTest,
  PHONE,
  photograph,
  press,
  redraw,
  restart,
  serve,
  setNumber,
  text,
} from "./support.mjs";

const RESULT = /^(You won|You lost|The game is drawn)$/;

async function startDuel(page, url, { lists, seed, strength = "usual" }) {
  await page.goto(`${url}/#duel`);
  for (const [side, label] of ["Your deck", "The pilot's deck"].entries()) {
    const isPasted = lists[side].includes("\n");
    await page.getByLabel(label, { exact: true }).selectOption(isPasted ? "pasted" : lists[side]);
    if (!isPasted) continue;
    await page.getByLabel(`${label} list`).fill(lists[side]);
    await page.getByLabel("Saved as").nth(side).fill(MARKUP);
  }
  await page.getByLabel("Strength").selectOption(strength);
  await setNumber(page.getByLabel("Seed"), seed);
  await redraw(page, () => button(page, "Start").click());
  for (const setting of ["Fast", "Advice"])
    await redraw(page, () => page.getByLabel(setting, { exact: true }).check());
}

/** Once the pilot has done. */
async function prompt(page) {
  const heading = await page.waitForFunction(
    () =>
      !document.querySelector("[aria-busy=true]") &&
      document.querySelector(".choices button") &&
      document.querySelector(".heading h2").textContent,
  );
  return heading.jsonValue();
}

async function takeAdvice(page, plays) {
  for (let play = 0; play < plays; play++) {
    await prompt(page);
    await page.keyboard.press("s");
  }
  await prompt(page);
}

const lastLines = (page) => page.locator(".story li.news").allInnerTexts();

/** With the first creature that can take part. */
async function fightByClicks(page, verb) {
  const creature = page.locator(".side.self .card.playable").first();
  const name = await creature.locator("b").innerText();
  await creature.click();
  const attacker = page.locator(".side.opponent .card.playable").first();
  if (await attacker.count()) await attacker.click();
  assert.match(await creature.innerText(), new RegExp(`will ${verb}`));
  await photograph(page, `duel-${verb}-${page.viewportSize().width}`);
  await page.locator("[name=option-0]").click();
  await prompt(page);
  assert.ok((await lastLines(page)).includes(`You ${verb} with ${name}.`));
}

async function assertInView(page, parts) {
  const outside = await page.evaluate(
    (parts) =>
      parts.filter((part) => {
        const { top, bottom } = document.querySelector(part).getBoundingClientRect();
        return top < 0 || bottom > innerHeight;
      }),
    parts,
  );
  assert.deepEqual(outside, []);
  const hidden = await page.locator(".felt").evaluate((it) => it.scrollHeight - it.clientHeight);
  assert.equal(hidden, 0, "some of the board is out of view");
}

for (const [browser, viewport] of [["Chromium", PHONE], ["Firefox"]]) {
  pageTest(
    `in ${browser}, a whole duel is played and reviewed`,
    { browser, viewport },
    async (page, url) => {
      await startDuel(page, url, { lists: ["red-madness", "red-rally"], seed: 10004 });
      const fights = new Map([
        ["Declare attackers", "attack"],
        ["Declare blockers", "block"],
      ]);
      let asked;
      let hasSeenATarget = false;
      while (!RESULT.test((asked = await prompt(page)))) {
        await assertInView(page, [".player.opponent", ".hand", "[name=option-0]", ".controls"]);
        if (asked.startsWith("Respond") && (await page.locator(".spell.opponent .aim").count())) {
          hasSeenATarget = true;
          await photograph(page, `duel-stack-${browser}`);
        }
        const card = page.locator(".suggested.playable").first();
        if (fights.has(asked)) await fightByClicks(page, fights.get(asked));
        else if (asked === "Your play" && /^Play /.test(await text(page, ".advised .words")))
          await card.click();
        else await page.keyboard.press("s");
        fights.delete(asked);
      }
      assert.deepEqual([[...fights.keys()], hasSeenATarget], [[], true]);
      assert.match(await text(page, ".story"), /They cast \w[^]*They attack with \w/);

      await button(page, "Review the game").click();
      const verdict = await text(page, ".verdict");
      assert.match(verdict, asked === "You won" ? /^Won\./ : /^Lost/);
      await page.locator(".graph").click();
      assert.match(await text(page, ".judgement"), /\d+%/);
      await photograph(page, `review-${browser}`);

      const lines = await page.evaluate(async () => {
        const { bookmark, keptReplay } = await import("./archive.js");
        return (await keptReplay(bookmark().id)).entries.map((entry) => JSON.stringify(entry));
      });
      writeFileSync(join(folder, "duel.jsonl"), lines.join("\n"));
      const expected = deckpilot("review", join(folder, "duel.jsonl"));
      await page.reload();
      assert.equal(await text(page, ".verdict"), expected.games[0].verdict);
      assert.deepEqual(
        await page.locator(".turning-points button").allInnerTexts(),
        expected.turning_points.map((point) => point.text),
      );
    },
  );
}

pageTest(
  "a duel outlasts an undo, a reload and a restart",
  { allowed: /WebSocket/ },
  async (page) => {
    const url = await serve();
    await startDuel(page, url, { lists: ["elves", "blue-terror"], seed: 10000, strength: "quick" });
    await takeAdvice(page, 8);
    const before = await text(page, ".layout");
    await takeAdvice(page, 1);
    const after = await text(page, ".layout");
    assert.notEqual(after, before);
    await page.reload();
    await prompt(page);
    assert.equal(await text(page, ".layout"), after);
    await restart(url);
    await press(page, "u");
    assert.equal(await text(page, ".layout"), before);
    await takeAdvice(page, 1);
    assert.equal(await text(page, ".layout"), after);

    assert.match(await text(page, ".meter"), /Your chance of winning: \d+%/);
    for (const setting of ["Advice", "Win chance"])
      await redraw(page, () => page.getByLabel(setting, { exact: true }).uncheck());
    assert.doesNotMatch(await text(page, ".layout"), /%/);
    assert.equal(await page.locator(".advised, .suggested").count(), 0);
  },
);

pageTest("two pasted lists duel, and the name of one stays text", {}, async (page, url) => {
  const lists = ["21 Mountain\n20 Lightning Bolt", "30 Forest\n30 Llanowar Elves"];
  await startDuel(page, url, { lists, seed: 10000, strength: "rules" });
  await takeAdvice(page, 6);
  assert.equal(await text(page, ".notes"), "The list has only 41 cards.");
  assert.match(await text(page, ".story"), /They cast Llanowar Elves/);
  assert.ok((await text(page, ".caption")).startsWith(MARKUP));
  await press(page, "n");
  assert.ok((await text(page, ".saved")).startsWith(MARKUP));
  assert.equal(await page.locator("main img").count(), 0);
});
