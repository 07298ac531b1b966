// A real Chromium or Firefox on the real binary. Every test fails on a console error, and on a
// request to anywhere else.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";

import { chromium, firefox } from "playwright-core";

export const PHONE = { width: 390, height: 844 };
export const MARKUP = '<img src=x onerror="console.error(1)">';
const LAPTOP = { width: 1366, height: 800 };
/** The hash of `body {}`, which Playwright adds for a screenshot, and the page forbids. */
const SCREENSHOT_STYLE = "sha256-YjaKGiklmzC6wjXA513HAMmzus8VE61XCOT+SmwNZWA=";
const BINARY = process.env.DECKPILOT_BINARY ?? "deckpilot";

export const folder = mkdtempSync(join(tmpdir(), "deckpilot-browser-"));
/** By their addresses. */
const servers = new Map();
const browsers = {};
let usualUrl;

/** The one that a variable names, or else the first on the PATH. */
function program(variable, names) {
  const places = process.env.PATH.split(delimiter);
  const paths = names.flatMap((name) => places.map((place) => join(place, name)));
  return process.env[variable] ?? paths.find(existsSync) ?? assert.fail(`${names[0]} is missing`);
}

// No name resolves, so the browsers' own services call nobody.
const LAUNCHERS = {
  Chromium: () =>
    chromium.launch({
      executablePath: program("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ],
    }),
  // This channel drives a stock Firefox, over WebDriver BiDi. Playwright 1.66 sends a command that
  // Firefox ESR 153 lacks.
  Firefox: () =>
    firefox.launch({
      channel: "moz-firefox",
      executablePath: program("FIREFOX", ["firefox-esr", "firefox"]),
      firefoxUserPrefs: { "network.dns.disabled": true },
    }),
};
export const BROWSERS = Object.keys(LAUNCHERS);

export function deckpilot(...words) {
  return JSON.parse(
    execFileSync(BINARY, [...words, "--json"], { encoding: "utf8", stdio: "pipe" }),
  );
}

async function listen(address, flags) {
  const server = spawn(BINARY, ["table", "--listen", address, ...flags], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  const [line] = await once(createInterface(server.stderr), "line");
  const url = /http:\S+/.exec(line)?.[0] ?? assert.fail(line);
  servers.set(url, server);
  return url;
}

export function serve(...flags) {
  return listen("0", flags);
}

export async function restart(url, ...flags) {
  servers.get(url).kill();
  await once(servers.get(url), "exit");
  await listen(new URL(url).port, flags);
}

before(async () => void (usualUrl = await serve()));

after(async () => {
  servers.forEach((server) => server.kill());
  for (const browser of Object.values(browsers)) await (await browser).close();
  rmSync(folder, { recursive: true });
});

export function pageTest(name, { browser = "Chromium", viewport = LAPTOP, allowed = /$^/ }, body) {
  test(name, async () => {
    const context = await (
      await (browsers[browser] ??= LAUNCHERS[browser]())
    ).newContext({ viewport });
    const faults = [];
    const page = await context.newPage();
    context.setDefaultTimeout(120_000);
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("weberror", (fault) => faults.push(fault.error().stack));
    context.on(
      "request",
      (request) =>
        /^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()) || faults.push(request.url()),
    );
    try {
      await body(page, usualUrl);
      assert.deepEqual(
        faults.filter((fault) => !allowed.test(fault) && !fault.includes(SCREENSHOT_STYLE)),
        [],
      );
      assert.ok(
        await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
        "the page is too wide",
      );
    } finally {
      await context.close();
    }
  });
}

/** Does something, and waits until the page has drawn its outcome. */
export async function redraw(page, action) {
  await action();
  await page.locator("main [aria-busy=true]").waitFor({ state: "detached" });
}

export function text(page, selector) {
  return page.locator(selector).first().innerText();
}

export function button(page, name) {
  return page.getByRole("button", { name, exact: true });
}

/** Over BiDi, `fill` adds to what a number field holds. */
export async function setNumber(field, number) {
  await field.clear();
  await field.fill(String(number));
}

export function parseLines(text) {
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** The pilot's own goldfish game. */
export function recordedGame(deck, seed) {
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
    entries: parseLines(readFileSync(join(logs, `goldfish-${seed}.jsonl`), "utf8")),
  };
}

export async function openLog(page, content, name = "game.jsonl") {
  const path = join(folder, name);
  writeFileSync(path, content);
  await page.getByLabel("Game log").setInputFiles(path);
}

export function press(page, key) {
  return redraw(page, () => page.keyboard.press(key));
}

export async function start(page, { deck, list, seed = 10003 }) {
  await page.getByLabel("Deck", { exact: true }).selectOption(deck ?? "pasted");
  if (list) await page.getByLabel("Deck list").fill(list);
  // The page proposes a random seed, which no test may depend on. Paper mode has none.
  if (!page.url().endsWith("#paper")) await page.getByLabel("Seed").fill(String(seed));
  await redraw(page, () => button(page, "Start").click());
}

/** With SCREENSHOTS set to a folder. */
export async function photograph(page, name) {
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}
