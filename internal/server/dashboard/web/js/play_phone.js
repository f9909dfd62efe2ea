// A task played on one of the fleet's devices, through the calls that an agent uses.

/** A device whose player has gone is free again this soon. It allows for a hidden tab's slow timers. */
const PLAY_LEASE_SECONDS = 150;

function playPhonePage(signal, id) {
  const path = `v1/episodes/${encodeURIComponent(id)}`, pictureOf = screenshots(signal, id);
  let status = null, busy = false;
  const screen = h("div.viewer.playable"), brief = h("div.stack"), stage = h("div.stack");
  const typed = h("input", { id: "typed", required: true, placeholder: "Write here, then click the field that it goes in", autocomplete: "off" });
  const controls = phoneControls(typed, act, () => runAndRefresh(() => call(path, { method: "DELETE" })));

  function draw() {
    const seen = status.observation, running = status.status === "running";
    if (seen) show(screen, screenView({ step: status.steps, observation: seen, screen_dropped: !running && status.record === "compact" }, pictureOf(status.steps)));
    show(brief, h("section.card.stack", h("span.label", "Your task"), h("h1.instruction", status.instruction),
      h("dl.facts", fact("Turns used", `${seen?.turn ?? status.steps} of ${seen?.max_turns ?? status.max_turns}`), fact("Device", status.device))),
      seen?.message && callout("running", "The environment says", h("p", seen.message)),
      status.fault && callout("void", status.fault.code, h("p", status.fault.message)));
    if (running && !controls.isConnected) show(stage, controls);
    if (!running) {
      show(stage, verdictView(status.outcome ?? "void", status.verifiers, h("a.button.primary", { href: link(["episodes", id]) }, "See the rollout"), playAgain()));
    }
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
      complain(error);
    }
    busy = false;
    screen.removeAttribute("aria-busy");
  }

  function act(action) {
    if (busy || status?.status !== "running") return;
    // An agent taps a field and types in one turn, and so may a person.
    if (action.action_type === "click" && typed.value) action = { ...action, ...typing(typed.value) };
    if (action.action_type === "input_text") typed.value = "";
    runAndRefresh(() => call(`${path}/steps?omit_screenshot=true`, { method: "POST", body: { action, turn: status.observation.turn } }));
  }

  listenForTouches(screen, () => status.observation.screen, act);
  const heartbeat = setInterval(() => {
    if (status?.status === "running") call(`${path}/heartbeat`, { method: "POST" }).catch(() => runAndRefresh(async () => {}));
  }, 20_000);
  signal.addEventListener("abort", () => clearInterval(heartbeat));
  runAndRefresh(async () => {});
  return { node: h("div.game", screen, h("div.stack", brief, stage)) };
}

/** Turns a press on the screen into a click, and a drag into a swipe. */
function listenForTouches(area, sizeOf, act) {
  const DRAG = 12;
  let press = null;
  const place = ({ clientX, clientY }) => {
    const box = area.querySelector(".surface").getBoundingClientRect(), { width, height } = sizeOf();
    const along = (share, length) => Math.round(Math.min(Math.max(share, 0), 1) * (length - 1));
    return [along((clientX - box.left) / box.width, width), along((clientY - box.top) / box.height, height)];
  };
  area.addEventListener("pointerdown", (event) => {
    press = event.button === 0 && event.target.closest(".surface") ? event : null;
    if (press) area.setPointerCapture(event.pointerId);
  });
  area.addEventListener("dragstart", (event) => event.preventDefault());
  area.addEventListener("pointerup", (event) => {
    if (!press) return;
    const [x, y] = place(press), [x2, y2] = place(event);
    const dragged = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > DRAG;
    press = null;
    act(dragged ? { action_type: "swipe", x, y, x2, y2 } : { action_type: "click", x, y });
  });
}

const typing = (text) => ({ action_type: "input_text", text, clear_text: true });

function phoneControls(typed, act, release) {
  const button = (label, action) => h("button", { type: "button", click: () => act(action()) }, label);
  const answer = h("input", { id: "answer", placeholder: "Only if the task asks for one", autocomplete: "off" });
  const words = () => (answer.value.trim() ? { text: answer.value } : {});
  function submit(event) {
    event.preventDefault();
    act(typing(typed.value));
  }
  return h("section.card.stack.controls",
    h("p.muted", "Click the screen to tap, and drag to swipe. Each action uses a turn."),
    h("div.row", button("Back", () => ({ action_type: "navigate_back" })),
      ["up", "down"].map((direction) => button(`Scroll ${direction}`, () => ({ action_type: "scroll", direction }))),
      button("Ask for confirmation", () => ({ action_type: "needs_confirmation" }))),
    h("form", { submit }, h("label", { for: "typed" }, "Text"), h("div.row", typed, h("button", "Type in the focused field"))),
    h("div", h("label", { for: "answer" }, "Answer"), h("div.row", answer,
      h("button.primary", { id: "finish", click: () => act({ action_type: "status", goal_status: "complete", ...words() }) }, "Finish"),
      button("It cannot be done", () => ({ action_type: "status", goal_status: "infeasible", ...words() })))),
    h("div.row", h("button.quiet", { click: release }, "Abandon, and free the device")));
}
