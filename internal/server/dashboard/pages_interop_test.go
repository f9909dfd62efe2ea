//go:build interop

package dashboard_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/device/browser/cdp"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
	"github.com/cartproof/cartproof/uitree"
)

func TestInteropPages(t *testing.T) {
	chromium := startChromium(t)
	for name, test := range map[string]func(*testing.T, *cdp.Conn){
		"the key": theKey, "a live fleet": aLiveFleet, "a restart": aRestart, "stored episodes": storedEpisodes, "marks": marks,
		"hostile text": hostileText, "play on a device": playOnADevice, "play in the browser": playInTheBrowser,
		"a hung server": aHungServer, "unseen trouble": unseenTrouble, "turn counts": turnCounts, "search": searching, "small windows": smallWindows,
		"a game across a restart": aGameAcrossARestart, "double clicks in the store": doubleClicksInTheStore,
		"slips on a device": slipsOnADevice, "the last turn on a device": theLastTurnOnADevice,
	} {
		t.Run(name, func(t *testing.T) { test(t, chromium) })
	}
}

func theKey(t *testing.T, chromium *cdp.Conn) {
	s := servertest.Start(t, server.Options{})
	p := openTab(t, chromium, s.URL())
	p.write("#key", "guess")
	p.click("button", "Open")
	p.sees(".wrong", "not this server's key")
	p.unlock().sees("#link", "Live")
	assert.Equal(t, []any{"", 0.0}, p.eval("[document.cookie, localStorage.length]"))

	p.eval("window.stale = true; location.reload()")
	p.await("!window.stale")
	p.sees(".tile", "sim-0")
	p.click("#lock", "")
	p.sees("h1", "Enter the key")
	assert.Equal(t, []any{0.0, false}, p.eval("[sessionStorage.length, document.body.innerText.includes('sim-0')]"))
}

func aLiveFleet(t *testing.T, chromium *cdp.Conn) {
	s := servertest.Start(t, server.Options{Env: env.Options{Sim: 3}})
	early := s.Reset(servertest.Object{"tier": "t4", "owner": "early"}).EpisodeID
	p := openTab(t, chromium, s.URL()).unlock()
	p.sees(".tile", "t4 step 0")
	p.sees("#link", "Live")
	late := s.Reset(servertest.Object{"family": "VU-CHECKOUT", "seed": 0, "owner": "late"}).EpisodeID
	s.Step(late, scroll)
	p.sees(".tile", "scroll down")
	p.write(".search", "LATE")
	p.counts(".tile", 1)

	p.click(".tile", "")
	p.sees(".reward", "running")
	s.Step(late, finish)
	p.sees(".reward", "−1failure")
	p.counts(".steps a", 3)

	p.click("#tabs a", "Fleet")
	p.sees("#link", "Live")
	for _, phone := range s.Env.Phones() {
		if phone.Worker.Frontend.Name() == s.Status(early).Device {
			require.NoError(t, phone.Sim.CrashApp(profile.Default().App.Package))
		}
	}
	s.TryStep(early, scroll).Refused(http.StatusBadGateway, "APP_CRASHED")
	p.click(".feed a", "APP_CRASHED")
	p.sees(".reward", "void")
	p.sees(".callout", "Fault: APP_CRASHED")

	p.click("#tabs a", "Episodes")
	p.sees(".stat", "Void rate50.0%")
	p.sees(".stat", "of 1 rewarded")
	s.Reset(servertest.Object{})
	p.sees("tr", "running")
}

func aRestart(t *testing.T, chromium *cdp.Conn) {
	first := servertest.Start(t, server.Options{})
	p := openTab(t, chromium, first.URL()).unlock()
	p.sees("#link", "Live")
	first.Stop()
	p.sees("#link", "Reconnecting")
	p.sees("#trouble", "does not answer")
	second := servertest.Start(t, server.Options{Listen: strings.TrimPrefix(first.URL(), "http://")})
	second.Reset(servertest.Object{"tier": "t2"})
	p.sees(".tile", "t2 step 0")
	p.sees("#link", "Live")
	p.counts("#trouble[hidden]", 1)
}

