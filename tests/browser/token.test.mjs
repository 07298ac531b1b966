// A table that needs a token.

import assert from "node:assert/strict";

import { pageTest, press, restart, serve, start } from "./support.mjs";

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

pageTest(
  "a token with a plus sign works in a link, and a new one is asked for without losing the game",
  { allowed: /401|WebSocket/ },
  async (page) => {
    const url = await serve("--token", "a+b/c=");
    for (const link of ["/?token=a+b/c=", "/?token=a%2Bb%2Fc%3D", "/#token=a+b/c="]) {
      await page.goto("about:blank");
      await page.goto(url + link);
      await page.getByText("Play a game").waitFor();
      assert.equal(await page.evaluate(() => sessionStorage["deckpilot-token"]), "a+b/c=");
    }
    await start(page, { deck: "madness" });
    await restart(url, "--token", "another");
    await page.keyboard.press("1");
    await page.getByLabel("Token").fill("another");
    await press(page, "Enter");
    assert.deepEqual(await page.locator(".story li").allInnerTexts(), ["Keep"]);
  },
);
