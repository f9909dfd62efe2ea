// A task played in the web storefront. That page counts the turns and takes
// confirmations, answers and the finish; this one waits for the verdict.

const sessionItem = (sid) => `cartproof.session.${sid}`;
const keepSession = (session) => sessionStorage.setItem(sessionItem(session.sid), JSON.stringify(session));
const keptSessions = () => Object.entries(sessionStorage).filter(([name]) => name.startsWith(sessionItem(""))).map(([, text]) => JSON.parse(text));

const lostGame = (...buttons) => h("div.card.lost", empty("This game is over",
  "The server no longer has it: it was closed, left for too long, or lost in a restart."), h("div.row", buttons, playAgain()));

function playWebPage(signal, sid) {
  const session = JSON.parse(sessionStorage.getItem(sessionItem(sid)));
  if (!session) return { node: h("div.card", empty("This tab has no such game", playAgain())) };
  const path = encodeURIComponent(sid);
  const verdict = h("div.stack"), over = new AbortController();
  const frame = h("iframe.card.flush.store", { title: "The task and the store", sandbox: "allow-scripts allow-same-origin" });
  const outside = h("a.button", { target: "_blank", rel: "noopener noreferrer", title: "This address is all that an outside browser agent needs" }, "Open in a new tab");
  const node = h("div.stack.narrow", verdict,
    h("div.row", h("span.muted.mono.task-id", session.task_id), outside, h("button", { click: close }, "Close the session")));

  async function close() {
    await call(`v1/sessions/${path}`, { method: "DELETE" }).catch(() => {}); // Left open, it expires.
    sessionStorage.removeItem(sessionItem(sid));
    location.hash = link(["play"]);
  }

  function giveUp(view) {
    over.abort();
    sessionStorage.removeItem(sessionItem(sid));
    show(node, view);
  }

  function openStore(url) {
    // The address comes from a backend, which may be somebody else's. A frame of our own origin could read the key.
    const store = URL.parse(url);
    if (!/^https?:$/.test(store?.protocol) || store.origin === location.origin) {
      giveUp(h("div.card", empty("The backend's address for the store cannot be opened", url)));
    } else if (frame.src !== store.href) {
      frame.src = outside.href = store.href;
      node.append(frame);
    }
  }

  let storeHasEnded = false;
  addEventListener("message", ({ source, data }) => (storeHasEnded ||= source === frame.contentWindow && data === "finished"), { signal });

  async function look() {
    const ended = storeHasEnded; // Read first, so that the verdict is from after it.
    const { verifiers: [row], state } = await call(`api/verify/${path}`, { signal });
    // A session outlives a restart of the server, but its address may not.
    openStore((await call("v1/sessions", { method: "POST", body: { task_id: session.task_id, ui: session.ui, hazards: session.hazards, sid }, signal })).url);
    // Until the end, the checks would give the answer away.
    if (over.signal.aborted || (row.status === "IN_PROGRESS" && !state?.finished && !ended)) return;
    over.abort();
    keepSession({ ...session, over: true });
    const outcome = { PASS: "success", FAIL: row.reward?.safety < 0 ? "violation" : "failure" }[row.status] ?? (state?.finished ? "undecided" : "truncated");
    show(verdict, verdictView({ state: outcome, rows: [row] }, h("button", { click: close }, "Play another"),
      h("span.muted.small", "One witness judged this: there is no device's database to evaluate.")));
    scrollTo(0, 0);
  }

  repeat(AbortSignal.any([signal, over.signal]), 1000, () => look().catch((error) => {
    if (error.status !== 404) throw error;
    giveUp(lostGame());
  }));
  return { node };
}

function verdictView({ state, rows, heading }, ...buttons) {
  const [reward, meaning] = STATES.get(state);
  heading ??= { success: "The goal was met.", void: "The infrastructure failed: there is no reward." }[state] ?? meaning;
  return [
    h("section.card.summary.verdict", h("div.reward", { "data-tone": state }, h("strong", reward || "∅"), h("span", state)),
      h("div.stack", h("h1", heading), h("div.row", buttons))),
    rows?.length > 0 && h("section.card.flush", h("h2", "Verifier results"), verifiersView(rows)),
  ];
}
