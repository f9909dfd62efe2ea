// Package browser is a rollout.Frontend that plays our store's web page in
// Chromium, over CDP. Each episode has a context of its own, which can reach only
// the storefront. A browser has no database, so the backend is the one witness.
package browser

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/web"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/device/browser/cdp"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/settle"
)

// executorVersion changes whenever the same action could become other input.
const executorVersion = "cdp-2"

// resetTimeout allows for many contexts that open at once on a loaded machine.
const resetTimeout = time.Minute

// Browser serves one episode at a time. It is not safe for concurrent use.
type Browser struct {
	picture action.Picture
	host    *Host
	name    string

	// Set for each episode.
	profile *profile.Profile
	page    *page
	// sent counts the input events that the page must have seen before it is judged.
	sent int
	// pointer is where the last click was aimed, in the page's units.
	pointer [2]float64
	shown   action.View
}

// NewBrowser makes a front end, which opens its first context at its first reset.
func (h *Host) NewBrowser(name string) *Browser { return &Browser{host: h, name: name} }

// Supports refuses a profile of any app but our store, which alone has the page.
func Supports(p *profile.Profile) error {
	if p.App.Package != wire.Package {
		return errors.New("a browser plays only our store, and the profile " + p.EnvID + " is of another app; use a phone for it")
	}
	return nil
}

// Name identifies the front end.
func (b *Browser) Name() string { return b.name }

// HasDatabase is false.
func (b *Browser) HasDatabase() bool { return false }

// Records is never asked of a front end without a database.
func (b *Browser) Records(context.Context) (settle.Records, error) {
	return settle.Records{}, fault.New(fault.Internal, "a browser has no database")
}

// Repair has nothing to repair: a page's first failure is its last.
func (b *Browser) Repair(context.Context) {}

// Reset opens a session in a new context, and in a new browser if the last has gone.
func (b *Browser) Reset(ctx context.Context, p *profile.Profile, session api.Session) (map[string]string, error) {
	if err := Supports(p); err != nil {
		return nil, fault.New(fault.ProfileMismatch, "%w", err)
	}
	b.profile = p
	err := b.open(ctx, session)
	if errors.Is(err, cdp.ErrGone) {
		// It may have died unnoticed, and nothing here is an agent's action.
		err = b.open(ctx, session)
	}
	if errors.Is(err, cdp.ErrGone) {
		err = fault.Of(err, fault.DeviceLost)
	}
	if err != nil {
		return nil, err
	}
	return map[string]string{"app": "web@" + web.Version(), "executor": executorVersion, "browser": b.page.link.product}, nil
}

func (b *Browser) open(parent context.Context, session api.Session) error {
	if b.page != nil {
		b.page.close(parent)
	}
	ctx, cancel := context.WithTimeoutCause(parent, resetTimeout, fault.New(fault.ResetFailed, "the browser did not open the store within %v", resetTimeout))
	defer cancel()
	link, err := b.host.connect(ctx)
	if err != nil {
		return fault.New(fault.DeviceLost, "%w", err)
	}
	b.page, b.sent, b.pointer = newPage(link, relay{b.host.client, session.Storefront, session.Token}), 0, [2]float64{}
	if err := b.page.open(ctx); err != nil {
		if b.page.context == "" && ctx.Err() != nil && parent.Err() == nil {
			link.Close() // It is hung, so the next episode starts another.
		}
		return err
	}
	if err := b.rest(ctx); err != nil {
		return err
	}
	return b.page.evaluate(ctx, "probe.painted()", nil)
}

// Crashes describes the page's crashes and uncaught errors since the reset.
func (b *Browser) Crashes(context.Context) ([]string, error) {
	if b.page.link.Err() != nil {
		return nil, b.page.err()
	}
	return b.page.crashed(), nil
}

// ExpectScreenshots says how screenshots are served, so that Chromium can draw them so.
func (b *Browser) ExpectScreenshots(picture *action.Picture) {
	b.picture = *cmp.Or(picture, &action.Picture{})
}

// Screenshot returns the viewport as a PNG file, or as ExpectScreenshots has asked.
func (b *Browser) Screenshot(ctx context.Context) ([]byte, error) {
	var shot struct{ Data []byte }
	params := cdp.Params{"format": "png", "optimizeForSpeed": true}
	screen := action.Size{Width: wire.Width * scale, Height: wire.Height * scale}
	size := b.picture.Fit(screen)
	if size != screen {
		params["clip"] = cdp.Params{"x": 0, "y": 0, "width": wire.Width, "height": wire.Height, "scale": float64(size.Height) / float64(screen.Height)}
	}
	// Chromium keeps the proportions, so an exact size may yet need stretching, before it is compressed.
	if b.picture.JPEGQuality > 0 && b.picture.Exact == (action.Size{}) {
		params["format"], params["quality"] = "jpeg", b.picture.JPEGQuality
	}
	err := b.page.call(ctx, "Page.captureScreenshot", params, &shot)
	if err == nil {
		// Chromium rescales the page for a screenshot, and replies before the page has undone that.
		// A click that overtook it would land at half its coordinates.
		err = b.page.evaluate(ctx, "0", nil)
	}
	return shot.Data, b.failedRead(err)
}

// failedRead lets a read be tried again, unless the page has ended.
func (b *Browser) failedRead(err error) error {
	if err == nil || b.page.err() != nil {
		return b.page.err()
	}
	return settle.FailedRead(fault.ScreenUnreadable, err)
}
