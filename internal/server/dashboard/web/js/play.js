// Choosing a task to play by hand.

const TASKS_SHOWN = 19;
const PLAY_OWNER = "dashboard";
const PLAY_OPTIONS = { ui: ["classic", "varied", "unseen"], level: ["1", "2", "3", "4", "5"], hazards: ["none", "all"] };

function playPage(signal) {
  let params = {};
  const tasks = h("section.card.flush.tasks"), kinds = h("div.chips"), splits = h("div.segments"), foot = h("div.foot");
  const options = h("div.toolbar");
  const chosen = (change) => link(["play"], { ...params, offset: "", ...change });
  /** The kinds that the server has, each with whether it is a family or a tier. */
  const known = new Map();

  async function start(button, task, where) {
    button.disabled = true;
    const game = { task_id: task.task_id, ui: params.ui || undefined, hazards: params.hazards || undefined };
    try {
      if (where === "phone") {
        const body = { ...game, mode: "both", owner: PLAY_OWNER, labels: { played: "by-hand" }, wait_s: 5, lease_ttl_s: PLAY_LEASE_SECONDS };
        location.hash = link(["play", where, (await call("v1/episodes?omit_screenshot=true", { method: "POST", body })).episode_id]);
      } else {
        const session = await call("v1/sessions", { method: "POST", body: game });
        keepSession(session);
        location.hash = link(["play", where, session.sid]);
      }
    } catch (error) {
      complain(error);
    }
    button.disabled = false;
  }

  async function load() {
    const asked = params, offset = Number(asked.offset) || 0;
    if (!known.size) {
      for (const task of (await call("v1/tasks?n=100", { signal })).tasks) known.set(task.family ?? task.tier, task.family ? "family" : "tier");
    }
    show(options, Object.entries(PLAY_OPTIONS).map(([name, values]) => h("div.segments", ["", ...values].map((value) =>
      h("a", { href: chosen({ [name]: value }), "aria-current": value === (asked[name] ?? "") && "true" }, value || `default ${name}`)))));
    const query = new URLSearchParams({ n: TASKS_SHOWN, offset, split: asked.split ?? "eval" });
    if (known.has(asked.kind)) query.set(known.get(asked.kind), asked.kind);
    if (asked.level) query.set("level", asked.level);
    const list = await call(`v1/tasks?${query}`, { signal });
    if (asked !== params) return;
    show(kinds, ["", ...known.keys()].map((kind) => h("a.chip", { href: chosen({ kind }), "aria-current": kind === (asked.kind ?? "") && "true" }, kind || "all")));
    show(splits, ["eval", "train-pool"].map((split) => h("a", { href: chosen({ split }), "aria-current": split === (asked.split ?? "eval") && "true" }, split)));
    show(tasks, list.tasks.slice(0, list.total).map((task) => h("div.task",
      h("div", h("p", task.instruction), h("div.tags", h("span", task.family ?? task.tier), h("span", task.task_id), h("span", plural(task.max_turns, "turn")))),
      h("button", { "data-play": "web", click: ({ target }) => start(target, task, "web") }, "In the browser"),
      h("button", { "data-play": "phone", click: ({ target }) => start(target, task, "phone") }, "On a device"))), foot);
    show(foot, h("span.muted", plural(list.total, "task")),
      offset > 0 && h("a.button", { href: chosen({ offset: Math.max(offset - TASKS_SHOWN, 0) }) }, "Previous"),
      offset + TASKS_SHOWN < list.total && h("a.button", { href: chosen({ offset: offset + TASKS_SHOWN }) }, "Next"));
  }

  const games = h("div.stack");
  repeat(signal, 3000, async () => morph(games, gamesInProgress((await call(`v1/episodes?owner=${PLAY_OWNER}`, { signal })).episodes)));

  return {
    node: h("div.stack.narrow",
      h("div", h("h1", "Play a task by hand"), h("p.muted", "In the browser, you shop in the web storefront and the ledger alone judges. ",
        "On a device, you borrow one from the fleet and play a real episode, which is recorded.")),
      games, h("div.toolbar", splits, kinds), options, tasks),
    update(next) {
      params = next;
      load().then(() => complain(null), complain);
    },
  };
}

function gamesInProgress(episodes) {
  const row = (game, where, ...path) => h("div.task",
    h("div", h("p", game.instruction), h("div.tags", h("span", game.task_id), h("span", where))),
    h("a.button.primary", { href: link(["play", ...path]) }, "Continue"));
  const rows = [
    ...episodes.map((e) => row(e, ["on ", e.device, `, ${turnsText(e)} turns used, kept until `, moment(e.lease_expires_at)], "phone", e.episode_id)),
    ...keptSessions().filter((session) => !session.over).map((session) => row(session, "in the browser", "web", session.sid)),
  ];
  return rows.length > 0 && h("section.card.flush.games", h("h2", "In progress"), rows);
}

const playAgain = () => h("a.button", { href: link(["play"]) }, "Play another");