func storedEpisodes(t *testing.T, chromium *cdp.Conn) {
	out := t.TempDir()
	r := envtest.Start(t, env.Options{Out: out})
	task := envtest.Tasks(t, r, api.Selection{Families: []string{"VU-CHECKOUT"}, N: 1})[0].ID
	for _, name := range []string{"oracle", "wrong-variant", "edit-database"} {
		agent, err := agents.Named(name)
		require.NoError(t, err)
		envtest.Play(t, r, task, agent.New(r))
	}
	p := openTab(t, chromium, view(t, out).Base).unlock()
	p.counts("#tabs a", 1)
	p.counts("tr[data-name]", 3)
	p.sees(".stat", "Success rate33.3%")

	p.click(".chip", "failure")
	p.counts("tr[data-name]", 1)
	p.click(".open", "")
	p.sees(".checks [data-first]", "variant")
	p.counts("[data-first]", 1)
	p.sees(".element", "Place order")
	p.call("Input.dispatchKeyEvent", cdp.Params{"type": "keyDown", "key": "ArrowLeft"}, nil)
	p.counts("[data-first]", 0)
	p.click(".steps a", "reset")
	p.sees(".segments", "After the reset")

	p.eval("history.back()")
	p.sees(".chip[aria-current]", "failure")
	p.click(".chip", "disagreement")
	p.counts("tr [data-tone=disagreement]", 1)
	p.click(".open", "")
	p.sees(".mirror[data-name='table cart_items'] .pair[data-first] .absent", "no such row")
	p.counts(".pair[data-differs]", 1)

	p.visit("#/episodes/%zz")
	p.sees(".empty", "there is no whole episode")
}

// marks checks where the tap is drawn, as a share of the screen, in each mode and space.
func marks(t *testing.T, chromium *cdp.Conn) {
	s := servertest.Start(t, server.Options{})
	p := openTab(t, chromium, s.URL()).unlock()
	for _, request := range []servertest.Object{{}, {"coord_space": "norm1000"}, {"mode": "cua", "screenshot_max_side": 400}} {
		request["tier"] = "t4" // It asks for no answer, so the finish frees the phone.
		started := s.Reset(request)
		size := started.Observation.Screen
		s.Step(started.EpisodeID, fmt.Sprintf(`{"action_type":"click","x":%d,"y":%d}`, size.Width/4, size.Height*3/4))
		s.Step(started.EpisodeID, scroll)
		s.Step(started.EpisodeID, finish)
		p.visit("#/episodes/" + started.EpisodeID + "?step=1")
		p.counts(".ink .swipe", 0)
		p.await("document.querySelector('.surface .element') || document.querySelector('.surface img').naturalHeight === 400")
		assert.InDeltaSlice(t, []any{0.25, 0.75, 0.45}, p.eval(`{
			const [all, dot] = [".surface", ".ink .touch"].map((name) => document.querySelector(name).getBoundingClientRect());
			[(dot.x + dot.width / 2 - all.x) / all.width, (dot.y + dot.height / 2 - all.y) / all.height, all.width / all.height];
		}`), 0.01, request)
		p.click(".steps a", "scroll")
		p.counts(".ink .swipe", 1)
	}
}

func hostileText(t *testing.T, chromium *cdp.Conn) {
	const hostile = `</script><img src=x onerror=alert(1)>"'&amp;`
	s := servertest.Start(t, server.Options{})
	p := openTab(t, chromium, s.URL()).unlock()
	staysText := func(selector, text string) {
		p.sees(selector, text)
		p.counts("main img, main script", 0)
		assert.Equal(t, true, p.eval("document.documentElement.scrollWidth <= innerWidth"), "long text widens the page")
	}
	p.sees("#link", "Live")
	started := s.Reset(servertest.Object{"tier": "t2", "seed": 0, "owner": hostile, "labels": servertest.Object{"__proto__": hostile, hostile: strings.Repeat("W", 256)}})
	step := func(action any) {
		text, err := json.Marshal(action)
		require.NoError(t, err)
		s.Step(started.EpisodeID, string(text))
	}
	step(servertest.Object{"action_type": "click", "index": find(t, started.Observation.Elements, "search_bar").Index})
	step(hostile + strings.Repeat("W", 5000))
	bar := find(t, s.Status(started.EpisodeID).Observation.Elements, "search_bar", "search_field")
	step(servertest.Object{"action_type": "input_text", "index": bar.Index, "text": hostile})
	staysText(".tile", hostile)
	step(servertest.Object{"action_type": "answer", "text": hostile})

	p.visit("#/episodes")
	staysText(".filter", hostile)
	p.click(".filter", "__proto__")
	staysText(".chip.set", "__proto__="+hostile)
	p.counts("tr[data-name]", 1)
	p.visit("#/episodes/" + started.EpisodeID + "?step=2")
	staysText(".sent", "onerror=alert(1)")
	p.click(".steps a", "type")
	staysText(".cells", "</script><img src=x onerror=alert(1)>")
	p.click(".steps a", "answer")
	staysText(".element", hostile)
}

func find(t *testing.T, elements []uitree.Element, ids ...string) uitree.Element {
	for _, element := range elements {
		for _, id := range ids {
			if element.ID() == id {
				return element
			}
		}
	}
	t.Fatalf("the screen has none of %q, but %+v", ids, elements)
	return uitree.Element{}
}
