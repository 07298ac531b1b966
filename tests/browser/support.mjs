// A real Chromium on the real binary. Every test fails on a console error, and on a request to
// anywhere else.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";

import { chromium } from "playwright-core";

export const PHONE = { width: 390, height: 844 };
const LAPTOP = { width: 1366, height: 800 };
const BINARY = process.env.DECKPILOT_BINARY ?? "deckpilot";

export const folder = mkdtempSync(join(tmpdir(), "deckpilot-browser-"));
const servers = [];
let browser;
let usualUrl;

export function deckpilot(...words) {
  return JSON.parse(
    execFileSync(BINARY, [...words, "--json"], { encoding: "utf8", stdio: "pipe" }),
  );
}

export async function serve(...flags) {
  const server = spawn(BINARY, ["table", "--listen", "0", ...flags], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  servers.push(server);
  const [line] = await once(createInterface(server.stderr), "line");
  return /http:\S+/.exec(line)?.[0] ?? assert.fail(line);
}

before(async () => {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const paths = names.flatMap((name) =>
    process.env.PATH.split(delimiter).map((place) => join(place, name)),
  );
  const executablePath =
    process.env.CHROMIUM ?? paths.find(existsSync) ?? assert.fail("Chromium is not installed");
  // No name but loopback's resolves, so the browser's own services call nobody.
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ];
  [browser, usualUrl] = await Promise.all([chromium.launch({ executablePath, args }), serve()]);
});

after(async () => {
  servers.forEach((server) => server.kill());
  await browser?.close();
  rmSync(folder, { recursive: true });
});

export function pageTest(name, { viewport = LAPTOP, allowed = /$^/ }, body) {
  test(name, async () => {
    const context = await browser.newContext({ viewport });
    const [page, faults] = [await context.newPage(), []];
    page.setDefaultTimeout(120_000);
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on(
      "request",
      (request) => request.url().startsWith("http://127.0.0.1:") || faults.push(request.url()),
    );
    try {
      await body(page, usualUrl);
      assert.deepEqual(
        faults.filter((fault) => !allowed.test(fault)),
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
  const old = await page.locator(".layout").elementHandle();
  await action();
  await page.waitForFunction((old) => !old.isConnected, old);
}

export function press(page, key) {
  return redraw(page, () => page.keyboard.press(key));
}

export async function start(page, { deck, list, seed = 10003 }) {
  await page.getByLabel("Deck", { exact: true }).selectOption(deck ?? "pasted");
  if (list) await page.getByLabel("Deck list").fill(list);
  // The page proposes a random seed, which no test may depend on. Paper mode has none.
  if (!page.url().endsWith("#paper")) await page.getByLabel("Seed").fill(String(seed));
  await page.getByRole("button", { name: "Start" }).click();
}

/** With SCREENSHOTS set to a folder. */
export async function photograph(page, name) {
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}
