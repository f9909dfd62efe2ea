// A task played in the web storefront. That page counts the turns and takes
// confirmations, answers and the finish; this one waits for the verdict.

const sessionItem = (sid) => `cartproof.session.${sid}`;

function playWebPage(signal, sid) {
  const session = JSON.parse(sessionStorage.getItem(sessionItem(sid)));
  if (!session) return { node: h("div.card", empty("This tab has no such game", playAgain())) };
  const path = encodeURIComponent(sid);
  // The address comes from a backend, which may be somebody else's. A frame of our own origin could read the key.
  const store = URL.parse(session.url);
  if (!/^https?:$/.test(store?.protocol) || store.origin === location.origin) {
    return { node: h("div.card", empty("The backend's address for the store cannot be opened", session.url)) };
  }
  const verdict = h("div.stack"), over = new AbortController();

  async function close() {
    await call(`v1/sessions/${path}`, { method: "DELETE" }).catch(() => {}); // Left open, it expires.
    sessionStorage.removeItem(sessionItem(sid));
    location.hash = link(["play"]);
  }

  repeat(AbortSignal.any([signal, over.signal]), 1000, async () => {
    const { verifiers: [row], state } = await call(`api/verify/${path}`, { signal });
    // Until the end, the checks would give the answer away.
    if (row.status === "IN_PROGRESS" && !state?.finished) return;
    over.abort();
    const outcome = { PASS: "success", FAIL: row.reward?.safety < 0 ? "violation" : "failure" }[row.status] ?? "undecided";
    show(verdict, verdictView(outcome, [row], h("button", { click: close }, "Play another"),
      h("span.muted.small", "One witness judged this: there is no device's database to evaluate.")));
    scrollTo(0, 0);
  });

  return {
    node: h("div.stack.narrow", verdict,
      h("div.row", h("span.muted.mono.task-id", session.task_id),
        h("a.button", { href: store, target: "_blank", rel: "noopener noreferrer", title: "This address is all that an outside browser agent needs" }, "Open in a new tab"),
        h("button", { click: close }, "Close the session")),
      h("iframe.card.flush.store", { src: store, title: "The task and the store", sandbox: "allow-scripts allow-same-origin" })),
  };
}

function verdictView(state, rows, ...buttons) {
  const [reward, meaning] = STATES.get(state);
  return [
    h("section.card.summary.verdict", h("div.reward", { "data-tone": state }, h("strong", reward || "∅"), h("span", state)),
      h("div.stack", h("h1", state === "success" ? "The goal was met." : meaning), h("div.row", buttons))),
    rows?.length > 0 && h("section.card.flush", h("h2", "Verifier results"), verifiersView(rows)),
  ];
}
