// Which page is shown. All of that is in the URL's fragment, so any view can be linked to.

/** What the server said of itself, once it has taken the key. */
let about = null;
/** The page in sight: its path, how to end it, and how to tell it of new parameters. */
let current = null;

/** Returns the link to a page. Empty parameters are left out. */
function link(parts, params = {}) {
  const query = new URLSearchParams(Object.entries(params).filter(([, value]) => value || value === 0)).toString();
  return `#/${parts.map(encodeURIComponent).join("/")}${query && "?"}${query}`;
}

/** Changes parameters without a new entry in the history. */
function amend(href) {
  history.replaceState(null, "", href);
  route();
}

function leave() {
  current?.ending.abort();
  current = null;
  complain(null);
}

function route() {
  if (!about) return;
  const [, path, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  const params = Object.fromEntries(new URLSearchParams(query));
  if (current?.path === path) return current.update?.(params);
  leave();
  // A parser of queries decodes whatever was typed without throwing.
  const [first, ...rest] = path.split("/").map((part) => new URLSearchParams(`p=${part}`).get("p"));
  const sections = about.live ? ["fleet", "episodes", "play"] : ["episodes"];
  const section = sections.includes(first) ? first : sections[0];
  show(byId("tabs"), sections.map((name) => h("a", { href: link([name]), "aria-current": name === section && "page" }, capital(name))));
  document.title = `${capital(section)} · cartproof`;
  const ending = new AbortController();
  const { node, update } = pageOf(section, rest)(ending.signal, rest.at(-1));
  current = { path, ending, update };
  show(byId("page"), node);
  scrollTo(0, 0);
  update?.(params);
}

function pageOf(section, [first, second]) {
  if (section === "fleet") return fleetPage;
  if (section === "episodes") return first ? rolloutPage : episodesPage;
  if (!second) return playPage;
  return first === "phone" ? playPhonePage : playWebPage;
}

async function enter() {
  if (!sessionStorage.getItem(KEY_ITEM)) return askForKey("");
  try {
    about = await call("dashboard/about");
  } catch (error) {
    return complain(error);
  }
  byId("lock").hidden = false;
  show(byId("folder"), about.folder);
  route();
}
