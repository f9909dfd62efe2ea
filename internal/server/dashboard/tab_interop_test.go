//go:build interop

package dashboard_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/internal/device/browser"
	"github.com/cartproof/cartproof/internal/device/browser/cdp"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

// startChromium starts one that can reach nothing but loopback.
func startChromium(t *testing.T) *cdp.Conn {
	program, err := browser.Find(os.Getenv(browser.Variable))
	require.NoError(t, err)
	dir, err := os.MkdirTemp("", "dashboard-")
	require.NoError(t, err)
	cmd := exec.Command(program, "--headless", "--remote-debugging-pipe", "--user-data-dir="+dir, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--no-proxy-server", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	commands, toBrowser, err := os.Pipe()
	require.NoError(t, err)
	fromBrowser, replies, err := os.Pipe()
	require.NoError(t, err)
	cmd.ExtraFiles, cmd.SysProcAttr, cmd.Env = []*os.File{commands, replies}, &syscall.SysProcAttr{Setpgid: true}, append(os.Environ(), "TMPDIR="+dir)
	require.NoError(t, cmd.Start())
	_, _ = commands.Close(), replies.Close()
	conn := cdp.OverPipe(fromBrowser, toBrowser)
	t.Cleanup(func() {
		conn.Close()
		_, _, _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL), cmd.Wait(), os.RemoveAll(dir)
	})
	return conn
}

// tab is a page, used with a real mouse and keyboard.
type tab struct {
	t       *testing.T
	conn    *cdp.Conn
	session string
	// world is where scripts run: 0 for the page itself.
	world int
}

// openTab fails the test if a script throws, the policy is broken, a dialog opens,
// anything is fetched from elsewhere, or the key gets into a URL.
func openTab(t *testing.T, conn *cdp.Conn, base string) *tab {
	p := &tab{t: t, conn: conn}
	var made struct{ TargetID, SessionID string }
	p.call("Target.createTarget", cdp.Params{"url": "about:blank"}, &made)
	p.call("Target.attachToTarget", cdp.Params{"targetId": made.TargetID, "flatten": true}, &made)
	p.session = made.SessionID

	var mu sync.Mutex
	var problems []string
	conn.Listen(p.session, func(method string, params json.RawMessage) {
		var event struct {
			URL     string
			Request struct{ URL string }
			Entry   struct{ Source string }
		}
		_ = json.Unmarshal(params, &event)
		url := event.Request.URL
		if method == "Network.webSocketCreated" {
			url = event.URL
		}
		elsewhere := url != "" && !strings.Contains(url, "://127.0.0.1:") && !strings.HasPrefix(url, "data:")
		if method == "Runtime.exceptionThrown" || method == "Page.javascriptDialogOpening" || event.Entry.Source == "security" || elsewhere || strings.Contains(url, servertest.Key) {
			mu.Lock()
			defer mu.Unlock()
			problems = append(problems, method+" "+string(params))
		}
	})
	t.Cleanup(func() {
		p.session = ""
		p.call("Target.closeTarget", cdp.Params{"targetId": made.TargetID}, nil)
		mu.Lock()
		defer mu.Unlock()
		assert.Empty(t, problems)
	})
	for _, domain := range []string{"Runtime", "Page", "Log", "Network"} {
		p.call(domain+".enable", nil, nil)
	}
	p.resize(1440, 1000)
	p.call("Page.navigate", cdp.Params{"url": base + "/"}, nil)
	return p
}

func (p *tab) resize(width, height int) {
	p.call("Emulation.setDeviceMetricsOverride", cdp.Params{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}, nil)
}

// setHidden tells the page what it is told when another tab comes to the front. A headless tab is always in sight.
func (p *tab) setHidden(hidden bool) {
	p.eval(`Object.defineProperty(document, "hidden", { value: %t, configurable: true }); document.dispatchEvent(new Event("visibilitychange"))`, hidden)
}

func (p *tab) call(method string, params cdp.Params, result any) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), servertest.Patience)
	defer cancel()
	require.NoError(p.t, p.conn.Call(ctx, p.session, method, params, result))
}

