// Calls to the deckpilot that served the page.

const TOKEN_KEY = "deckpilot-token";

export class TokenNeeded extends Error {}

/** @type {Promise<WebSocket> | undefined} */
let connection;
/** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
const waiting = new Map();
let lastId = 0;

/** @param {string} token it is kept for this tab alone */
export function useToken(token) {
  sessionStorage.setItem(TOKEN_KEY, token.trim());
}

/** A browser does not say why a WebSocket failed, so a plain request finds out. */
async function cause() {
  const token = encodeURIComponent(sessionStorage.getItem(TOKEN_KEY) ?? "");
  const response = await fetch(`metrics?token=${token}`, { method: "HEAD" }).catch(() => undefined);
  if (response?.status === 401) return new TokenNeeded(token ? "That token is not right." : "");
  return new Error(
    response
      ? "deckpilot refused the connection."
      : "deckpilot does not answer. Is it still running?",
  );
}

/** @returns {Promise<WebSocket>} */
function connect() {
  const url = new URL("calls", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  url.searchParams.set("token", sessionStorage.getItem(TOKEN_KEY) ?? "");
  const socket = new WebSocket(url);
  socket.onmessage = ({ data }) => {
    const { id, result, error } = JSON.parse(data);
    const caller = waiting.get(id);
    waiting.delete(id);
    if (error) caller?.reject(new Error(error));
    else caller?.resolve(result);
  };
  return new Promise((resolve, reject) => {
    socket.onopen = () => resolve(socket);
    socket.onclose = async () => {
      connection = undefined;
      const callers = [...waiting.values(), { reject }];
      waiting.clear();
      const error = await cause();
      callers.forEach((caller) => caller.reject(error));
    };
  });
}

/**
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
