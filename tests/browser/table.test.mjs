import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";

import {
  deckpilot,
  folder,
  pageTest,
  PHONE,
  photograph,
  press,
  redraw,
  serve,
  start,
} from "./support.mjs";

const MARKUP = '<img src=x onerror="console.error(1)">';
const text = (page, selector) => page.locator(selector).first().innerText();
const lines = (log) =>
  log
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

function recordedGame(deck, seed) {
  const logs = mkdtempSync(join(folder, "logs-"));
  const report = deckpilot(
    "goldfish",
    "--deck",
    deck,
    "--seed",
    `${seed}`,
    "--games",
    "1",
    "--log",
    logs,
  );
  return {
    turn: report.mean_turn,
    entries: lines(readFileSync(join(logs, `goldfish-${seed}.jsonl`), "utf8")),
  };
}

async function openLog(page, content) {
  const path = join(folder, "game.jsonl");
  writeFileSync(path, content);
  await page.getByLabel("Game log").setInputFiles(path);
}

for (const [deck, verb, viewport] of [
  ["madness", "Won"],
  ["tron", "Tron", PHONE],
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
        assert.equal(await page.locator(".option .score").count(), request.options.length);
        if (scores)
          assert.equal(await text(page, ".advised .score"), `${Math.round(100 * scores[choice])}%`);
        if ([0, Math.floor(0.6 * decisions.length)].includes(number))
          await photograph(page, `${deck}-${number ? "game" : "opening"}`);
        const card = page.locator(".card.suggested.playable").first();
        await (number % 2 && (await card.count())
          ? redraw(page, () => card.click())
          : press(page, "s"));
      }
      assert.equal(await text(page, ".result"), `${verb} on turn ${turn}`);
      assert.match(
        await text(page, ".prompt"),
        new RegExp(`differed in 0 of ${decisions.length} `, "i"),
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
    assert.match(await text(page, "#message:visible"), /could be Urza's Tower or/);
    const hand = ["tower", "MINE", "expedition", "karn lib", "relic", "oblivion", "wurm"];
    for (const name of hand) await redraw(page, () => enter(name));
    const advice = deckpilot("mulligan", "--deck", "tron", ...hand);
    assert.ok(advice.keep);
    assert.equal(await text(page, ".expected"), advice.keep_turn.toFixed(2));
    const draws = ["ulamog", "ulamog"];
    while ((await page.locator(".result").count()) === 0) {
      const isDrawing = (await page.locator(".entry").count()) > 0;
      if (isDrawing) await photograph(page, "paper");
      await (isDrawing ? redraw(page, () => enter(draws.pop())) : press(page, "s"));
    }
    assert.match(await text(page, ".prompt"), /Tron on turn 3\s+A payoff can be cast/);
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
  await page.getByText(/^Line 4: .*Lava Drat \(the nearest is Lava Dart\)/).waitFor();
  await page.getByLabel("Treat unknown cards as blanks").check();
  await page.getByRole("button", { name: "Start" }).click();
  await page.getByText("These are blanks: Lava Drat.").waitFor();
  await press(page, "f");
  assert.equal(await text(page, ".result"), `Won on turn ${expected.mean_turn}`);
});

for (const viewport of [undefined, PHONE]) {
  pageTest(
    `a Coworld duel is stepped through on a ${viewport ? "phone" : "laptop"}`,
    { viewport },
    async (page, url) => {
      const packed = readFileSync(new URL("../recordings/coworld-duel.jsonl.gz", import.meta.url));
      const decisions = lines(gunzipSync(packed).toString()).filter(
        (entry) => entry.type === "decision",
      );
      await page.goto(`${url}/#replays`);
      await openLog(page, packed);
      for (const [place, { request }] of decisions.entries()) {
        if (place > 0) await press(page, "ArrowRight");
        assert.match(
          await text(page, ".facts"),
          new RegExp(`^Decision ${place + 1} of ${decisions.length} .* ms · clock \\d:\\d\\d`),
        );
        assert.equal(await page.locator(".option").count(), request.options.length);
        if (place === Math.floor(0.6 * decisions.length))
          await photograph(page, `replay-${viewport ? "phone" : "laptop"}`);
      }
      assert.match(await text(page, ".event"), /^Game over: (won|lost)/);
      await press(page, "[");
      const before = await text(page, ".figure dd");
      await press(page, "[");
      assert.notEqual(await text(page, ".figure dd"), before);
      await press(page, "]");
      assert.equal(await text(page, ".figure dd"), before);
    },
  );
}

pageTest(
  "a log of every engine opens, and a phone shows card text on request",
  { viewport: PHONE },
  async (page, url) => {
    await page.goto(`${url}/#replays`);
    const recordings = new URL("../recordings/", import.meta.url);
    for (const name of readdirSync(recordings).filter((name) => name.endsWith(".gz"))) {
      await page.getByLabel("Game log").setInputFiles(fileURLToPath(new URL(name, recordings)));
      await page.getByText(`${name}, line`).waitFor();
      while (await page.getByRole("button", { name: "Next turn" }).isEnabled())
        await press(page, "]");
    }
    await page
      .getByLabel("Game log")
      .setInputFiles(fileURLToPath(new URL("coworld-duel.jsonl.gz", recordings)));
    await page.getByText("coworld-duel.jsonl.gz, line").waitFor();
    const texts = page.locator("[aria-label=Hand] .rules:visible");
    assert.equal(await texts.count(), 0);
    await page.getByLabel("Card text").check();
    assert.equal(await texts.count(), 7);
    await photograph(page, "card-text");
  },
);

pageTest(
  "a replay jumps to trouble, opens a cut-off log, and names a bad line",
  {},
  async (page, url) => {
    const { entries } = recordedGame("madness", 10003);
    entries
      .filter((entry) => entry.scores)
      .forEach(
        (entry) => (entry.scores = entry.scores.map((_, index) => Number(index === entry.choice))),
      );
    Object.assign(entries[5], { scores: [0.5, 0.5], choice: 0 }).request.options = [
      { action: "yes" },
      { action: "no" },
    ];
    entries[7].by = "fallback";
    entries[7].request.state.hand.push({ name: MARKUP, oracle_text: MARKUP });
    entries.splice(10, 0, {
      version: 1,
      type: "event",
      event: "reject",
      detail: { error: MARKUP },
    });
    const log = () => entries.map((entry) => JSON.stringify(entry)).join("\n");
    await page.goto(`${url}/#replays`);
    await openLog(page, log().slice(0, -20));
    await page.getByText("the log is cut off").waitFor();
    for (const [key, decision] of [
      ["r", 9],
      ["c", 5],
      ["f", 7],
    ]) {
      await press(page, key);
      assert.match(await text(page, ".facts"), new RegExp(`^Decision ${decision} of`));
    }
    assert.ok((await text(page, "[aria-label=Hand]")).includes(MARKUP));
    assert.equal(await page.locator("main img").count(), 0);
    entries[3].choice = 99;
    await openLog(page, log());
    await page.getByText("line 4 has a decision whose choice cannot be read").waitFor();
    await openLog(page, "\n\nnot a log\n");
    await page.getByText("line 3 is not JSON").waitFor();
  },
);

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

pageTest(
  "a table with a token asks for it, or takes it from the address",
  { allowed: /401|WebSocket/ },
  async (page) => {
    const url = await serve("--token", "open-sesame");
    await page.goto(url);
    for (const [token, outcome] of [
      ["wrong", "That token is not right."],
      ["open-sesame", "Play a game"],
    ]) {
      await page.getByLabel("Token").fill(token);
      await page.keyboard.press("Enter");
      await page.getByText(outcome).waitFor();
    }
    await page.evaluate(() => sessionStorage.clear());
    await page.goto(`${url}/?token=open-sesame`);
    await page.getByText("Play a game").waitFor();
    assert.equal(page.url(), `${url}/`);
  },
);
