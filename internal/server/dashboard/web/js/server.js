// Calls to the server. The key lives in this tab's sessionStorage, and leaves it
// only in a header: never in a URL, nor in a cookie, which the storefront on
// another port of this host would be sent too.

const KEY_ITEM = "cartproof.key";
/** A read that takes this long is reported, though it may still be answered. */
const OVERDUE_MS = 5000;
/** Any call is given up after this long. A reset on a real device is the slowest. */
const GIVE_UP_MS = 120_000;

/** The stream's state, null on a page without one, and how many reads are overdue. */
const connection = { stream: null, overdue: 0 };

function showConnection(change) {
  // The socket of a server that hangs stays open, so it alone proves nothing.
  const { stream, overdue } = Object.assign(connection, change), text = overdue ? "Not answering" : stream;
  show(byId("link"), stream && [h("span.pulse", { "data-link": text === "Live" ? "live" : "lost" }), text]);
}

class Refusal extends Error {
  constructor(status, detail) {
    super(detail?.message ?? `the server answered ${status}`);
    this.status = status;
  }
}

/** Paths are relative, so that a proxy may put the dashboard under a prefix. */
async function send(path, { method, body, signal } = {}) {
  const limit = AbortSignal.timeout(GIVE_UP_MS);
  const response = await fetch(path, {
    method, body: body && JSON.stringify(body), credentials: "omit", redirect: "error",
    signal: AbortSignal.any(signal ? [signal, limit] : [limit]),
    headers: { Authorization: `Bearer ${sessionStorage.getItem(KEY_ITEM)}` },
  });
  if (response.ok) return response;
  if (response.status === 401) askForKey("That is not this server's key.");
  throw new Refusal(response.status, (await response.json().catch(() => null))?.error);
}

async function call(path, options) {
  let late = false;
  const alarm = options?.method ? null : setTimeout(() => {
    late = true;
    showConnection({ overdue: connection.overdue + 1 });
    complain(new TypeError(`nothing for ${OVERDUE_MS / 1000} s`));
  }, OVERDUE_MS);
  try {
    const reply = await (await send(path, options)).json();
    if (late) complain(null);
    return reply;
  } finally {
    clearTimeout(alarm);
    if (late) showConnection({ overdue: connection.overdue - 1 });
  }
}

/** Says what went wrong above the page, or with no error takes that away. */
function complain(error) {
  if (error?.name === "AbortError" || error?.status === 401) return;
  const text = error instanceof TypeError || error?.name === "TimeoutError" ? `The server does not answer (${error.message}). What is shown may be out of date.` : error?.message;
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
 * Follows /v1/stream. resync is called whenever events may have been missed: at each
 * connection, and at a gap. Without a history it follows only while the tab is in sight.
 * With one it goes on, resumes from history.seq, and tells history.noteGap of what is lost.
 */
function follow(signal, filters, onEvent, resync, history) {
  let socket, timer, failures = 0;
  function connect() {
    disconnect();
    if (document.hidden && !history) return;
    const after = history?.seq;
    const key = btoa(sessionStorage.getItem(KEY_ITEM)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
    const url = new URL(`v1/stream?${new URLSearchParams(after == null ? filters : { ...filters, after })}`, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    socket = new WebSocket(url, ["cartproof", `key.${key}`]);
    socket.onopen = () => {
      if (failures && after == null) history?.noteGap();
      failures = 0;
      showConnection({ stream: "Live" });
      resync();
    };
    socket.onmessage = ({ data }) => {
      const event = JSON.parse(data);
      if (history) history.seq = event.seq;
      if (event.type !== "gap") return onEvent(event);
      history?.noteGap();
      resync();
    };
    socket.onclose = () => {
      showConnection({ stream: "Reconnecting" });
      timer = setTimeout(connect, Math.min(250 * 2 ** failures++, 5000));
    };
  }
  function disconnect() {
    clearTimeout(timer);
    if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
  }
  if (signal.aborted) return;
  if (!history) document.addEventListener("visibilitychange", connect, { signal });
  signal.addEventListener("abort", () => {
    disconnect();
    showConnection({ stream: null });
  });
  connect();
}
