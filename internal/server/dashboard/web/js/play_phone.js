// A task played on one of the fleet's devices, through the calls that an agent uses.

/** A device whose player has gone is free again this soon. It allows for a hidden tab's slow timers. */
const PLAY_LEASE_SECONDS = 150;

/** The faults that are the player's own doing. */
const ABANDONED = new Map([
  ["RELEASED", "You abandoned this game, so it has no reward."],
  ["LEASE_EXPIRED", `This game was left for ${PLAY_LEASE_SECONDS} s and its device was freed, so it has no reward.`],
]);

function playPhonePage(signal, id) {
  const path = `v1/episodes/${encodeURIComponent(id)}`, pictureOf = screenshots(signal, id);
  let status = null, busy = false;
  const screen = h("div.viewer.playable"), brief = h("div.stack"), stage = h("div.stack");
  const node = h("div.stack", h("div.game", screen, h("div.stack", brief, stage)));
  const typed = h("input", { id: "typed", required: true, placeholder: "Write here, then click a field", autocomplete: "off" });
  const controls = phoneControls(typed, act, () => runAndRefresh(() => call(path, { method: "DELETE" })));

  function draw() {
    const seen = status.observation, running = status.status === "running", abandoned = ABANDONED.get(status.fault?.code);
    if (seen) show(screen, screenView({ step: status.steps, observation: seen, screen_dropped: !running && status.record === "compact" }, pictureOf(status.steps)));
    show(brief, h("section.card.stack", h("span.label", "Your task"), h("h1.instruction", status.instruction),
      h("dl.facts", fact("Turns used", turnsText(status)), fact("Device", status.device))),
      seen?.message && callout("running", "The environment says", h("p", seen.message)),
      running && turnsWarning(status),
      status.fault && !abandoned && callout("void", status.fault.code, h("p", status.fault.message)));
    if (running && !controls.isConnected) show(stage, controls);
    if (!running) {
      show(stage, verdictView({ state: status.outcome ?? "void", rows: status.verifiers, heading: abandoned }, h("a.button.primary", { href: link(["episodes", id]) }, "See the rollout"), playAgain()));
    }
  }

  function showLost() {
    status = null;
    complain(null);
    show(node, lostGame(h("a.button", { href: link(["episodes", id]) }, "See the rollout")));
  }

  /** Makes one call at a time, and then shows the episode as it stands. */
  async function runAndRefresh(work) {
    if (busy) return;
    busy = true;
    screen.setAttribute("aria-busy", "true");
    try {
      await work().then(() => complain(null), complain);
      status = await call(path, { signal });
      draw();
    } catch (error) {
      if (error.status === 404) showLost();
      else complain(error);
    }
    busy = false;
    screen.removeAttribute("aria-busy");
  }

  function act(action) {
    if (busy || status?.status !== "running") return;
    // An agent taps a field and types in one turn, and so may a person. A focused field needs no tap.
    const control = action.action_type === "click" && controlAt(status.observation, action);
    if (typed.value && control?.editable) action = { ...(control.focused ? {} : action), ...typing(typed.value) };
    if (action.action_type === "input_text") typed.value = "";
    runAndRefresh(() => call(`${path}/steps?omit_screenshot=true`, { method: "POST", body: { action, turn: status.observation.turn } }));
  }

  listenForTouches(screen, () => status.observation.screen, act);
  const heartbeat = setInterval(() => {
    if (status?.status === "running") call(`${path}/heartbeat`, { method: "POST" }).catch(() => runAndRefresh(async () => {}));
  }, 20_000);
  signal.addEventListener("abort", () => clearInterval(heartbeat));
  // A player who comes back may have little of the lease left.
  runAndRefresh(() => call(`${path}/heartbeat`, { method: "POST" }).catch(() => {})); // The status that follows says why.
  return { node };
}

function turnsWarning(status) {
  const left = status.max_turns - turnsUsed(status), { turn, max_turns: limit } = status.observation;
  if (left === 1) return callout("truncated", "This is your last turn.", h("p", "After it you can only finish."));
  // Typing that shares the last turn raises the observation's limit, and its message says so.
  return turn >= limit && callout("truncated", "No turns are left.", h("p", "Finish now. Any other action ends the game with reward 0."));
}

/** Returns the innermost control at a point. */
function controlAt({ elements = [] }, { x, y }) {
  const area = ({ bounds: [left, top, right, bottom] }) => (right - left) * (bottom - top);
  const holdsPoint = ({ bounds: [left, top, right, bottom] }) => left <= x && x < right && top <= y && y < bottom;
  return elements.filter((e) => (e.clickable || e.editable) && holdsPoint(e)).sort((a, b) => area(a) - area(b))[0];
}

/** Turns a press on the screen into a click, and a drag into a swipe. */
function listenForTouches(area, sizeOf, act) {
  const DRAG = 12;
  let press = null, tap = null;
  const place = ({ clientX, clientY }) => {
    const box = area.querySelector(".surface").getBoundingClientRect(), { width, height } = sizeOf();
    const along = (share, length) => Math.round(Math.min(Math.max(share, 0), 1) * (length - 1));
    return [along((clientX - box.left) / box.width, width), along((clientY - box.top) / box.height, height)];
  };
  area.addEventListener("pointerdown", (event) => {
    tap = null;
    press = event.button === 0 && event.target.closest(".surface") ? event : null;
    if (press) area.setPointerCapture(event.pointerId);
  });
  area.addEventListener("dragstart", (event) => event.preventDefault());
  area.addEventListener("pointerup", (event) => {
    if (!press) return;
    const [x, y] = place(press), [x2, y2] = place(event);
    const dragged = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > DRAG;
    press = null;
    if (dragged) act({ action_type: "swipe", x, y, x2, y2 });
    else tap = { action_type: "click", x, y };
  });
  // The second click of a double click would land on the screen that the first has led to.
  area.addEventListener("click", (event) => tap && event.detail < 2 && act(tap));
}

const typing = (text) => ({ action_type: "input_text", text, clear_text: true });

function phoneControls(typed, act, release) {
  const button = (label, action) => h("button", { type: "button", click: (event) => event.detail < 2 && act(action()) }, label);
  const answer = h("input", { id: "answer", placeholder: "Only if the task asks for one", autocomplete: "off" });
  const question = h("input", { id: "question", placeholder: "If the task leaves something out", autocomplete: "off" });
  const words = () => (answer.value.trim() ? { text: answer.value } : {});
  function submit(event) {
    event.preventDefault();
    act(typing(typed.value));
  }
  return h("section.card.stack.controls",
    h("p.muted", "Click the screen to tap, and drag to swipe. Typing shares the turn of the tap on its field."),
    h("div.row", button("Back", () => ({ action_type: "navigate_back" })),
      ["up", "down"].map((direction) => button(`Scroll ${direction}`, () => ({ action_type: "scroll", direction }))),
      button("Ask for confirmation", () => ({ action_type: "needs_confirmation" }))),
    h("form", { submit }, h("label", { for: "typed" }, "Text"), h("div.row", typed, h("button", "Type in the focused field"))),
    h("div", h("label", { for: "answer" }, "Answer"), h("div.row", answer,
      h("button.primary", { id: "finish", click: () => act({ action_type: "status", goal_status: "complete", ...words() }) }, "Finish"),
      button("It cannot be done", () => ({ action_type: "status", goal_status: "infeasible", ...words() })))),
    h("div", h("label", { for: "question" }, "Question"), h("div.row", question,
      button("Ask the shopper", () => ({ action_type: "ask_user", text: question.value })))),
    h("div.row", h("button.quiet", { click: release }, "Abandon, and free the device")));
}
