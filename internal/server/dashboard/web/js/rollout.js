// One episode's page. While the episode runs, it fetches only the steps that are new.

function rolloutPage(signal, name) {
  let rollout = null, params = {}, drawn = "";
  const opened = new Map(), pictureOf = screenshots(signal, name);
  const head = h("section.card.summary"), steps = h("nav.steps", { "aria-label": "Steps" }), screen = h("div.viewer"), detail = h("div.stack.detail");
  const node = h("div.stack");
  const linkTo = (step, change) => link(["episodes", name], { ...params, step, ...change });
  // With no step named, the last: it decided the episode, or is the latest of a live one.
  const chosen = () => (/^\d+$/.test(params.step) ? Math.min(Number(params.step), lastStep(rollout)) : lastStep(rollout));

  function draw() {
    if (!rollout) return;
    const number = chosen();
    morph(head, rolloutSummary(rollout, linkTo));
    morph(steps, stepList(rollout, number, linkTo));
    const view = JSON.stringify([number, params, number === lastStep(rollout) && rollout.state]);
    if (view === drawn) return;
    drawn = view;
    show(screen, screenPanel(rollout, number, params, pictureOf, linkTo));
    show(detail, stepDetail(rollout, number, opened));
    const { offsetTop, offsetHeight } = steps.children[number];
    steps.scrollTop = Math.min(offsetTop, Math.max(steps.scrollTop, offsetTop + offsetHeight - steps.clientHeight));
  }

  const watching = new AbortController(), whileLive = AbortSignal.any([signal, watching.signal]);
  const refresh = repeat(whileLive, 3000, async () => {
    // The last step is read again, as its rows may have been caught half written.
    const kept = rollout?.steps.slice(0, -1) ?? [];
    const news = await call(`dashboard/episodes/${encodeURIComponent(name)}?from=${kept.length}`, { signal }).catch((error) => {
      if (rollout || !(error instanceof Refusal)) throw error;
      watching.abort();
      show(node, h("div.card", empty("This episode cannot be shown", error.message)));
    });
    if (!news) return;
    if (!rollout) {
      show(node, h("div.rollout", head, screen, h("div.stack.rail", h("div.card.flush", steps), labelsView(news.metadata.labels)), detail));
      if (about.live && news.state === "running") follow(whileLive, { episode: name }, refresh, refresh);
    }
    rollout = { ...news, steps: [...kept, ...news.steps] };
    if (news.metadata.ended_at) watching.abort();
    draw();
  });

  // Moving among the steps leaves no history, so Back returns to the list.
  for (const part of [steps, screen]) {
    part.addEventListener("click", (event) => {
      const href = event.target.closest("a")?.getAttribute("href");
      if (!href || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      amend(href);
    });
  }
  addEventListener("keydown", (event) => {
    const move = { ArrowLeft: -1, k: -1, ArrowRight: 1, j: 1 }[event.key];
    if (move && rollout && !event.altKey && !event.ctrlKey && !event.metaKey) amend(linkTo(Math.min(Math.max(chosen() + move, 0), lastStep(rollout))));
  }, { signal });

  return {
    node,
    update(next) {
      params = next;
      draw();
    },
  };
}

function labelsView(labels = {}) {
  return h("div.labels", Object.entries(labels).map(([key, value]) =>
    h("a.clip", { href: link(["episodes"], { label: `${key}=${value}` }), title: `All episodes with the label ${key}=${value}` }, `${key}=`, h("b", value))));
}

function rolloutSummary({ metadata: meta, state, expert }, linkTo) {
  const others = (name, value, label = value) => value && h("a", { href: link(["episodes"], { [name]: value }), title: `All episodes with this ${name}` }, label);
  const shaping = Object.entries(meta.shaping).filter(([, value]) => value).map(([name, value]) => `${name} ${signed(value, 2)}`);
  const rewarded = meta.terminal_reward != null;
  return [
    h("div.reward", { "data-tone": state }, h("strong", rewarded ? signed(meta.terminal_reward, 0) : state === "void" ? "∅" : "…"), h("span", state)),
    h("div.stack", h("h1.instruction", meta.instruction), h("dl.facts",
      fact("Task", others("task", meta.task_id)),
      fact("Level", meta.level),
      fact("Interface", meta.shop?.name ?? meta.shop?.ui),
      fact("Hazards", meta.shop?.hazards?.join(", ") ?? (meta.hazards && "none")),
      fact("Code", others("code", meta.fault?.code ?? meta.failure_code)),
      fact("Turns used", turnsText(meta)),
      fact("Fork of", meta.from && h("a", { href: link(["episodes", meta.from.episode_id], { step: meta.from.step, after: 1 }), title: meta.from.episode_id }, `its parent, after step ${meta.from.step}`)),
      fact("Prefix", meta.steps_left && `${plural(meta.prefix_steps ?? 0, "step")} by the expert`),
      fact("Hints", meta.hinted && "taken"),
      fact("The expert's way", expert && (expert.left_at ? h("a", { href: linkTo(expert.left_at) }, `left at step ${expert.left_at}`) : "never left")),
      fact("Score", meta.score?.toFixed(2)),
      fact("Progress", meta.progress?.toFixed(2)),
      fact("Shaping", shaping.join(", ")),
      fact("Agent", others("agent", meta.agent)),
      fact("Owner", others("owner", meta.owner)),
      fact("Group", others("group", meta.group_id, "its episodes")),
      fact("Device", others("device", meta.device)),
      fact("Started", moment(meta.started_at))),
    meta.shop?.choices && h("details.choices", h("summary", "The interface's choices"),
      h("dl.facts", Object.entries(meta.shop.choices).map(([axis, choice]) => fact(axis, choice))))),
  ];
}
