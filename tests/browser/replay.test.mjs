// Game logs in the page.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { constants, gunzipSync } from "node:zlib";

import {
  BROWSERS,
  MARKUP,
  openLog,
  pageTest,
  parseLines,
  PHONE,
  photograph,
  press,
  recordedGame,
  text,
} from "./support.mjs";

for (const viewport of [undefined, PHONE]) {
  pageTest(
    `a Coworld duel is stepped through on a ${viewport ? "phone" : "laptop"}`,
    { viewport },
    async (page, url) => {
      const packed = readFileSync(new URL("../recordings/coworld-duel.jsonl.gz", import.meta.url));
      const decisions = parseLines(gunzipSync(packed).toString()).filter(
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
      const before = await text(page, ".steps .turn");
      await press(page, "[");
      assert.notEqual(await text(page, ".steps .turn"), before);
      await press(page, "]");
      assert.equal(await text(page, ".steps .turn"), before);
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
      await page.getByText(`${name}, line`).waitFor({ state: "attached" });
      while (await page.getByRole("button", { name: "Next turn" }).isEnabled())
        await press(page, "]");
    }
    await page
      .getByLabel("Game log")
      .setInputFiles(fileURLToPath(new URL("coworld-duel.jsonl.gz", recordings)));
    await page.getByText("coworld-duel.jsonl.gz, line").waitFor({ state: "attached" });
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
    entries[7].request.state.hand.push({
      name: MARKUP,
      oracle_text: MARKUP,
      counters: { P1P1: 2 },
    });
    entries.splice(10, 0, {
      version: 1,
      type: "event",
      event: "reject",
      detail: { action: { type: "CastSpell", data: { id: 7 } }, error: MARKUP },
    });
    const log = () => entries.map((entry) => JSON.stringify(entry)).join("\n");
    await page.goto(`${url}/#replays`);
    await openLog(page, log().slice(0, -20));
    await page.getByText("The log is cut off").waitFor();
    for (const [key, decision] of [
      ["r", 9],
      ["c", 5],
      ["f", 7],
    ]) {
      await press(page, key);
      assert.match(await text(page, ".facts"), new RegExp(`^Decision ${decision} of`));
    }
    await press(page, "r");
    assert.equal(await text(page, ".event"), `The engine refused the play (cast spell): ${MARKUP}`);
    await press(page, "f");
    assert.ok((await text(page, "[aria-label=Hand]")).includes(MARKUP));
    assert.ok((await text(page, "[aria-label=Hand]")).includes("2 × +1/+1"));
    assert.equal(await page.locator("main img").count(), 0);
    entries[3].choice = 99;
    await openLog(page, log());
    await page.getByText("line 4 has a decision whose choice cannot be read").waitFor();
    await openLog(page, "\n\nnot a log\n");
    await page.getByText("line 3 is not JSON").waitFor();
  },
);

const recording = (name) =>
  readFileSync(new URL(`../recordings/${name}.jsonl.gz`, import.meta.url));
const nameOf = (card) => card.name ?? card;

// The first two also tell what followed the last decision, and the last has no events at all.
for (const name of ["duel-on-phase", "duel-on-forge", "argentum-duel-4295000102", "coworld-duel"]) {
  pageTest(
    `the story of ${name} has what each side played, and how it ended`,
    {},
    async (page, url) => {
      const entries = parseLines(gunzipSync(recording(name)).toString());
      const states = entries.flatMap((entry) => entry.request?.state ?? []);
      await page.goto(`${url}/#replays`);
      await openLog(page, recording(name));
      await page.locator(".story li").first().waitFor();
      const told = (side) => page.locator(`.story li.${side}`).allInnerTexts();
      const [own, theirs] = [(await told("self")).join("\n"), (await told("opponent")).join("\n")];
      for (const [story, cards] of [
        [own, states.flatMap((state) => state.battlefield)],
        [theirs, states.flatMap((state) => state.opponent.battlefield)],
      ]) {
        assert.ok(cards.length > 0);
        const untold = cards
          .map(nameOf)
          .filter((name) => !story.includes(name.replace(/ Token$/, "")));
        assert.deepEqual([...new Set(untold)], []);
      }
      assert.match(own + theirs, /(You|They) attack with \w/);
      assert.match(own + theirs, /(You|They) lose \d+ life, to -?\d+/);
      assert.doesNotMatch(own + theirs, /[{}_]|undefined|NaN/);
      const ownTurns = (await page.locator(".story h3").allTextContents()).filter((it) =>
        /^Your/.test(it),
      );
      assert.ok(ownTurns.includes(`Your turn ${states.at(-1).turn}`), `${ownTurns}`);
      const { slot, outcome } = entries.find((entry) => entry.event === "game_end").detail;
      assert.doesNotMatch(await text(page, ".story > ol:last-child"), /exile/);
      const loser = outcome.winner_slot === slot ? theirs : own;
      assert.match(loser, new RegExp(`life, to ${outcome.final_life[1 - outcome.winner_slot]}\\.`));
      assert.equal(
        await text(page, ".story .ending"),
        outcome.winner_slot === slot ? "Won." : "Lost.",
      );
    },
  );
}

for (const browser of BROWSERS) {
  pageTest(
    `in ${browser}, a gzipped log that was cut short opens up to the cut, and outlasts a reload`,
    { browser },
    async (page, url) => {
      const half = recording("coworld-duel").subarray(0, recording("coworld-duel").length / 2);
      const readable = gunzipSync(half, { finishFlush: constants.Z_SYNC_FLUSH }).toString();
      const whole = parseLines(readable.slice(0, readable.lastIndexOf("\n")));
      const count = whole.filter((entry) => entry.type === "decision").length;
      await page.goto(`${url}/#replays`);
      await openLog(page, half);
      assert.match(await text(page, ".notes p"), /cut off: its gzip data is cut short/);
      await page.getByLabel("Earlier replays").waitFor();
      await press(page, "ArrowRight");
      await page.reload();
      assert.match(await text(page, ".facts"), new RegExp(`^Decision 2 of ${count} `));
    },
  );
}

pageTest("a card's name stays text in a story and a review", {}, async (page, url) => {
  const log = gunzipSync(recording("duel-on-phase")).toString();
  await page.goto(`${url}/#replays`);
  await openLog(page, log.replaceAll('"Mountain"', JSON.stringify(MARKUP)));
  await page.getByRole("button", { name: "Review" }).click();
  await page.locator(".verdict").waitFor();
  assert.ok((await text(page, ".story")).includes(`They play ${MARKUP}.`));
  await press(page, "]");
  assert.ok((await text(page, ".board")).includes(MARKUP));
  assert.equal(await page.locator("main img").count(), 0);
});
