// Games are asked for in batches that are sized by time, as one list is far slower than another.

import { call } from "./server.js";

export const FIRST_BATCH = 2;
const BATCH_MS = 400;
const MOST_PER_BATCH = 100;

/**
 * @param {string} name the call's
 * @param {object} fields
 * @param {{done: number, total: number, batch: number}} tally
 * @returns {Promise<{played: any, done: number, batch: number}>} with the next batch's size
 */
export async function playBatch(name, fields, { done, total, batch }) {
  const [games, started] = [Math.min(batch, total - done), performance.now()];
  const played = await call(name, { ...fields, games });
  const fitting = Math.ceil((games * BATCH_MS) / (performance.now() - started + 1));
  return { played, done: done + games, batch: Math.min(fitting, 2 * batch, MOST_PER_BATCH) };
}
