//go:build interop

package dashboard_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/device/browser/cdp"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

func playOnADevice(t *testing.T, chromium *cdp.Conn) {
	s := servertest.Start(t, server.Options{})
	p := openTab(t, chromium, s.URL()).unlock()
	p.click("#tabs a", "Play")
	p.click(".segments a", "classic")
	p.sees("[aria-current=true]", "classic")
	p.click("[data-play=phone]", "")
	p.counts(".surface img", 1)
	id := s.Fleet.Live(nil)[0].Metadata.EpisodeID
	seen := s.Status(id).Observation
	p.sees(".instruction", seen.Instruction)
	turnIs := func(n int) {
		p.counts("[aria-busy]", 0)
		p.sees(".facts", fmt.Sprintf("used%d of", n))
	}

	g := deviceGame{p, s, id}
	p.press(g.at("search_bar"), 1)
	turnIs(1)
	p.write("#typed", "kettle")
	p.press(g.at("search_field"), 1)
	turnIs(1)
	assert.Equal(t, "kettle", find(t, s.Status(id).Observation.Elements, "search_bar", "search_field").Text)
	p.click("button", "Ask for confirmation")
	turnIs(2)
	p.sees(".callout", s.Status(id).Observation.Message)
	p.counts(".checks", 0)

	p.write("#answer", "all done")
	p.click("#finish", "")
	p.sees(".verdict", "−1failure")
	p.click("a", "See the rollout")
	p.sees(".steps", `answer "all done"`)
}

func playInTheBrowser(t *testing.T, chromium *cdp.Conn) {
	s := servertest.Start(t, server.Options{})
	task := envtest.Tasks(t, s.Env, api.Selection{Tiers: []string{"t1"}, N: 1})[0]
	p := openTab(t, chromium, s.URL()).unlock()
	p.visit("#/play?kind=t1")
	p.sees(".task", task.ID)
	p.click("[data-play=web]", "")
	store := p.frame()
	store.sees("#instruction", task.Instruction)
	assert.Nil(t, store.eval("sessionStorage.getItem('cartproof.key')"))
	p.counts(".verdict, .checks", 0)
	store.eval("document.querySelector('#answer').value = '7'; document.querySelector('#choices [value=complete]').click()")
	p.sees(".verdict", "0undecided")
	p.click("button", "Play another")
	p.sees("h1", "Play a task by hand")

	// An empty answer is refused. Each uses a turn, and the one after the last turn truncates.
	p.visit("#/play?kind=t1")
	p.sees(".chip[aria-current]", "t1")
	p.click("[data-play=web]", "")
	store = p.frame()
	for turn := range task.MaxTurns + 1 {
		store.sees("#turns", fmt.Sprintf("%d of", turn))
		store.eval("document.querySelector('#choices [value=complete]').click()")
	}
	p.sees(".verdict", "0truncated")
}

func aGameAcrossARestart(t *testing.T, chromium *cdp.Conn) {
	first := servertest.Start(t, server.Options{})
	address := strings.TrimPrefix(first.URL(), "http://")
	p := openTab(t, chromium, first.URL()).unlock()
	p.visit("#/play?kind=t1")
	p.click("[data-play=phone]", "")
	p.counts(".surface img", 1)
	onDevice := p.eval("location.hash").(string)
	p.visit("#/play?kind=t1")
	p.sees(".games", "on sim-0")
	p.click("[data-play=web]", "")
	store := p.frame()
	store.sees("#turns", "0 of")
	store.eval("document.querySelector('[data-id=nav_cart]').click()")
	store.sees("#turns", "1 of")

	p.click("#tabs a", "Play")
	p.click(".games a[href*='/web/']", "Continue")
	store = p.frame()
	store.sees("#turns", "1 of")
	before := p.eval("document.querySelector('iframe').src")
	first.Stop()
	store.eval("document.querySelector('[data-id=nav_orders]').click()")
	store.sees("#problem", "Trying again")
	store.sees("#problem", "go back to where you opened this page")

	second := servertest.Start(t, server.Options{Listen: address, Env: env.Options{Out: first.Out}})
	p.await("document.querySelector('iframe').src !== %q", before)
	servertest.Eventually(t, "the game goes on where it was", func() bool {
		return p.frame().eval("document.title + document.querySelector('#turns').textContent.slice(0, 4)") == "Cartproof Store: cart1 of"
	})

	second.Stop()
	servertest.Start(t, server.Options{Listen: address})
	p.sees(".lost", "This game is over")
	p.click("#tabs a", "Play")
	p.sees(".task", "turns")
	p.counts(".games", 0)
	p.visit(onDevice)
	p.sees(".lost", "This game is over")
}

