// The goldfish and paper screens, and the lists that they take.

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
  recordedGame,
  redraw,
  start,
  text,
} from "./support.mjs";

for (const [deck, verb, viewport] of [
  ["madness", "Won"],
  ["tron", "Tron assembled", PHONE],
]) {
  pageTest(
    `taking every suggestion plays the pilot's own game of ${deck}`,
    { viewport },
    async (page, url) => {
      const { turn, entries } = recordedGame(deck, 10003);
      await page.goto(url);
      await start(page, { deck, seed: 10003 });
      const decisions = entries.filter((entry) => entry.type === "decision");
      for (const [number, { request, scores, choice }] of decisions.entries()) {
        await page.locator(".options").waitFor();
        assert.equal(await page.locator(".advised").getAttribute("data-index"), String(choice));
        if (scores && request.kind === "main") {
          const shown = parseInt((await text(page, ".advised .score")).replace(">", ""));
          assert.ok(Math.abs(shown - 100 * scores[choice]) <= 1, `${shown}`);
        }
        if ([0, Math.floor(0.6 * decisions.length)].includes(number))
          await photograph(page, `${deck}-${number ? "game" : "opening"}`);
        const card = page.locator(".card.suggested.playable").first();
        await (number % 2 && (await card.count())
          ? redraw(page, () => card.click())
          : press(page, "s"));
      }
      assert.equal(await text(page, ".heading h2"), `${verb} on turn ${turn}`);
      assert.match(
        await text(page, ".prompt"),
        new RegExp(`differed in 0 of your ${decisions.length} `, "i"),
      );
    },
  );
}

pageTest(
  "an own play can be undone, outlasts a reload, and is set beside the pilot's",
  {},
  async (page, url) => {
    await page.goto(url);
    await start(page, { deck: "madness", seed: 10003 });
    const opening = await text(page, ".layout");
    await press(page, "2");
    const departed = await text(page, ".layout");
    assert.notEqual(departed, opening);
    await page.reload();
    assert.equal(await text(page, ".layout"), departed);
    await press(page, "u");
    assert.equal(await text(page, ".layout"), opening);
    await page.locator(".option").nth(1).focus();
    await press(page, "Enter");
    await press(page, "f");
    assert.match(
      await text(page, ".pilot-result"),
      new RegExp(`Won on turn ${recordedGame("madness", 10003).turn}$`),
    );
    assert.equal(await page.locator(".differences li").count(), 1);
    assert.match(await text(page, ".differences"), /Keep[^]*Mulligan|Mulligan[^]*Keep/);
    assert.match(await text(page, ".choices h3"), /differed in 1 of your 1 decision$/i);
    await photograph(page, "summary");
    await press(page, "u");
    assert.equal(await text(page, ".layout"), departed);
  },
);

