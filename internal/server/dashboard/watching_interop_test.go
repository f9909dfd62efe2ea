//go:build interop

package dashboard_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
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
)

// link stands between a page and its server, and can hang or be cut.
type link struct {
	url string
	// hang holds every request back while it is locked, and leaves open sockets open.
	hang sync.RWMutex
	down atomic.Bool
	// cut ends the latest stream.
	cut atomic.Pointer[context.CancelFunc]
}

func startLink(t *testing.T, s *servertest.Server) *link {
	target, err := url.Parse(s.URL())
	require.NoError(t, err)
	l, proxy := &link{}, httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		l.hang.RLock()
		l.hang.RUnlock() //nolint:staticcheck // It only waits.
		if l.down.Load() {
			panic(http.ErrAbortHandler)
		}
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		if r.URL.Path == "/v1/stream" {
			l.cut.Store(&cancel)
		}
		proxy.ServeHTTP(w, r.WithContext(ctx))
	}))
	t.Cleanup(front.Close)
	l.url = front.URL
	return l
}

func aHungServer(t *testing.T, chromium *cdp.Conn) {
	l := startLink(t, servertest.Start(t, server.Options{}))
	p := openTab(t, chromium, l.url).unlock()
	p.sees("#link", "Live")
	l.hang.Lock()
	resume := sync.OnceFunc(l.hang.Unlock)
	defer resume()
	p.sees("#link", "Not answering")
	p.counts("[data-link=live]", 0)
	p.sees("#trouble", "does not answer")
	resume()
	p.sees("#link", "Live")
	p.counts("#trouble[hidden]", 1)
}

func unseenTrouble(t *testing.T, chromium *cdp.Conn) {
	s := servertest.Start(t, server.Options{})
	l := startLink(t, s)
	p := openTab(t, chromium, l.url).unlock()
	crash := func() {
		id := s.Reset(servertest.Object{}).EpisodeID
		require.NoError(t, s.Env.Phones()[0].Sim.CrashApp(profile.Default().App.Package))
		s.TryStep(id, scroll).Refused(http.StatusBadGateway, "APP_CRASHED")
	}
	offline := func(meanwhile func()) {
		l.down.Store(true)
		(*l.cut.Load())()
		p.sees("#link", "Reconnecting")
		meanwhile()
		l.down.Store(false)
		p.sees("#link", "Live")
	}
	const troubles = "aside section:first-child .feed > a"
	p.sees("#link", "Live")
	p.setHidden(true)
	crash()
	p.setHidden(false)
	p.counts(troubles, 1)

	p.click("#tabs a", "Play")
	p.sees("h1", "Play a task")
	crash()
	p.click("#tabs a", "Fleet")
	p.counts(troubles, 2)
	offline(func() {
		s.Step(s.Reset(servertest.Object{"tier": "t4"}).EpisodeID, finish)
	})
	p.counts("aside section:last-child .feed > a", 3)
	p.counts(".gap", 0)

	// A page that has had no event cannot resume, and must not say that all was well.
	p.eval("window.stale = true; location.reload()")
	p.await("!window.stale")
	p.sees("#link", "Live")
	offline(func() {})
	p.sees(".gap", "were missed")
	assert.NotContains(t, p.eval("document.body.innerText"), "No fault")
}

