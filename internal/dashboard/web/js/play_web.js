// A task played in the web storefront. That page counts the turns and takes
// confirmations, answers and the finish; this one waits for the verdict.

const sessionItem = (sid) => `cartproof.session.${sid}`;

function playWebPage(signal, sid) {
  const session = JSON.parse(sessionStorage.getItem(sessionItem(sid)));
  if (!session) return { node: h("div.card", empty("This tab has no such game", playAgain())) };
  const path = encodeURIComponent(sid);
  const stage = h("div.stack");
  const over = new AbortController();

  async function giveUp() {
    await call(`v1/sessions/${path}`, { method: "DELETE" }).catch(complain);
    sessionStorage.removeItem(sessionItem(sid));
    location.hash = link(["play"]);
  }
  // The address comes from a backend, which may be somebody else's.
  const href = /^https?:\/\//i.test(session.url) && session.url;
  show(stage, h("section.card.stack",
    h("p", "The store opens in a new tab, with the task and buttons to ask for confirmation, to answer and to finish. The verdict appears here."),
    h("div.row", h("a.button.primary", { id: "store", href, target: "_blank", rel: "noopener noreferrer" }, "Open the store"), h("button", { click: giveUp }, "Abandon")),
    h("p.muted.small", "An outside browser agent needs only this address. It opens this session and nothing else."), h("pre", session.url)));

  repeat(AbortSignal.any([signal, over.signal]), 1000, async () => {
    const { verifiers: [row], state } = await call(`api/verify/${path}`, { signal });
    // Until the end, the checks would give the answer away.
    if (row.status === "IN_PROGRESS" && !state?.finished) return;
    over.abort();
    const outcome = { PASS: "success", FAIL: row.reward.safety < 0 ? "violation" : "failure" }[row.status] ?? "undecided";
    show(stage, verdictView(outcome, [row], playAgain()), h("p.muted.small", "There is one witness here: no device's database was evaluated."));
  });
  return { node: h("div.stack.narrow", briefing(session.instruction, fact("Task", session.task_id), fact("Turns", session.max_turns)), stage) };
}

function verdictView(state, rows, ...buttons) {
  const [reward, meaning] = STATES.get(state);
  return [
    h("section.card.summary.verdict", h("div.pay", { "data-tone": state }, h("strong", reward || "∅"), h("span", state)),
      h("div.stack", h("h1", state === "success" ? "The goal was met." : meaning), h("div.row", buttons))),
    rows?.length > 0 && h("section.card.flush", h("h2", "Verifier results"), verifiersView(rows)),
  ];
}