// eval returns a script's value, or nil if it throws or its page has gone.
func (p *tab) eval(script string, args ...any) any {
	var reply struct{ Result struct{ Value any } }
	params := cdp.Params{"expression": fmt.Sprintf(script, args...), "returnByValue": true}
	if p.world != 0 {
		params["contextId"] = p.world
	}
	ctx, cancel := context.WithTimeout(p.t.Context(), servertest.Patience)
	defer cancel()
	_ = p.conn.Call(ctx, p.session, "Runtime.evaluate", params, &reply)
	return reply.Result.Value
}

func (p *tab) await(script string, args ...any) {
	p.t.Helper()
	if !assert.Eventually(p.t, func() bool { return p.eval("!!("+script+")", args...) == true }, servertest.Patience, 25*time.Millisecond) {
		p.t.Fatalf("never true: %s\nThe page says:\n%.3000s", fmt.Sprintf(script, args...), p.eval("document.body.innerText"))
	}
}

// sees waits for an element that has a text.
func (p *tab) sees(selector, text string) {
	p.t.Helper()
	p.await("[...document.querySelectorAll(%q)].some((e) => e.textContent.includes(%q))", selector, text)
}

func (p *tab) counts(selector string, n int) {
	p.t.Helper()
	p.await("document.querySelectorAll(%q).length === %d", selector, n)
}

// place returns a point of an element, given as shares of its width and height.
func (p *tab) place(selector, text string, x, y float64) []any {
	p.t.Helper()
	p.sees(selector, text)
	return p.eval(`{
		const e = [...document.querySelectorAll(%q)].find((e) => e.textContent.includes(%q));
		e.scrollIntoView({ block: "nearest" });
		const box = e.getBoundingClientRect();
		[box.x + box.width * %f, box.y + box.height * %f];
	}`, selector, text, x, y).([]any)
}

// press makes the nth click of a run: 2 is the second of a double click.
func (p *tab) press(at []any, nth int) {
	p.t.Helper()
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		p.call("Input.dispatchMouseEvent", cdp.Params{"type": kind, "x": at[0], "y": at[1], "button": "left", "clickCount": nth}, nil)
	}
}

func (p *tab) clickAt(selector, text string, x, y float64) {
	p.t.Helper()
	p.press(p.place(selector, text, x, y), 1)
	// Lists stand still under the pointer.
	p.call("Input.dispatchMouseEvent", cdp.Params{"type": "mouseMoved", "x": 0, "y": 0}, nil)
}

func (p *tab) click(selector, text string) {
	p.t.Helper()
	p.clickAt(selector, text, 0.5, 0.5)
}

func (p *tab) write(selector, text string) {
	p.t.Helper()
	p.click(selector, "")
	p.call("Input.insertText", cdp.Params{"text": text}, nil)
}

func (p *tab) visit(fragment string) { p.eval("location.hash = %q", fragment) }

func (p *tab) unlock() *tab {
	p.t.Helper()
	p.write("#key", " "+servertest.Key+" ")
	p.click("button", "Open")
	p.sees("#tabs", "Episodes")
	return p
}

// frame returns the page's one frame, once it has been loaded.
func (p *tab) frame() *tab {
	var tree struct {
		FrameTree struct {
			ChildFrames []struct{ Frame struct{ ID, URL string } }
		}
	}
	servertest.Eventually(p.t, "the frame loads", func() bool {
		p.call("Page.getFrameTree", nil, &tree)
		return len(tree.FrameTree.ChildFrames) == 1 && strings.HasPrefix(tree.FrameTree.ChildFrames[0].Frame.URL, "http")
	})
	var world struct{ ExecutionContextID int }
	p.call("Page.createIsolatedWorld", cdp.Params{"frameId": tree.FrameTree.ChildFrames[0].Frame.ID}, &world)
	return &tab{t: p.t, conn: p.conn, session: p.session, world: world.ExecutionContextID}
}
