// Words, numbers and the small pieces that every page uses.

/** Each state of an episode, with its reward and what it means. */
const STATES = new Map([
  ["success", ["+1", "The goal was met, and the witnesses agree."]],
  ["truncated", ["0", "The turns ran out."]],
  ["undecided", ["0", "The agent finished without doing or seeing what decides the task."]],
  ["failure", ["−1", "The goal was missed."]],
  ["violation", ["−1", "A rule was broken."]],
  ["disagreement", ["−1", "The device's database and the backend's ledger differ."]],
  ["void", ["", "It was abandoned, or the infrastructure failed: there is no reward."]],
  ["running", ["", "The episode has not ended."]],
]);

const capital = (word) => word[0].toUpperCase() + word.slice(1);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const count = (n) => n.toLocaleString("en-US");
const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
const signed = (n, digits) => `${n > 0 ? "+" : n < 0 ? "−" : ""}${Math.abs(n).toFixed(digits)}`;

/** Not every step is a turn: typing may share a tap's, and one more call follows the last. */
const turnsUsed = (episode) => Math.min(episode.steps - (episode.refunded_turns ?? 0), episode.max_turns);
const turnsText = (episode) => `${turnsUsed(episode)} of ${episode.max_turns}`;

/** Never rounds a share to none or to all when it is neither. */
function percent(part, whole) {
  if (!whole) return "–";
  const share = (100 * part) / whole;
  return part === 0 || part === whole ? `${share}%` : `${Math.min(Math.max(share, 0.1), 99.9).toFixed(1)}%`;
}

function duration(seconds) {
  if (seconds < 1) return `${(seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0)} ms`;
  return seconds < 120 ? `${seconds.toFixed(1)} s` : `${Math.round(seconds / 60)} min`;
}

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const CALENDAR = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });

function moment(text) {
  const time = new Date(text);
  return h("time", { datetime: text, title: text }, (time.toDateString() === new Date().toDateString() ? CLOCK : CALENDAR).format(time));
}

function badge(state) {
  const [reward, meaning] = STATES.get(state) ?? [];
  return h("span.badge", { "data-tone": state, title: meaning }, reward && h("b", reward), state);
}

function statusMark(status, label = status) {
  const glyph = { PASS: "✓", FAIL: "✕" }[status] ?? "";
  return h("span.mark", { "data-tone": status, title: label, role: "img", "aria-label": label }, glyph);
}

/** One small light for each verifier's row. */
function lights(rows) {
  return h("span.lights", inOrder(rows).map((row) => h("i", { "data-tone": row.status, title: `${row.verifier_id} ${row.status}` })));
}

/** The task's row, then the database's, then those that are always on. */
function inOrder(rows) {
  const rank = (row) => ["ROOM_DEVICE_DB", "NO_CRASH", "VALID_UI"].indexOf(row.verifier_id);
  return (rows ?? []).toSorted((a, b) => rank(a) - rank(b));
}

const stat = (label, value, note, tone) => h("div.stat", { "data-tone": tone }, h("span.label", label), h("strong", value), h("span.muted.small", note));
const empty = (title, ...hint) => h("div.empty", h("strong", title), h("p.muted", hint));
const fact = (name, value) => (value || value === 0) && h("div", h("dt", name), h("dd", value));
const callout = (tone, title, ...body) => h("div.callout", { "data-tone": tone }, h("strong", title), body);

/** A bar that shows how episodes divide among the states. */
function stateBar(states) {
  return h("span.split", [...STATES.keys()].map((state) =>
    states[state] > 0 && h("i", { "data-tone": state, style: `flex-grow: ${states[state]}`, title: `${count(states[state])} ${state}` })));
}

/** Returns a search field, whose onChange is called once typing pauses. */
function searchField(signal, label, onChange) {
  let timer;
  signal.addEventListener("abort", () => clearTimeout(timer));
  const field = h("input.search", {
    type: "search", placeholder: label, "aria-label": label, maxlength: 2000,
    input() {
      clearTimeout(timer);
      timer = setTimeout(() => onChange(field.value), 150);
    },
  });
  return { field, set: (text = "") => field === document.activeElement || (field.value = text) };
}
