// Sends operations to the storefront, one at a time, and shows what it answers.
// #store is aria-busy from an input until the screen that follows it is in place.
import { color, draw } from "./draw.js";
import { loadFace } from "./fonts.js";
import { remember, restore } from "./survive.js";
import { showTask, watchTask } from "./task.js";

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;
const CALL_TIMEOUT_MS = 30000;
const GONE_AFTER_MS = 10000;
/** The controls that are meant to be clicked several times in a row. A classic screen has only their ids. */
const STEPPERS = "[data-id=increase], [data-id=decrease], .repeats";

const store = document.getElementById("store");
const problem = document.getElementById("problem");
const calls = location.pathname === "/play" ? "/play" : "/app";
const credential = location.hash.slice(1);

let screen = null;
let queue = Promise.resolve();
let pending = 0;
let clickedStepper = false;

/** Posts until the store answers. A repeat is safe: the store applies it once. */
async function post(path, body) {
  const began = performance.now();
  for (let pause = FIRST_RETRY_MS; ; pause = Math.min(2 * pause, LAST_RETRY_MS)) {
    try {
      const response = await fetch(calls + path, {
        method: "POST",
        headers: { Authorization: `Bearer ${credential}` },
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(CALL_TIMEOUT_MS),
      });
      if (response.status < 500) return { status: response.status, reply: await response.json() };
    } catch {
      // The store is out of reach, which the next line says.
    }
    problem.textContent = performance.now() - began < GONE_AFTER_MS ? "The store is not answering. Trying again…"
      : "The store is gone from this address. If its server has restarted, go back to where you opened this page.";
    await new Promise((resume) => setTimeout(resume, pause));
  }
}

/** Queues a call. Its body is made when its turn comes. */
function call(path, body = () => undefined, byKeyboard = false) {
  pending++;
  store.ariaBusy = "true";
  queue = queue.then(async () => {
    const { status, reply } = await post(path, body());
    if (status === 200) {
      problem.textContent = "";
      await loadFace(reply.screen.face);
      show(reply, byKeyboard);
    } else if (status === 401) {
      problem.textContent = "This session has ended, or its address is not whole. Ask for a new one.";
      store.replaceChildren();
      screen = null;
    } else {
      problem.textContent = reply.error.message;
    }
    store.ariaBusy = String(--pending > 0);
  });
}

function send(op, text = "", byKeyboard = false) {
  const id = Array.from(crypto.getRandomValues(new Uint32Array(4)), (n) => n.toString(36)).join("-");
  call("/operations", () => ({ id, op, text }), byKeyboard);
}

function show(reply, byKeyboard) {
  const remembered = screen?.key === reply.screen.key ? remember(store) : new Map();
  const place = screen?.name === reply.screen.name ? controls().indexOf(document.activeElement) : 0;
  screen = reply.screen;
  store.replaceChildren(draw(screen, send));
  store.style.setProperty("--page", color(screen.root.fill));
  if (reply.task) showTask(reply.task);
  const field = restore(store, remembered);
  field?.setSelectionRange(field.value.length, field.value.length);

  // Someone on a keyboard keeps their place, though every element is new.
  const kept = byKeyboard ? controls()[place] : null;
  (field ?? store.querySelector("[role=dialog]") ?? kept)?.focus({ preventScroll: true });
  document.title = `Cartproof Store: ${screen.name.replace("_", " ")}`;
  document.getElementById("announcer").textContent = store.querySelector("[data-id=notice]")?.textContent ?? "";
  // One entry of history stands for the store's own way back.
  if (screen.back && !history.state) history.pushState(true, "");
}

function controls() {
  return [...store.querySelectorAll("button, input")];
}

function back() {
  if (screen?.back) send(screen.back);
}

addEventListener("popstate", () => {
  if (location.hash.slice(1) !== credential) location.reload();
  else if (!history.state) back();
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.isComposing && !event.target.closest("#task")) back();
});
// The second click of a person's double click would land on the screen that the first has led
// to, where "Place order" lies under "Buy now". On /shop a driver makes the turns, and every tap counts.
addEventListener("click", (event) => {
  if (calls === "/play" && event.detail > 1 && !(event.target.closest(STEPPERS) && clickedStepper)) event.stopPropagation();
  else clickedStepper = Boolean(event.target.closest(STEPPERS));
}, { capture: true });
// As in the app, only a tap on another field takes the focus from one.
store.addEventListener("mousedown", (event) => {
  if (document.activeElement.matches(".field") && !event.target.matches(".field")) event.preventDefault();
});
// A rejected call would otherwise leave the page busy, and say nothing.
addEventListener("unhandledrejection", () => { problem.textContent = "The page has failed. Reload it."; });

store.classList.toggle("played", calls === "/play");
watchTask((turn) => call("/turns", turn));
call("/bootstrap");
