// Stands in front of Forge's own worker script, to set what its public API does not: the seed, and who is an AI.
"use strict";

const scope = /** @type {any} */ (globalThis);
scope.importScripts(process.env.FORGE_WORKER_SCRIPT);

const forward = scope.onmessage;
/** @type {{seed: number, ai: boolean[]}} */
let table;
/** @type {(request: string) => void} */
let startGame;

// Forge assigns this while it boots, and its worker calls it with a seed from the clock.
Object.defineProperty(scope, "__forgeStartGame", {
  set(start) {
    startGame = start;
  },
  get: () => (/** @type {string} */ text) => {
    const request = JSON.parse(text);
    table.ai.forEach((ai, slot) => (request.players[slot].ai = ai));
    startGame(JSON.stringify({ ...request, seed: table.seed, gameId: `forge-${table.seed}` }));
  },
});

scope.onmessage = (/** @type {{data: any}} */ event) => {
  table = event.data.args?.table ?? table;
  forward(event);
};
