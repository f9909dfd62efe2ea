// Calls to the server. The key lives in this tab's sessionStorage, and leaves it
// only in a header: never in a URL, nor in a cookie, which the storefront on
// another port of this host would be sent too.

const KEY_ITEM = "cartproof.key";

class Refusal extends Error {
  constructor(status, detail) {
    super(detail?.message ?? `the server answered ${status}`);
    this.status = status;
  }
}

/** Paths are relative, so that a proxy may put the dashboard under a prefix. */
async function send(path, { method, body, signal } = {}) {
  const response = await fetch(path, {
    method, signal, body: body && JSON.stringify(body), credentials: "omit", redirect: "error",
    headers: { Authorization: `Bearer ${sessionStorage.getItem(KEY_ITEM)}` },
  });
  if (response.ok) return response;
  if (response.status === 401) askForKey("That is not this server's key.");
  throw new Refusal(response.status, (await response.json().catch(() => null))?.error);
}

const call = async (path, options) => (await send(path, options)).json();

/** Says what went wrong above the page, or with no error takes that away. */
function complain(error) {
  if (error?.name === "AbortError" || error?.status === 401) return;
  const text = error instanceof TypeError ? `The server does not answer (${error.message}). What is shown may be out of date.` : error?.message;
  Object.assign(byId("trouble"), { textContent: text ?? "", hidden: !error });
}

/**
 * Runs a task now, and every so many milliseconds while the tab is in sight, never
 * twice at once. It returns a function that asks for a run sooner.
 */
function repeat(signal, every, task) {
  const SOONEST = 500;
  let timer, began = 0, busy = false, poked = false, failed = false;
  const plan = (wait) => {
    clearTimeout(timer);
    timer = setTimeout(run, wait);
  };
  async function run() {
    if (signal.aborted || (document.hidden && began)) return;
    [busy, poked, began] = [true, false, performance.now()];
    try {
      await task();
      if (failed) complain(null);
      failed = false;
    } catch (error) {
      failed = true;
      if (!signal.aborted) complain(error);
    }
    busy = false;
    plan(poked ? SOONEST : every);
  }
  function poke() {
    if (!busy && !poked) plan(began + SOONEST - performance.now());
    poked = true;
  }
  document.addEventListener("visibilitychange", () => busy || plan(0), { signal });
  plan(0);
  return poke;
}

/**
 * Follows /v1/stream while the tab is in sight. resync is called whenever events
 * may have been missed: at each connection, and at a gap.
 */
function follow(signal, filters, onEvent, resync) {
  let socket, timer, failures = 0;
  const say = (state, text) => show(byId("link"), h("span.pulse", { "data-link": state }), text);
  function connect() {
    disconnect();
    if (document.hidden) return;
    const key = btoa(sessionStorage.getItem(KEY_ITEM)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
    const url = new URL(`v1/stream?${new URLSearchParams(filters)}`, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    socket = new WebSocket(url, ["cartproof", `key.${key}`]);
    socket.onopen = () => {
      failures = 0;
      say("live", "Live");
      resync();
    };
    socket.onmessage = ({ data }) => {
      const event = JSON.parse(data);
      if (event.type === "gap") resync();
      else onEvent(event);
    };
    socket.onclose = () => {
      say("lost", "Reconnecting");
      timer = setTimeout(connect, Math.min(250 * 2 ** failures++, 5000));
    };
  }
  function disconnect() {
    clearTimeout(timer);
    if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
  }
  if (signal.aborted) return;
  document.addEventListener("visibilitychange", connect, { signal });
  signal.addEventListener("abort", () => {
    disconnect();
    show(byId("link"));
  });
  connect();
}
