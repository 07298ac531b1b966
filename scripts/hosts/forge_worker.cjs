// Stands in front of Forge's own worker script, to set what its public API does not: the seed, and
// who is an AI. It also speeds up the way that text leaves the engine.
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
    if (deal.ai[1] && !deal.ai[0]) {
      // Forge would describe the game to its own AI's seat too, at each of the other's prompts.
      scope.__forgeSeatSabs.pop();
    }
    startGame(JSON.stringify({ ...request, seed: deal.seed, gameId: `forge-${deal.seed}` }));
  },
});

scope.onmessage = (/** @type {{data: any}} */ event) => {
  deal = event.data.args?.deckpilotDeal ?? deal;
  forward(event);
};

// Forge's launcher reads each Java string through a `Proxy`, a character at a time, and every
// prompt comes with the whole game as one string. A plain copy in its place gives the same text
// much faster. The launcher measures a string's array just before it asks for the `Proxy`.
/** @type {() => Uint16Array} */
let copyMeasuredArray;

const { instantiate } = scope.WebAssembly;
scope.WebAssembly.instantiate = async (/** @type {unknown[]} */ ...moduleAndImports) => {
  const { exports } = (await instantiate(...moduleAndImports)).instance;
  const { "array.length": lengthOf, "array.char.read": characterAt } = exports;
  /** @param {unknown} array */
  const measure = (array) => {
    copyMeasuredArray = () =>
      new Uint16Array(lengthOf(array)).map((_, index) => characterAt(array, index));
    return lengthOf(array);
  };
  return { instance: { exports: { ...exports, "array.length": measure } } };
};

scope.Proxy = new Proxy(Proxy, {
  construct: (Original, [target, handler]) =>
    handler.constructor?.name === "ArrayProxyHandler"
      ? copyMeasuredArray()
      : new Original(target, handler),
});
