//go:build interop

package browser_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/expert"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/device/browser"
	"github.com/cartproof/cartproof/internal/device/browser/cdp"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
	servertest "github.com/cartproof/cartproof/internal/testkit/servertest"
)

// hosted starts a whole Chromium that listens for CDP and can reach loopback, and returns its websocket.
func hosted(t *testing.T) *url.URL {
	dir, err := os.MkdirTemp("", "hosted-")
	require.NoError(t, err)
	args := slices.DeleteFunc(browser.Arguments(dir), func(arg string) bool { return arg == "--remote-debugging-pipe" })
	cmd := exec.Command("chromium", append(args, "--remote-debugging-port=0", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")...)
	cmd.SysProcAttr, cmd.Env = &syscall.SysProcAttr{Setpgid: true}, append(os.Environ(), "TMPDIR="+dir, "XDG_CONFIG_HOME="+dir)
	stderr, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		_, _, _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL), cmd.Wait(), os.RemoveAll(dir)
	})
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if endpoint, found := strings.CutPrefix(lines.Text(), "DevTools listening on "); found {
			go func() { _, _ = io.Copy(io.Discard, stderr) }()
			address, err := url.Parse(endpoint)
			require.NoError(t, err)
			return address
		}
	}
	t.Fatal("Chromium named no endpoint")
	return nil
}

func TestInteropARemoteBrowser(t *testing.T) {
	endpoint := hosted(t)
	conn, err := cdp.Dial(t.Context(), endpoint.String())
	require.NoError(t, err)
	defer conn.Close()
	contexts := func() int {
		var open struct{ BrowserContextIDs []string }
		assert.NoError(t, conn.Call(t.Context(), "", "Target.getBrowserContexts", nil, &open))
		return len(open.BrowserContextIDs)
	}

	t.Run("is dialled again when the connection breaks", func(t *testing.T) {
		r := envtest.Start(t, env.Options{Browsers: 1, Chromium: "http://" + endpoint.Host})
		begin(t, r.Workers()[0], rollout.Request{TaskID: someTask}).browser.Conn().Close()
		assert.Equal(t, new(1.0), envtest.Play(t, r, "t1-eval-0000", agents.Oracle).TerminalReward)
	})
	servertest.Eventually(t, "our contexts are gone", func() bool { return contexts() == 0 })

	t.Run("has a clean context that reaches only the storefront", func(t *testing.T) {
		var visits atomic.Int64
		elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { visits.Add(1) }))
		defer elsewhere.Close()
		server := servertest.Start(t, server.Options{Env: env.Options{Browsers: 1, Chromium: endpoint.String()}})
		started := server.Reset(servertest.Object{"task_id": someTask})
		assert.EqualValues(t, "not_evaluated", started.DeviceDB)
		server.Call("DELETE", "/v1/episodes/"+started.EpisodeID, nil)
		worker := server.Env.Workers()[0]
		require.NoError(t, worker.Frontend.(*browser.Browser).Evaluate(t.Context(), `localStorage.left = document.cookie = "left=1"`, nil))

		s := begin(t, worker, rollout.Request{TaskID: someTask})
		assert.Equal(t, 1, contexts())
		assert.Equal(t, []any{0.0, ""}, s.evaluate(`[localStorage.length, document.cookie]`))
		all := s.evaluate(`location.href + document.documentElement.outerHTML`)
		for _, private := range []string{s.Session().Token, s.Session().SID, someTask, s.Session().Task.Instruction} {
			assert.NotContains(t, all, private)
		}
		assert.Equal(t, "refused", s.evaluate(fmt.Sprintf(`fetch(%q, {mode: "no-cors"}).catch(() => "refused")`, elsewhere.URL)))
		var navigated struct{ ErrorText string }
		require.NoError(t, s.browser.Call(t.Context(), "Page.navigate", cdp.Params{"url": elsewhere.URL}, &navigated))
		assert.Contains(t, navigated.ErrorText, "BLOCKED_BY_CLIENT")
		assert.Zero(t, visits.Load())
	})

	t.Run("plays a task from its url alone", func(t *testing.T) { playFromURL(t, conn) })
}

// playFromURL is an outside agent at a desktop's width, with no relay and no probe.
func playFromURL(t *testing.T, conn *cdp.Conn) {
	var referrers atomic.Int64
	r := envtest.Start(t, env.Options{WrapBackend: func(store http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Referer() != "" {
				referrers.Add(1)
			}
			store.ServeHTTP(w, r)
		})
	}})
	backend := r.Clients[0]
	session, err := backend.Open(t.Context(), api.OpenRequest{TaskID: "t2-eval-0000"})
	require.NoError(t, err)
	task, err := tasks.FromAPI(session.Task)
	require.NoError(t, err)
	route, err := tasks.Route(task)
	require.NoError(t, err)

	var tab struct{ TargetID, SessionID string }
	require.NoError(t, conn.Call(t.Context(), "", "Target.createTarget", cdp.Params{"url": session.URL, "newWindow": true, "width": 1400, "height": 900}, &tab))
	require.NoError(t, conn.Call(t.Context(), "", "Target.attachToTarget", cdp.Params{"targetId": tab.TargetID, "flatten": true}, &tab))
	holds := func(expression string) bool {
		var reply struct{ Result struct{ Value any } }
		err := conn.Call(t.Context(), tab.SessionID, "Runtime.evaluate", cdp.Params{"expression": expression}, &reply)
		return err == nil && reply.Result.Value == true
	}
	await := func(condition string) {
		servertest.Eventually(t, condition, func() bool { return holds(`document.getElementById("store").ariaBusy == "false" && ` + condition) })
	}
	act := func(format string, args ...any) {
		script := fmt.Sprintf(format, args...)
		require.True(t, holds("{"+script+"}; true"), script)
		await("true")
	}
	await(fmt.Sprintf(`document.body.innerText.includes(%q)`, task.Instruction))
	const find = `const e = [...document.querySelectorAll("[data-id=%s]")].find((e) => ["", e.textContent, e.title].includes(%q));`
	for _, step := range route[:len(route)-1] {
		switch step.Move {
		case expert.Tap:
			act(find+`e.click()`, step.ID, step.Label)
		case expert.Type:
			act(find+`e.value = %q; e.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter"}))`, step.ID, step.Label, step.Text)
		}
	}
	act(`window.before = document.querySelector(".window"); history.back()`)
	await(`document.querySelector(".window") != before`)
	act(`document.getElementById("answer").value = %q; document.querySelector("[value=complete]").click()`, route[len(route)-1].Text)
	await(`document.getElementById("turns").textContent == "Finished"`)

	state, err := backend.Verify(t.Context(), session.SID)
	require.NoError(t, err)
	assert.Equal(t, hybrid.Pass, state.Verifiers[0].Status)
	assert.Zero(t, referrers.Load())

	_, err = backend.CloseSession(t.Context(), session.SID)
	require.NoError(t, err)
	act(`document.querySelector("[data-id=nav_cart]").click()`)
	await(`document.body.innerText.includes("This session has ended")`)
}
