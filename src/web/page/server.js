// Calls to the deckpilot that served the page.

import { replaceToken, token } from "./token.js";

const NO_ANSWER = "deckpilot does not answer. Is it still running?";

/** @type {Promise<WebSocket> | undefined} */
let connection;
/** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
const waiting = new Map();
let lastId = 0;

/** @returns {Promise<WebSocket | undefined>} nothing if it is refused */
function open() {
  const url = new URL("calls", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  url.searchParams.set("token", token());
  const socket = new WebSocket(url);
  return new Promise((resolve) => {
    socket.onopen = () => resolve(socket);
    socket.onclose = () => resolve(undefined);
  });
}

/** A browser does not say why a WebSocket failed, so a plain request finds out. */
async function removeObstacle() {
  const url = `metrics?token=${encodeURIComponent(token())}`;
  const response = await fetch(url, { method: "HEAD" }).catch(() => undefined);
  if (response?.status === 401) return replaceToken();
  connection = undefined;
  throw new Error(response ? "deckpilot refused the connection." : NO_ANSWER);
}

async function connect() {
  let socket;
  while (!(socket = await open())) await removeObstacle();
  socket.onmessage = ({ data }) => {
    const { id: given, result, error } = JSON.parse(data);
    // A call that was too long to be read has no id. The replies come in order.
    const id = given ?? waiting.keys().next().value;
    const caller = waiting.get(id);
    waiting.delete(id);
    if (error) caller?.reject(new Error(error));
    else caller?.resolve(result);
  };
  socket.onclose = () => {
    connection = undefined;
    waiting.forEach((caller) => caller.reject(new Error(NO_ANSWER)));
    waiting.clear();
  };
  return socket;
}

/**
 * If the table wants a token, the call waits until it has been given one.
 * @param {string} name
 * @param {object} [fields]
 * @returns {Promise<any>}
 */
export async function call(name, fields = {}) {
  const socket = await (connection ??= connect());
  const id = ++lastId;
  socket.send(JSON.stringify({ ...fields, id, call: name }));
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
}
