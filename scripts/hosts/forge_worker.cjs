// Stands in front of Forge's own worker script, to set what its public API does not: the seed, and
// who is an AI.
"use strict";

const scope = /** @type {any} */ (globalThis);
scope.importScripts(process.env.FORGE_WORKER_SCRIPT);

const forward = scope.onmessage;
/** @type {{seed: number, ai: boolean[]}} */
let deal;
/** @type {(request: string) => void} */
let startGame;

// Forge assigns this while it boots, and its worker calls it with a seed from the clock.
Object.defineProperty(scope, "__forgeStartGame", {
  set(start) {
    startGame = start;
  },
  get: () => (/** @type {string} */ text) => {
    const request = JSON.parse(text);
    deal.ai.forEach((ai, slot) => (request.players[slot].ai = ai));
    startGame(JSON.stringify({ ...request, seed: deal.seed, gameId: `forge-${deal.seed}` }));
  },
});

scope.onmessage = (/** @type {{data: any}} */ event) => {
  deal = event.data.args?.deckpilotDeal ?? deal;
  forward(event);
};
