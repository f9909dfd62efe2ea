// What the fleet is doing: the server's lists, brought up to date by the stream.

const RECENT_OUTCOMES = 12;
const FEED_LENGTH = 40;
const RATE_SECONDS = 10;

class FleetState {
  devices = [];
  waiting = 0;
  /** By device: its latest episode, and the states in which the last few ended. */
  activity = new Map();
  /** The latest ends and faults, and apart from them the latest problems, which must not be crowded out. */
  ends = [];
  troubles = [];
  /** When the feeds begin, the stream's latest event, and when events were last found to be lost. */
  since = new Date();
  seq = null;
  gap = null;
  /** By the server's clock, so that steps which are told late are not taken for a burst. */
  #stepsBySecond = new Map();
  /** How far this clock is ahead of the server's. */
  #skew = Infinity;

  noteGap() {
    this.gap = new Date();
  }

  #of(device) {
    if (!this.activity.has(device)) this.activity.set(device, { recent: [] });
    return this.activity.get(device);
  }

  /** Takes the live episodes, unless the stream has already told of something later. */
  catchUp(episodes) {
    for (const e of episodes) {
      const now = this.#of(e.device);
      if (now.id > e.episode_id || (now.id === e.episode_id && now.step >= e.steps)) continue;
      Object.assign(now, { id: e.episode_id, kind: e.family ?? e.tier, step: e.steps, caption: e.instruction, rows: e.verifiers, state: "running" });
    }
  }

  take(event) {
    const now = Object.assign(this.#of(event.device), { id: event.episode_id, kind: event.kind, step: event.step });
    if (event.type === "start" || event.type === "step") {
      Object.assign(now, { state: "running", caption: event.caption ?? event.instruction, rows: event.verifiers });
      // An advisory failure ends no episode, so only its step can tell of it.
      const advisory = event.verifiers?.find((row) => row.verifier_id === "VALID_UI" && row.status === "FAIL");
      if (advisory && !event.fault) this.#note(this.troubles, event, "running", "VALID_UI failed");
      if (event.type === "step") this.#countStep(Date.parse(event.time));
      return;
    }
    now.state = event.outcome ?? "void";
    now.recent = [...now.recent, now.state].slice(-RECENT_OUTCOMES);
    const code = event.fault?.code ?? event.failure_code;
    this.#note(this.ends, event, now.state, code);
    // A release is the trainer's own doing.
    if ((now.state === "void" && code !== "RELEASED") || now.state === "disagreement") this.#note(this.troubles, event, now.state, code);
  }

  #note(feed, { episode_id: id, device, kind, time, step }, state, code) {
    feed.unshift({ id, device, kind, time, step, state, code });
    feed.splice(FEED_LENGTH);
  }

  #countStep(time) {
    this.#skew = Math.min(this.#skew, Date.now() - time);
    const second = Math.floor(time / 1000);
    this.#stepsBySecond.set(second, (this.#stepsBySecond.get(second) ?? 0) + 1);
  }

  stepsPerSecond() {
    const from = Math.floor((Date.now() - this.#skew) / 1000) - RATE_SECONDS;
    for (const second of this.#stepsBySecond.keys()) if (second < from) this.#stepsBySecond.delete(second);
    const seconds = Math.min((Date.now() - this.#skew) / 1000 - from, (Date.now() - this.since) / 1000);
    return this.#stepsBySecond.size && sum([...this.#stepsBySecond.values()]) / Math.max(seconds, 1);
  }
}
