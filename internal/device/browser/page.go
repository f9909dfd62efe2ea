package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/cartproof/cartproof/backend/web"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/device/browser/cdp"
	"github.com/cartproof/cartproof/internal/rollout/fault"
)

// scale is pixels to a unit. The viewport is the app's window, for which each task
// was shown to fit its turns.
const scale = 2

// disposeTimeout bounds closing a context.
const disposeTimeout = 30 * time.Second

// probe is our side inside the page: it counts inputs and reads the screen.
//
//go:embed probe.js
var probe string

// page is one episode's context, with its one tab.
type page struct {
	link             *link
	relay            relay
	context, session string
	// life ends with the first fault, which is then every call's error.
	life context.Context
	fail context.CancelCauseFunc

	mu      sync.Mutex
	crashes []string
}

func newPage(l *link, r relay) *page {
	p := &page{link: l, relay: r}
	p.life, p.fail = context.WithCancelCause(context.Background())
	return p
}

// open makes the context and loads the store. No request is made before the relay
// is in its way.
func (p *page) open(ctx context.Context) error {
	var made struct{ BrowserContextID, TargetID, SessionID, ErrorText string }
	err := p.link.Call(ctx, "", "Target.createBrowserContext", cdp.Params{"disposeOnDetach": true}, &made)
	if p.context = made.BrowserContextID; err == nil {
		err = p.link.Call(ctx, "", "Target.createTarget", cdp.Params{"url": "about:blank", "browserContextId": p.context}, &made)
	}
	if err == nil {
		err = p.link.Call(ctx, "", "Target.attachToTarget", cdp.Params{"targetId": made.TargetID, "flatten": true}, &made)
	}
	if err != nil {
		return err
	}
	p.session = made.SessionID
	p.link.Listen(p.session, p.listen)
	for _, step := range []struct {
		method string
		params cdp.Params
	}{
		{"Fetch.enable", nil},
		{"Inspector.enable", nil},
		{"Runtime.enable", nil},
		{"Emulation.setDeviceMetricsOverride", cdp.Params{"width": wire.Width, "height": wire.Height, "deviceScaleFactor": scale, "mobile": false}},
		{"Emulation.setFocusEmulationEnabled", cdp.Params{"enabled": true}},
		{"Page.navigate", cdp.Params{"url": web.URL(origin, web.ShopPath, "")}},
	} {
		if err := p.call(ctx, step.method, step.params, &made); err != nil {
			return err
		}
	}
	if made.ErrorText != "" {
		return fmt.Errorf("the page did not load: %.200q", made.ErrorText)
	}
	return p.evaluate(ctx, probe, nil)
}

// close drops the context with all that it stored. A browser that cannot is hung,
// and is given up, so that the next episode starts another.
func (p *page) close(ctx context.Context) {
	p.fail(errClosed)
	p.link.Listen(p.session, nil)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), disposeTimeout)
	defer cancel()
	if p.context != "" {
		_ = p.link.Call(ctx, "", "Target.disposeBrowserContext", cdp.Params{"browserContextId": p.context}, nil) // It may have gone already.
	}
	if ctx.Err() != nil {
		p.link.Close()
	}
}

func (p *page) listen(method string, params json.RawMessage) {
	switch method {
	case "Fetch.requestPaused":
		go func() {
			if err := p.answer(params); err != nil {
				p.fail(err)
			}
		}()
	case "Inspector.targetCrashed":
		p.crash("the page's process crashed")
	case "Inspector.detached":
		p.fail(fault.New(fault.AppStopped, "the page was closed"))
	case "Runtime.exceptionThrown":
		var event struct{ ExceptionDetails exception }
		_ = json.Unmarshal(params, &event) // It is a crash even without its words.
		p.crash("the page's script failed: " + event.ExceptionDetails.String())
	}
}

func (p *page) crash(description string) {
	p.mu.Lock()
	p.crashes = append(p.crashes, description)
	p.mu.Unlock()
	// Settling asks Crashes why, and makes a NO_CRASH row of the answer.
	p.fail(fault.New(fault.AppStopped, "%s", description))
}

func (p *page) crashed() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.crashes)
}

// err is the fault that has ended the page, if one has.
func (p *page) err() error {
	if err := p.link.Err(); err != nil {
		return fault.New(fault.DeviceLost, "%w", err)
	}
	return context.Cause(p.life)
}

// call is cut short by the page's fault, as a page that has crashed answers nothing.
func (p *page) call(ctx context.Context, method string, params cdp.Params, result any) error {
	if err := p.err(); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.life, cancel)()
	err := p.link.Call(ctx, p.session, method, params, result)
	if cause := p.err(); cause != nil {
		return cause
	}
	return err
}

type exception struct {
	Exception struct{ Description string }
}

func (e exception) String() string { return fmt.Sprintf("%.300q", e.Exception.Description) }

func (p *page) evaluate(ctx context.Context, expression string, result any) error {
	reply := struct {
		Result           struct{ Value any }
		ExceptionDetails *exception
	}{}
	reply.Result.Value = result
	err := p.call(ctx, "Runtime.evaluate", cdp.Params{"expression": expression, "awaitPromise": true, "returnByValue": true}, &reply)
	if err == nil && reply.ExceptionDetails != nil {
		return errors.New("the page is not the store's any more: " + reply.ExceptionDetails.String())
	}
	return err
}