func turnCounts(t *testing.T, chromium *cdp.Conn) {
	s := servertest.Start(t, server.Options{})
	id := s.Reset(servertest.Object{"tier": "t1", "max_turns": 3}).EpisodeID
	bar := find(t, s.Status(id).Observation.Elements, "search_bar")
	s.Step(id, fmt.Sprintf(`{"action_type":"click","index":%d}`, bar.Index))
	s.Step(id, `{"action_type":"input_text","text":"kettle"}`)
	s.Step(id, scroll)
	// A copy has no writer, and so is what a kill leaves.
	killed := t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(killed, id), os.DirFS(filepath.Join(s.Out, id))))
	shows := func(base, state, turns string) {
		p := openTab(t, chromium, base).unlock()
		p.visit("#/episodes")
		p.sees("tr", state)
		p.sees("td.number", turns)
		p.click(".open", "")
		p.sees(".summary .facts", "Turns used"+turns)
	}
	shows(view(t, killed).Base, "INTERRUPTED", "2 of 3")
	shows(s.URL(), "running", "2 of 3")
	s.Step(id, scroll)
	require.True(t, s.Step(id, `{"action_type":"status","goal_status":"complete"}`).Truncated, "the last answer is empty, and so refused")
	shows(s.URL(), "truncated", "3 of 3")
}

func searching(t *testing.T, chromium *cdp.Conn) {
	s := servertest.Start(t, server.Options{Env: env.Options{Sim: 2}})
	s.Reset(servertest.Object{"tier": "t1", "seed": 0})
	instruction := s.Reset(servertest.Object{"family": "VU-CHECKOUT", "seed": 0}).Observation.Instruction
	words := strings.Fields(strings.ReplaceAll(instruction, `"`, " "))
	require.Greater(t, len(words), 16)
	p := openTab(t, chromium, s.URL()).unlock()
	phrase := strings.Join(strings.Fields(instruction)[:2], " ")
	for text, rows := range map[string]int{instruction: 1, "“" + phrase + "” checkout": 1, `"` + words[2] + " " + words[0] + `"`: 0} {
		p.visit("#/episodes")
		p.eval("document.activeElement.blur(); document.querySelector('.search').value = ''")
		p.counts("tr[data-name]", 2)
		p.write(".search", text)
		p.counts("tr[data-name]", rows)
		p.counts("#trouble[hidden]", 1)
	}
}

// spoiledLabels lists the drawn labels that are cut off, or have a word on two lines.
const spoiledLabels = `[...document.querySelectorAll(".element")].filter((element) => {
	const box = element.getBoundingClientRect(), texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
	while (texts.nextNode()) {
		for (const word of texts.currentNode.data.matchAll(/\S+/g)) {
			const range = new Range();
			range.setStart(texts.currentNode, word.index);
			range.setEnd(texts.currentNode, word.index + word[0].length);
			const [first, ...more] = range.getClientRects();
			if (more.length || first.left < box.left - 1 || first.right > box.right + 1 || first.top < box.top - 2 || first.bottom > box.bottom + 2) return true;
		}
	}
}).map((element) => element.textContent)`

func smallWindows(t *testing.T, chromium *cdp.Conn) {
	out := t.TempDir()
	r := envtest.Start(t, env.Options{Out: out})
	oracle, err := agents.Named("oracle")
	require.NoError(t, err)
	envtest.Play(t, r, envtest.Tasks(t, r, api.Selection{Families: []string{"VU-CHECKOUT"}, N: 1})[0].ID, oracle.New(r))
	p := openTab(t, chromium, view(t, out).Base).unlock()
	for _, size := range [][2]int{{900, 700}, {1366, 650}} {
		p.resize(size[0], size[1])
		p.visit("#/episodes")
		p.counts(".open", 1)
		assert.Greater(t, p.eval("document.querySelector('.open').clientWidth"), 300.0, size)
		p.click(".open", "")
		p.counts(".screen", 1)
		for step := int(p.eval("document.querySelectorAll('.steps a').length").(float64)) - 1; step > 0; step-- {
			p.sees(".action h2", fmt.Sprint("Step ", step))
			assert.Equal(t, true, p.eval("document.querySelector('.screen').getBoundingClientRect().bottom <= innerHeight && !scrollY"), size)
			assert.Equal(t, []any{}, p.eval("%s", spoiledLabels), "step %d at %v", step, size)
			p.call("Input.dispatchKeyEvent", cdp.Params{"type": "keyDown", "key": "ArrowLeft"}, nil)
		}
	}
}
