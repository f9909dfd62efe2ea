//go:build interop

package robolectric_test

import (
	"context"
	"crypto/rand"
	"image"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/devicedb"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/testkit/envtest"
)

// patience covers a cold JVM on a loaded machine.
const patience = 3 * time.Minute

// handset drives an app's process with no phone around it, so that a test can act
// between any two events. The test's goroutine is the main thread.
type handset struct {
	t       *testing.T
	app     app.App
	sys     app.System
	posted  chan func()
	process app.Process
}

func startStore(t *testing.T, wrap func(http.Handler) http.Handler) *env.Env {
	return envtest.Start(t, env.Options{WrapBackend: wrap})
}

// sessionWithLook opens the first task that starts with a cart and has that look, at any size of font.
func sessionWithLook(t *testing.T, store *env.Env, look shop.Look) api.Session {
	backend := store.Targets[0].Backend
	library, err := tasks.NewLibrary(tasks.Options{})
	require.NoError(t, err)
	for offset := range api.MaxPage {
		one := api.Selection{Families: []string{string(tasks.QtyAdjust)}, Split: "train-pool", Offset: offset, N: 1}
		task, err := library.Get(envtest.Tasks(t, store, one)[0].ID)
		require.NoError(t, err)
		if look.FontScale = task.Spec.Setup.Look.FontScale; look == task.Spec.Setup.Look {
			session, err := backend.Open(t.Context(), api.OpenRequest{SID: rand.Text(), TaskID: task.ID, Variation: api.Variation{UI: api.Classic}})
			require.NoError(t, err)
			return session
		}
	}
	require.FailNow(t, "no task has that look", look)
	return api.Session{}
}

func plainSession(t *testing.T, store *env.Env) api.Session {
	return sessionWithLook(t, store, shop.Look{Theme: "harbor"})
}

func newHandset(t *testing.T, a app.App, store *env.Env, window image.Rectangle) *handset {
	return newHandsetAt(t, a, store.Store.StorefrontURL(), window)
}

func newHandsetAt(t *testing.T, a app.App, storefront string, window image.Rectangle) *handset {
	h := &handset{t: t, app: a, posted: make(chan func(), 100)}
	h.sys = app.System{
		DataDir: t.TempDir(), Screen: window, Window: window, Density: 320,
		Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return (&net.Dialer{}).DialContext(ctx, network, strings.TrimPrefix(storefront, "http://"))
		},
		Post:       func(work func()) { h.posted <- work },
		Crash:      func(cause error) { t.Error(cause) },
		Log:        func(_ byte, _, message string) { t.Log(message) },
		WriteDelay: func() time.Duration { return 0 },
	}
	t.Cleanup(h.kill)
	return h
}

// launch starts the process if there is none.
func (h *handset) launch(token string) {
	var err error
	if h.process == nil {
		h.process, err = h.app.Start(h.t.Context(), h.sys)
		require.NoError(h.t, err)
	}
	extras := map[string]string{}
	if token != "" {
		extras[wire.TokenExtra] = token
	}
	require.NoError(h.t, h.process.Resume(extras))
}

func (h *handset) kill() {
	if h.process != nil {
		h.process.Kill()
		h.process = nil
	}
}

func (h *handset) tree() *app.View {
	for len(h.posted) > 0 {
		(<-h.posted)()
	}
	root, err := h.process.Tree()
	require.NoError(h.t, err)
	return root
}

func (h *handset) waitFor(what string, holds func() bool) {
	h.t.Helper()
	tick := time.Tick(2 * time.Millisecond)
	for deadline := time.Now().Add(patience); !holds(); <-tick {
		require.True(h.t, time.Now().Before(deadline), "waiting for %s", what)
	}
}

// idle returns the tree once it is at rest, without the process's own id in the marker.
func (h *handset) idle() (root *app.View) {
	h.t.Helper()
	h.waitFor("an idle marker", func() bool {
		root = h.tree()
		return root != nil && strings.HasPrefix(root.Description, "idle")
	})
	bare := *root
	bare.Description, _, _ = strings.Cut(root.Description, " run=")
	return &bare
}

func find(root *app.View, id string) *app.View {
	for view := range root.All() {
		if view.ResourceID == wire.Package+":id/"+id {
			return view
		}
	}
	return nil
}

func (h *handset) drag(from, to image.Point) {
	require.NoError(h.t, h.process.Touch(app.TouchEvent{Action: app.Down, X: float64(from.X), Y: float64(from.Y)}))
	require.NoError(h.t, h.process.Touch(app.TouchEvent{Action: app.Up, X: float64(to.X), Y: float64(to.Y)}))
}

func (h *handset) tap(view *app.View) {
	h.t.Helper()
	require.NotNil(h.t, view)
	centre := view.Bounds.Min.Add(view.Bounds.Size().Div(2))
	h.drag(centre, centre)
}

func (h *handset) press(key app.KeyEvent) {
	require.NoError(h.t, h.process.Key(key))
	key.Up = true
	require.NoError(h.t, h.process.Key(key))
}

func (h *handset) databasePath() string {
	return filepath.Join(h.sys.DataDir, "databases", wire.Database)
}

func (h *handset) rows(query string) [][]any {
	snapshot, err := devicedb.OpenFile(h.databasePath())
	require.NoError(h.t, err)
	defer snapshot.Close()
	rows, err := snapshot.Query(h.t.Context(), query)
	require.NoError(h.t, err)
	return rows.Values
}