pageTest(
  "paper mode takes cards by name, and advises as the command line does",
  {},
  async (page, url) => {
    await page.goto(`${url}/#paper`);
    await start(page, { deck: "tron" });
    const enter = async (name) => {
      await page.getByLabel("Card name").fill(name);
      await page.keyboard.press("Enter");
    };
    await enter("urza");
    assert.match(await text(page, "#message:visible"), /could be Urza's Mine or/);
    const hand = ["tower", "MINE", "expedition", "karn lib", "relic", "oblivion", "wurm"];
    for (const name of hand) await redraw(page, () => enter(name));
    const advice = deckpilot("mulligan", "--deck", "tron", ...hand);
    assert.ok(advice.keep);
    assert.deepEqual(
      await page.locator(".score").allInnerTexts(),
      [advice.keep_turn, advice.mull_turn].map((turn) => `turn ${turn.toFixed(2)}`),
    );
    const draws = ["ulamog", "ulamog"];
    while ((await page.locator(".differences").count()) === 0) {
      const isDrawing = (await page.locator(".entry").count()) > 0;
      if (isDrawing) await photograph(page, "paper");
      await (isDrawing ? redraw(page, () => enter(draws.pop())) : press(page, "s"));
    }
    assert.match(await text(page, ".prompt"), /Tron assembled on turn 3\s+A payoff can be cast/);
  },
);

pageTest("a bad list is named by its line, and its text stays text", {}, async (page, url) => {
  await page.goto(url);
  await start(page, { list: `20 Mountain\n4 ${MARKUP}` });
  assert.ok(
    (await text(page, "#message:visible")).startsWith("Line 2 ") &&
      (await text(page, "#message")).includes(MARKUP),
  );
  const [list, path] = [
    "20 Mountain\n\n36 Lightning Bolt\n4 Lava Drat\n1 Fireblast",
    join(folder, "misspelt.txt"),
  ];
  writeFileSync(path, list);
  const expected = deckpilot(
    "goldfish",
    "--deck",
    path,
    "--blanks",
    "--seed",
    "10000",
    "--games",
    "1",
  );
  await start(page, { list, seed: 10000 });
  assert.match(await text(page, "#message"), /line 4: Lava Drat \(the nearest is Lava Dart\)/);
  await page.getByLabel("Treat unknown cards as blanks").check();
  await redraw(page, () => button(page, "Start").click());
  await page.getByText("These are blanks: Lava Drat.").waitFor();
  await press(page, "f");
  assert.equal(await text(page, ".heading h2"), `Won on turn ${expected.mean_turn}`);
});

const made = (page) => page.locator(".story li").allInnerTexts();
const places = (page, selector) =>
  page
    .locator(selector)
    .evaluateAll((all) =>
      all.map((one) => [one.name, one.offsetLeft, one.offsetTop, one.offsetWidth]),
    );
const tap = (page, name) => redraw(page, () => page.locator(`[name="enter ${name}"]`).click());

for (const viewport of [undefined, PHONE]) {
  pageTest(
    `any list is goldfished on a ${viewport ? "phone" : "laptop"}, and no button moves`,
    { viewport },
    async (page, url) => {
      await page.goto(url);
      await start(page, { deck: "red-rally" });
      const fixed = ".controls button, [name=option-0]";
      const first = await places(page, fixed);
      for (let plays = 0; await button(page, "Take its advice").isEnabled(); plays++) {
        assert.deepEqual(await places(page, fixed), first);
        for (const part of [".status", "[name=option-0]", ".controls"]) {
          const { y, height } = await page.locator(part).boundingBox();
          assert.ok(y >= 0 && y + height <= page.viewportSize().height, part);
        }
        if (plays === 12) await photograph(page, `rally-${viewport ? "phone" : "laptop"}`);
        await press(page, "s");
      }
      assert.equal(await text(page, ".heading h2"), await text(page, ".pilot-result b"));
      assert.match(await text(page, ".heading h2"), /^Won on turn/);
    },
  );
}

pageTest("one click makes one play, however it is repeated", {}, async (page, url) => {
  await page.goto(url);
  await start(page, { deck: "madness" });
  const steps = () =>
    page.evaluate(() => JSON.parse(localStorage["deckpilot-play-1"]).steps.length);
  const advice = button(page, "Take its advice");
  // The second click of a double click, after the next position has come.
  await redraw(page, () =>
    advice.evaluate(async (target) => {
      target.dispatchEvent(new MouseEvent("click", { detail: 1 }));
      while (document.querySelector("[aria-busy=true]")) await new Promise(requestAnimationFrame);
      target.dispatchEvent(new MouseEvent("click", { detail: 2 }));
    }),
  );
  assert.equal(await steps(), 1);
  // Clicks while it is thinking.
  await redraw(page, () => advice.evaluate((target) => [1, 2, 3].forEach(() => target.click())));
  assert.equal(await steps(), 2);
});

pageTest(
  "the advice on an opening hand is the option with the best figure",
  {},
  async (page, url) => {
    await page.goto(url);
    await start(page, { deck: "madness", seed: 17 });
    let decisions = 0;
    for (; /Keep|bottom/.test(await text(page, ".heading h2")); decisions++) {
      const turns = (await page.locator(".score").allInnerTexts()).map((it) => it.slice(5));
      assert.equal(Number((await text(page, ".advised .score")).slice(5)), Math.min(...turns));
      assert.doesNotMatch(await text(page, ".prompt"), /%/);
      await press(page, "s");
    }
    assert.ok(decisions > 0);
  },
);

pageTest(
  "paper: the names stay, U undoes, a wrong card is corrected, and a forced play is told",
  { viewport: PHONE },
  async (page, url) => {
    await page.goto(`${url}/#paper`);
    await start(page, { deck: "madness" });
    const names = await places(page, ".names button");
    for (const name of ["Mountain", "Grab the Prize", "Fireblast", "Mountain", "Guttersnipe"])
      await tap(page, name);
    await press(page, "u");
    assert.equal(await page.locator("[aria-label=Hand] .card").count(), 4);
    assert.equal(await page.getByLabel("Card name").inputValue(), "");
    for (const name of Array(3).fill("Sneaky Snacker")) {
      assert.deepEqual(await places(page, ".names button"), names);
      await tap(page, name);
    }
    const take = (words) => redraw(page, () => page.locator(".option", { hasText: words }).click());
    const passToTheDraw = async () => {
      while (!(await page.locator(".names").isVisible())) await take("Pass");
    };
    await take("Keep");
    await take("Play Mountain");
    await passToTheDraw();

    await button(page, "Correct Fireblast").click();
    await tap(page, "Sneaky Snacker");
    assert.doesNotMatch(await text(page, "[aria-label=Hand]"), /Fireblast/);
    assert.match(await text(page, "[aria-label=Battlefield]"), /Mountain/);
    assert.equal(await text(page, ".heading h2"), "What did you draw?");

    // With the rest played, Grab the Prize has nothing but a Snacker to discard.
    await tap(page, "Mountain");
    await take("Play Mountain");
    await passToTheDraw();
    await tap(page, "Guttersnipe");
    await take("Play Mountain");
    await take("Cast Guttersnipe");
    await passToTheDraw();
    await tap(page, "Mountain");
    await take("Play Mountain");
    await take("Cast Grab the Prize");
    const forced = page.locator(".story li.news", { hasText: "forced" });
    assert.match(await forced.last().innerText(), /^Discard Sneaky Snacker/);
    await photograph(page, "paper-phone");
  },
);

pageTest(
  "a pasted list is counted, saved by name, and offered on every screen",
  {},
  async (page, url) => {
    await page.goto(url);
    await page.getByLabel("Deck", { exact: true }).selectOption("pasted");
    await page.getByLabel("Deck list").fill("20 Mountain\n20 Lightning Bolt\n\n4 Lava Dart");
    await page.getByText("40 cards in the main deck.").waitFor();
    assert.match(await text(page, ".reading"), /Set aside:\s+Line 4: 4 Lava Dart/);
    await page.getByLabel("Saved as").fill(MARKUP);
    await photograph(page, "pasted");
    await redraw(page, () => button(page, "Start").click());
    assert.equal(await text(page, ".notes p"), "The list has only 40 cards.");
    assert.ok((await text(page, ".caption")).startsWith(MARKUP));
    await page.reload();
    for (const screen of ["Duel", "Paper", "Report"]) {
      await page.getByRole("link", { name: screen }).click();
      await page.locator(`[aria-current]:text("${screen}")`).waitFor();
      await page.locator("select").first().selectOption({ label: MARKUP });
      assert.match(await page.locator("textarea").first().inputValue(), /^20 Mountain/);
    }
    assert.equal(await page.locator("main img").count(), 0);
  },
);

pageTest("two tabs keep a game each, even when they began with the same", {}, async (page, url) => {
  await page.goto(url);
  await start(page, { deck: "madness" });
  const other = await page.context().newPage();
  await other.goto(url);
  await other.locator(".options").waitFor();
  await press(page, "1");
  await press(other, "2");
  const games = [await made(page), await made(other)];
  assert.deepEqual(games, [["Keep"], ["Mulligan"]]);
  for (const [place, tab] of [page, other].entries()) {
    await tab.reload();
    await tab.locator(".options").waitFor();
    assert.deepEqual(await made(tab), games[place]);
  }
  await press(page, "n");
  assert.equal(await page.locator(".saved li").count(), 2);
});