func doubleClicksInTheStore(t *testing.T, chromium *cdp.Conn) {
	s := servertest.Start(t, server.Options{})
	task := envtest.Tasks(t, s.Env, api.Selection{Families: []string{"VU-CHECKOUT"}, N: 1})[0]
	session := servertest.Decode[server.PlaySession](s.Call(http.MethodPost, "/v1/sessions", servertest.Object{"task_id": task.ID, "ui": api.Classic}))
	p := openTab(t, chromium, s.URL())
	p.call("Page.navigate", cdp.Params{"url": session.URL}, nil)
	turns := 0
	// The second click comes once the first has been answered, as a person's does.
	twice := func(selector string, uses int) {
		t.Helper()
		at := p.place(selector, "", 0.5, 0.5)
		for nth := 1; nth <= 2; nth++ {
			p.press(at, nth)
			p.counts("#store[aria-busy=false]", 1)
		}
		turns += uses
		require.Equal(t, fmt.Sprintf("%d of %d turns used", turns, task.MaxTurns), p.eval("document.querySelector('#turns').textContent"), selector)
	}
	p.click("[data-id=search_bar]", "")
	p.write("[data-id=search_field]", "kettle")
	p.call("Input.dispatchKeyEvent", cdp.Params{"type": "keyDown", "key": "Enter"}, nil)
	turns++
	twice("[data-id=quick_add]", 1)
	twice("[data-id=nav_cart]", 1)
	twice("[data-id=increase]", 2)
	twice("[data-id=title]", 1)
	twice("[data-id=buy_now]", 1)
	p.counts("[data-id=place_order]", 1)

	for turns < task.MaxTurns-1 {
		twice("#choices [value=needs_confirmation]", 1)
	}
	p.sees("#message", "This is your last turn")
}

// deviceGame is a game on a device, whose screen is clicked by resource ids.
type deviceGame struct {
	*tab
	server *servertest.Server
	id     string
}

func openDeviceGame(t *testing.T, chromium *cdp.Conn, maxTurns int) deviceGame {
	s := servertest.Start(t, server.Options{})
	id := s.Reset(servertest.Object{"tier": "t1", "seed": 0, "mode": "both", "owner": "dashboard", "max_turns": maxTurns}).EpisodeID
	g := deviceGame{openTab(t, chromium, s.URL()).unlock(), s, id}
	g.click("#tabs a", "Play")
	g.click(".games a", "Continue")
	g.usedTurns(0)
	return g
}

func (g deviceGame) at(id string) []any {
	seen := g.server.Status(g.id).Observation
	x, y := find(g.t, seen.Elements, id).Bounds.Center()
	return g.place(".surface", "", float64(x)/float64(seen.Screen.Width), float64(y)/float64(seen.Screen.Height))
}

func (g deviceGame) usedTurns(n int) {
	g.t.Helper()
	g.counts("[aria-busy]", 0)
	g.sees(".facts", fmt.Sprintf("used%d of", n))
}

func slipsOnADevice(t *testing.T, chromium *cdp.Conn) {
	g := openDeviceGame(t, chromium, 8)
	g.write("#typed", "kettle")
	cart := g.at("nav_cart")
	g.press(cart, 1)
	g.usedTurns(1)
	g.press(cart, 2)
	g.usedTurns(1)
	episode, err := trajectory.Read(filepath.Join(g.server.Out, g.id))
	require.NoError(t, err)
	require.Len(t, episode.Steps, 2)
	assert.Contains(t, string(episode.Steps[1].Action), `"click"`)
	assert.Equal(t, "kettle", g.eval("document.querySelector('#typed').value"))

	g.click("button", "Abandon")
	g.sees(".verdict", "You abandoned this game")
	assert.NotContains(t, g.eval("document.body.innerText"), "infrastructure")
}

func theLastTurnOnADevice(t *testing.T, chromium *cdp.Conn) {
	g := openDeviceGame(t, chromium, 2)
	g.counts(".callout", 0)
	g.press(g.at("search_bar"), 1)
	g.usedTurns(1)
	g.sees(".callout", "This is your last turn")
	g.write("#typed", "kettle")
	g.click("button", "Type in the focused field")
	g.counts("[aria-busy]", 0)
	g.sees(".facts", "used1 of 2")
	g.click("button", "Scroll down")
	g.sees(".callout", "No turns are left")
	g.click("button", "Scroll down")
	g.sees(".verdict", "truncated")
	g.sees(".facts", "used2 of 2")
	g.click("a", "See the rollout")
	g.sees(".summary .facts", "Turns used2 of 2")
	g.sees(".steps a:nth-child(3)", "shares the tap's turn")
	g.sees(".steps a:nth-child(5)", "not performed")
	g.click("#tabs a", "Episodes")
	g.sees("td.number", "2 of 2")
}
