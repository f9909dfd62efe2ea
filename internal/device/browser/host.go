package browser

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/cartproof/cartproof/internal/device/browser/cdp"
)

// Variable names Chromium's program or a CDP endpoint, when no flag does.
const Variable = "CARTPROOF_CHROMIUM"

// startTimeout allows for a first start on a loaded machine.
const startTimeout = time.Minute

var errClosed = errors.New("the browser has been closed")

// Host is one browser, local or remote, in which any number of front ends keep
// their contexts. It starts or dials the browser again once it has gone. It is
// safe for concurrent use.
type Host struct {
	// Either program or endpoint is set.
	program, endpoint string
	// client makes the pages' requests for them.
	client *http.Client

	// turn is a lock that can be waited for with a context. It guards the rest.
	turn    chan struct{}
	current *link
	closed  bool
}

// link is one life of the browser.
type link struct {
	*cdp.Conn
	// process is nil for a remote browser.
	process *process
	product string
}

// Start starts the Chromium that a setting names, or connects to it if that is a
// URL. With no setting it looks on PATH.
func Start(ctx context.Context, setting string) (_ *Host, err error) {
	h := &Host{turn: make(chan struct{}, 1), client: &http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: 64, IdleConnTimeout: time.Minute},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	if setting = strings.TrimSpace(setting); strings.Contains(setting, "://") {
		h.endpoint = setting
	} else if h.program, err = Find(setting); err != nil {
		return nil, err
	}
	if _, err := h.connect(ctx); err != nil {
		return nil, err
	}
	return h, nil
}

// Close stops a browser of our own. A remote one drops our contexts, and runs on.
func (h *Host) Close() {
	h.turn <- struct{}{}
	defer func() { <-h.turn }()
	h.closed = true
	h.drop()
	h.client.CloseIdleConnections()
}

// connect returns a link that has not ended.
func (h *Host) connect(ctx context.Context) (*link, error) {
	select {
	case h.turn <- struct{}{}:
		defer func() { <-h.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if h.closed {
		return nil, errClosed
	}
	if h.current != nil && h.current.Err() == nil {
		return h.current, nil
	}
	h.drop()
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("the browser did not answer within %v", startTimeout))
	defer cancel()
	if err := h.open(ctx); err != nil {
		h.drop()
		return nil, err
	}
	return h.current, nil
}

func (h *Host) open(ctx context.Context) (err error) {
	l := &link{}
	if h.endpoint != "" {
		l.Conn, err = cdp.Dial(ctx, h.endpoint)
	} else {
		l.process, l.Conn, err = launch(h.program)
	}
	if err != nil {
		return err
	}
	h.current = l
	var version struct{ Product string }
	err = l.Call(ctx, "", "Browser.getVersion", nil, &version)
	if err != nil && l.process != nil {
		return fmt.Errorf("%s did not start as Chromium (%w); it said %q", h.program, err, l.process.lastOutput())
	}
	l.product = version.Product
	return err
}

func (h *Host) drop() {
	if h.current == nil {
		return
	}
	h.current.Close()
	if h.current.process != nil {
		h.current.process.stop()
	}
	h.current = nil
}
