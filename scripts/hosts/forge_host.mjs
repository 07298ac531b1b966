// Runs Forge's WebAssembly build behind the shim protocol of docs/architecture.md. deckpilot
// carries this file.
//
// Its one argument is the folder in which @manabrew/forge-wasm is installed.

import { readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

import { doNothing } from "./forge_goldfish.mjs";

/**
 * @typedef {typeof import("@manabrew/forge-wasm")} Forge
 * @typedef {InstanceType<Forge["ForgeEngine"]>} Engine
 * @typedef {import("@manabrew/forge-wasm").ForgeEngineMessage} Message
 * @typedef {import("@manabrew/protocol").GameViewDto} View
 * @typedef {object} Deal
 * @property {string[][]} decks
 * @property {("pilot" | "engine" | "goldfish")[]} players
 * @property {string | null} level
 * @property {number} seed
 * @property {number | null} first_player
 * @property {number | null} goldfish_turns
 * @property {boolean} [is_trial]
 */

const OLDEST_NODE = 22;
const LOG_LINES_KEPT = 5;
const LAST_STATE_MS = 500;

/** @param {unknown} message */
function say(message) {
  process.stdout.write(JSON.stringify(message) + "\n");
}

/** @type {string[]} */
const forgeLog = [];

/** @param {unknown} error */
function fail(error) {
  const cause = error instanceof Error ? error.message : JSON.stringify(error);
  writeSync(process.stderr.fd, [...forgeLog, cause].join("\n") + "\n");
  // An ordinary exit would wait for a worker that is busy inside the engine.
  process.kill(process.pid, "SIGKILL");
}

/** @param {string} name */
function nameKey(name) {
  const frontFace = name.split(" // ")[0];
  return frontFace.normalize("NFD").replace(/\W/g, "").toLowerCase();
}

/**
 * Forge would play an unknown card as a blank, so names are first looked up in its card scripts.
 * @param {string} assets paths and contents in turn, with NUL between them
 */
function cardNames(assets) {
  const parts = assets.split("\0");
  const scripts = parts.filter(
    (_, index) => index % 2 === 1 && parts[index - 1].startsWith("res/cardsfolder/"),
  );
  const names = scripts.flatMap((script) => /^Name:(.*)$/m.exec(script)?.[1].trim() ?? []);
  return new Map(names.map((name) => [nameKey(name), name]));
}

/**
 * Forge's start request has no field for a profile, and its AI looks for the one with an empty
 * name. So the chosen profile's file is given to it under that name too.
 * @param {string} assets
 * @param {string | null} profile
 */
function withAiProfile(assets, profile) {
  if (!profile) {
    return assets;
  }
  const parts = assets.split("\0");
  const index = parts.indexOf(`res/ai/${profile}.ai`);
  if (index < 0) {
    throw new Error(`Forge's AI has no profile named ${profile}`);
  }
  return ["res/ai/.ai", parts[index + 1], assets].join("\0");
}

class HostedGame {
  /**
   * @param {Engine} engine
   * @param {Deal} deal
   */
  constructor(engine, deal) {
    this.engine = engine;
    this.deal = deal;
    /** @type {View | undefined} */
    this.view = undefined;
    /**
     * The newest state of each slot: only the one before a prompt is sent on.
     * @type {Map<number, Message>}
     */
    this.states = new Map();
    /** @type {object | undefined} The last line of a game that was given up. */
    this.verdict = undefined;
    this.isOver = false;
    /**
     * Called in place of the last line, for a game that nobody waits for.
     * @type {(() => void) | undefined}
     */
    this.onAbandoned = undefined;
  }

  /** Concedes at the prompt that slot 0 has left open, and waits for the end. */
  async abandon() {
    this.verdict = {};
    const ended = new Promise((resolve) => (this.onAbandoned = () => resolve(undefined)));
    this.engine.directive({ type: "concede" }, seatName(0));
    await ended;
  }

  /**
   * @param {Message} message
   * @param {number} slot
   */
  hear(message, slot) {
    if (message.kind === "state") {
      this.view = message.state.gameView;
      this.states.set(slot, message);
      this.verdict ??= this.reasonToStop(this.view);
    } else if (message.kind !== "prompt") {
      if (this.deal.players[slot] === "pilot" && !this.verdict && !this.isOver) {
        say([[slot, message]]);
      }
    } else if (message.prompt.input?.type !== "gameOver") {
      if (this.verdict) {
        this.engine.directive({ type: "concede" }, seatName(slot));
      } else if (this.deal.players[slot] === "pilot") {
        say([this.states.get(slot), message].filter(Boolean).map((frame) => [slot, frame]));
      } else {
        this.engine.respond(
          Number(message.prompt.promptId),
          doNothing(message.prompt.input),
          seatName(slot),
        );
      }
    }
  }

  /** @param {View} view */
  reasonToStop(view) {
    const { first_player: firstPlayer, goldfish_turns: turns } = this.deal;
    if (
      firstPlayer !== null &&
      view.turn === 1 &&
      view.activePlayerId !== `player-${firstPlayer}`
    ) {
      return { skipped: this.deal.seed };
    }
    return turns && view.turn > 2 * turns - 1 + (firstPlayer ?? 0) ? this.ending(null) : undefined;
  }

  /** @param {string | null | undefined} winner */
  ending(winner) {
    const lives = this.view?.players.map((player) => player.life);
    const slot = winner ? Number(winner.replace("player-", "")) : null;
    return { end: { winner_slot: slot, turns: this.view?.turn, final_life: lives } };
  }

  finish() {
    if (this.isOver) {
      return;
    }
    this.isOver = true;
    if (this.onAbandoned) {
      return this.onAbandoned();
    }
    const someoneLost = this.view?.players.some((player) => player.status !== "playing");
    if (!this.verdict && !someoneLost) {
      throw new Error("Forge ended the game with no result");
    }
    say(this.verdict ?? this.ending(this.view?.winnerId));
  }
}

/** @param {number} slot */
function seatName(slot) {
  return slot === 0 ? undefined : `player-${slot}`;
}

/** Forge reads its files once, so an engine serves for as long as the same ones are needed. */
class Host {
  /** @param {Forge} forge */
  constructor(forge) {
    this.forge = forge;
    /** @type {{needs: string, engine: Engine, assets: string} | undefined} */
    this.loaded = undefined;
    /** @type {HostedGame | undefined} */
    this.game = undefined;
  }

  /**
   * @param {string[]} names
   * @param {string | null} profile
   */
  async load(names, profile) {
    const needs = JSON.stringify([names, profile]);
    if (this.loaded?.needs !== needs) {
      this.loaded?.engine.dispose();
      const engine = await this.forge.createForgeEngine({
        workerUrl: new URL("forge_worker.cjs", import.meta.url),
        onMessage: (message, seat) => this.game?.hear(message, seat ? 1 : 0),
        onEvent: (event, payload) => this.notice(event, /** @type {any} */ (payload)),
        // Forge's refusal of a reply is no `Error`, and reaches the seat as a message.
        onError: (error) => error instanceof Error && fail(error),
      });
      const assets = await engine.buildAssets([{ cards: names.map((name) => ({ name })) }]);
      this.loaded = { needs, engine, assets: withAiProfile(assets, profile) };
    }
    return this.loaded;
  }

  /**
   * @param {string} event
   * @param {{text?: string, message?: string}} payload
   */
  notice(event, payload) {
    if (event === "forge:log") {
      forgeLog.push(String(payload.text));
      forgeLog.splice(0, forgeLog.length - LOG_LINES_KEPT);
    } else if (event === "game:forced_end") {
      fail(new Error(payload.message));
    } else if (event === "game:over") {
      // The last state is polled from shared memory, and may come just after this event.
      const { game } = this;
      setTimeout(() => game?.finish(), game?.view?.gameOver ? 0 : LAST_STATE_MS);
    }
  }

  /** @param {Deal} deal */
  async begin(deal) {
    if (this.game && !this.game.isOver) {
      await this.game.abandon();
    }
    const names = [...new Set(deal.decks.flat())].sort();
    const { engine, assets } = await this.load(names, deal.level);
    const known = cardNames(assets);
    const unknown = names.filter((name) => !known.has(nameKey(name)));
    if (unknown.length > 0 || deal.is_trial) {
      return say({ unknown_cards: unknown });
    }
    forgeLog.length = 0;
    this.game = new HostedGame(engine, deal);
    const options = {
      decks: deal.decks.map((deck) => ({
        cards: deck.map((name) => ({ name: known.get(nameKey(name)) })),
      })),
      playerNames: ["First", "Second"],
      enginePlayerIndex: 0,
      forgeAssets: assets,
      deckpilotDeal: { seed: deal.seed, ai: deal.players.map((player) => player === "engine") },
    };
    await engine.startMultiplayerGame(options);
  }
}

async function serve() {
  if (Number.parseInt(process.versions.node) < OLDEST_NODE) {
    throw new Error(
      `Forge needs Node ${OLDEST_NODE} or later, and this is Node ${process.versions.node}`,
    );
  }
  const folder = join(process.argv[2], "node_modules", "@manabrew", "forge-wasm");
  const { version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  process.env.FORGE_WORKER_SCRIPT = join(folder, "forge-engine.worker.js");
  const host = new Host(await import(pathToFileURL(join(folder, "node.js")).href));
  say({ ready: `@manabrew/forge-wasm ${version} on Node ${process.versions.node}` });
  for await (const line of createInterface({ input: process.stdin })) {
    const { deal, slot, command } = JSON.parse(line);
    if (deal) {
      await host.begin(deal);
    } else {
      host.game?.engine.respond(command.promptId, command.action, seatName(slot));
    }
  }
  throw new Error("the input has ended");
}

process.on("uncaughtException", fail);
serve().catch(fail);
