// The fleet's page: a tile for each device, and the episodes as they end.

/** Past so many devices, tiles are small. */
const ROOMY_FLEET = 32;
const DEVICE_STATES = ["leased", "idle", "quarantined"];

/** Kept between visits, so that trouble is still there after a look at an episode. */
let keptFleet = null;

function fleetPage(signal) {
  // Without an event there is nowhere to resume from, and nothing to keep.
  if (keptFleet?.seq == null) keptFleet = new FleetState();
  const fleet = keptFleet;
  let params = {}, missed = true, planned = false;
  const stats = h("section.card.stats"), chips = h("div.chips"), tiles = h("div.tiles"), ends = h("div.feed"), troubles = h("div.feed");
  const search = searchField(signal, "Filter by device, owner or kind of task", (q) => amend(link(["fleet"], { ...params, q })));

  function draw() {
    planned = false;
    const inState = (state) => fleet.devices.filter((device) => device.state === state).length;
    morph(stats,
      stat("Devices", count(fleet.devices.length), `${count(inState("leased"))} leased, ${count(inState("idle"))} idle`),
      stat("Quarantined", count(inState("quarantined")), "probed until they pass", inState("quarantined") > 0 && "failure"),
      stat("Waiting", count(fleet.waiting), "resets in the queue"),
      stat("Steps a second", fleet.stepsPerSecond().toFixed(1), `over the last ${RATE_SECONDS} s`),
      stat("Episodes ended", count(sum(fleet.devices.map((d) => d.episodes))), "since the server started"),
      stat("Device faults", count(sum(fleet.devices.map((d) => d.faults))), "since the server started"));
    morph(chips, ["", ...DEVICE_STATES].map((state) => h("a.chip",
      { href: link(["fleet"], { ...params, state }), "aria-current": state === (params.state ?? "") && "true" },
      state || "all", h("b", count(state ? inState(state) : fleet.devices.length)))));
    const chosen = fleet.devices.filter((device) => deviceMatches(device, fleet.activity.get(device.name), params));
    tiles.classList.toggle("dense", chosen.length > ROOMY_FLEET);
    morph(tiles, chosen.map((device) => deviceTile(device, fleet.activity.get(device.name))),
      !missed && !chosen.length && empty("No device matches"));
    if (!ends.matches(":hover")) morph(ends, feedRows(fleet.ends, "Episodes appear here as they end."));
    if (!troubles.matches(":hover")) morph(troubles, troubleRows(fleet));
  }
  // However fast events come, the page is drawn a few times a second.
  function drawSoon() {
    if (!planned) setTimeout(() => signal.aborted || draw(), 300);
    planned = true;
  }

  const refresh = repeat(signal, 2000, async () => {
    ({ devices: fleet.devices, waiting: fleet.waiting } = await call("v1/devices", { signal }));
    if (missed) {
      missed = false;
      const { episodes } = await call("v1/episodes", { signal }).catch((error) => {
        missed = true;
        throw error;
      });
      fleet.catchUp(episodes);
    }
    draw();
  });
  follow(signal, {}, (event) => {
    fleet.take(event);
    drawSoon();
    if (event.type !== "step") refresh();
  }, () => {
    missed = true;
    refresh();
  }, fleet);

  return {
    node: h("div.stack", stats, h("div.beside",
      h("section.stack", { "aria-label": "Devices" }, h("div.toolbar", search.field, chips), tiles),
      h("aside.stack", h("section.card", h("h2", "Trouble"), troubles), h("section.card", h("h2", "Just ended"), ends)))),
    update(next) {
      params = next;
      search.set(params.q);
      draw();
    },
  };
}

function deviceMatches(device, now, { q = "", state }) {
  const text = [device.name, device.owner, device.frontend, now?.kind].join("\n").toLowerCase();
  return (!state || device.state === state) && q.toLowerCase().split(/[\s"“”]+/).every((word) => text.includes(word));
}

function deviceTile(device, now = { recent: [] }) {
  const out = device.state === "quarantined";
  const running = device.state === "leased" && now.state === "running";
  const why = device.last_fault && `${device.last_fault.code}: ${device.last_fault.message}`;
  const doing = out ? why ?? "It must pass a probe." : running ? now.caption : `${plural(device.episodes, "episode")}, ${plural(device.faults, "fault")}`;
  return h("a.tile", {
    href: running ? link(["episodes", now.id]) : link(["episodes"], { device: device.name }),
    "data-tone": out ? "failure" : device.state === "leased" ? "running" : "idle", "data-state": device.state,
    title: [device.name, device.state, device.owner, running && `${now.kind} step ${now.step}`, doing].filter(Boolean).join("\n"),
  },
  h("span.head", h("b.clip", device.name), running ? lights(now.rows) : h("span.state", device.state)),
  h("span.what.clip", running ? [h("b", now.kind), ` step ${now.step}`, device.owner && ` · ${device.owner}`] : out ? device.last_fault?.code ?? "probing" : device.frontend),
  h("span.doing.clip", doing),
  h("span.recent", now.recent.map((state) => h("i", { "data-tone": state }))));
}

function troubleRows({ troubles, since, gap }) {
  return [
    gap && h("p.gap.small", "Some events before ", moment(gap.toISOString()), " were missed. The list of episodes has every ",
      h("a", { href: link(["episodes"], { state: "void" }) }, "fault"), " and ", h("a", { href: link(["episodes"], { state: "disagreement" }) }, "disagreement"), "."),
    (!gap || troubles.length > 0) && feedRows(troubles, ["No fault, disagreement or invalid screen since ", moment(since.toISOString()), "."]),
  ];
}

function feedRows(feed, hint) {
  if (!feed.length) return h("p.muted.small", hint);
  return feed.map((e) => h("a", { href: link(["episodes", e.id], { step: e.step }) },
    h("span.clip", h("b", e.kind), h("span.muted", ` on ${e.device}`)), badge(e.state),
    h("span.clip.muted", moment(e.time), e.code && [" · ", h("code", e.code)])));
}
