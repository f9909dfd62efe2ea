// The list of episodes. The server filters, counts and pages, so the page holds one page's rows.

/** The filters that are set by clicking a value, and shown as chips. */
const EXACT_FILTERS = ["kind", "code", "task", "device", "agent", "owner", "group", "label"];

function episodesPage(signal) {
  let params = {}, drawn = null;
  const totals = h("div.stack"), states = h("div.chips"), filters = h("div.chips"), notes = h("div.stack");
  const rows = h("tbody"), foot = h("div.foot");
  /** Links to this list with some filters changed, from its first page. */
  const refined = (change) => link(["episodes"], { ...params, before: "", ...change });
  const search = searchField(signal, "Search instructions, ids, devices, agents and labels", (q) => amend(refined({ q })));

  async function load() {
    const asked = params;
    const page = await call(`dashboard/episodes?${new URLSearchParams(asked)}`, { signal });
    if (asked !== params) return;
    // Until the first folders are read, "no episodes" would be untrue.
    if (page.reading) refresh();
    morph(notes, listNotes(page));
    morph(totals, totalsView(page.totals, params, refined));
    morph(states, stateChips(page.totals.states, params.state, refined));
    // Rows must not move under a pointer that is about to click one.
    if (drawn === asked && rows.querySelector("tr[data-name]:hover")) return;
    drawn = asked;
    morph(rows, page.episodes.map((episode) => episodeRow(episode, refined)),
      !page.episodes.length && h("tr", h("td", { colspan: 6 }, noEpisodes(page, params))));
    morph(foot, h("span.muted", `${count(page.episodes.length)} of ${plural(page.matched, "episode")}, newest first`),
      params.before && h("a.button", { href: refined({}) }, "Newest"),
      page.more && h("a.button", { href: refined({ before: page.episodes.at(-1).name }) }, "Older"));
  }
  const refresh = repeat(signal, 3000, load);
  if (about.live) follow(signal, { type: "start,end,fault" }, refresh, refresh);

  const head = ["Outcome", "Task", "Turns", "Played by", "Device", "Started"].map((name) => h("th", { scope: "col" }, name));
  return {
    node: h("div.stack", notes, totals, h("div.toolbar", search.field, states), filters,
      h("section.card.list", h("table", h("thead", h("tr", head)), rows), foot)),
    update(next) {
      const turned = next.before !== params.before;
      params = next;
      search.set(params.q);
      show(filters, EXACT_FILTERS.map((name) => params[name] &&
        h("a.chip.set", { href: refined({ [name]: "" }), title: "Remove this filter" }, name, h("b.clip", params[name]), "✕")));
      if (turned) search.field.scrollIntoView({ block: "nearest" });
      if (drawn) load().then(() => complain(null), complain);
    },
  };
}

function listNotes(page) {
  return [
    page.reading && page.unread > 0 && callout("running", `Reading the folder, newest first: ${count(page.unread)} to go.`, "The figures cover what has been read."),
    page.unreadable > 0 && callout("truncated", `${plural(page.unreadable, "folder")} could not be read.`, page.problem),
    page.totals.fingerprints > 1 && callout("truncated", `These episodes come from ${page.totals.fingerprints} environments.`,
      "Their env_fingerprint differs, so the figures mix runs that may not be comparable."),
  ];
}

function stateChips(states, chosen = "", refined) {
  const chip = (state, n) => h("a.chip", { href: refined({ state }), "data-tone": state || null, "aria-current": state === chosen && "true" },
    state && h("i"), state || "all", h("b", count(n)));
  return [chip("", sum(Object.values(states))), [...STATES.keys()].map((state) => (states[state] > 0 || state === chosen) && chip(state, states[state] ?? 0))];
}

function episodeRow(e, refined) {
  const filter = (name, value) => value && h("a.filter.clip", { href: refined({ [name]: value }), title: `Only the ${name} ${value}` }, value);
  return h("tr", { "data-name": e.name },
    h("td", badge(e.state), h("div.mono", filter("code", e.code))),
    h("td", h("a.open.clip", { href: link(["episodes", e.name]), title: e.instruction }, e.instruction || e.name),
      h("div.tags", filter("kind", e.kind), filter("task", e.task_id), e.assistance && h("b", { title: "In no success rate" }, e.assistance), e.labels?.map((label) => filter("label", label)))),
    h("td.number", turnsText(e)),
    h("td", filter("agent", e.agent), filter("owner", e.owner)),
    h("td", filter("device", e.device)),
    h("td.muted", moment(e.started_at)));
}

function noEpisodes(page, params) {
  if (page.reading) return empty("Reading the folder");
  if (Object.keys(params).length) return empty("No episode matches", h("a", { href: link(["episodes"]) }, "Remove the filters"));
  return empty("No episodes yet", "They appear as soon as a trainer resets one.", about.live && [" Or ", h("a", { href: link(["play"]) }, "play one yourself"), "."]);
}
