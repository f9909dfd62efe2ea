//go:build interop

package robolectric_test

import (
	"bytes"
	"image"
	"io"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/robolectric"
)

var portrait = image.Rect(0, 48, 720, 1568)

// valve fails the app's operations while it is shut: in turn with a 503, with a
// 200 that is no reply, and with a dropped connection.
type valve struct {
	shut    atomic.Bool
	refused atomic.Int64
	bodies  chan string
}

func (v *valve) wrap(store http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !v.shut.Load() || r.URL.Path != wire.OperationsPath {
			store.ServeHTTP(w, r)
			return
		}
		body, _ := io.ReadAll(r.Body)
		select {
		case v.bodies <- string(body):
		default:
		}
		switch v.refused.Add(1) % 3 {
		case 0:
			w.WriteHeader(http.StatusServiceUnavailable)
		case 1:
			_, _ = io.WriteString(w, `{"revision": 9}`)
		default:
			panic(http.ErrAbortHandler)
		}
	})
}

// shopping returns the real app on its first screen.
func shopping(t *testing.T, host *robolectric.Host) (*handset, *valve) {
	v := &valve{bodies: make(chan string, 4)}
	store := startStore(t, v.wrap)
	h := newHandset(t, host, store, portrait)
	h.launch(plainSession(t, store).Token)
	h.idle()
	return h, v
}

func TestInteropRotationKeepsScrollingTextAndFocus(t *testing.T) {
	onEachAPI(t, func(t *testing.T, host *robolectric.Host) {
		h, _ := shopping(t, host)
		h.tap(find(h.idle(), screens.IDCategory))
		top := h.idle()
		h.drag(image.Pt(300, 1200), image.Pt(300, 900))
		require.NotEqual(t, find(top, screens.IDList), find(h.idle(), screens.IDList))
		h.tap(find(top, screens.IDFilterMax))
		h.press(app.KeyEvent{Code: app.Key0 + 7, Rune: '7'})
		before := h.idle()

		require.NoError(t, host.Resize(portrait.Dy(), portrait.Dx()))
		landscape := h.idle()
		assert.Equal(t, image.Pt(portrait.Dy(), portrait.Dx()), landscape.Bounds.Size())
		assert.Equal(t, texts(before), texts(landscape))
		require.NoError(t, host.Resize(portrait.Dx(), portrait.Dy()))
		assert.Equal(t, before, h.idle())

		h.press(app.KeyEvent{Code: app.KeyEnter})
		h.idle()
		assert.Equal(t, [][]any{{""}, {"7"}}, h.rows("SELECT text FROM outbox ORDER BY seq"))
	})
}

func texts(root *app.View) (all []string) {
	for view := range root.All() {
		all = append(all, view.ResourceID+" "+view.Text)
	}
	return all
}

func TestInteropRequestSurvivesRotationAndHome(t *testing.T) {
	onEachAPI(t, func(t *testing.T, host *robolectric.Host) {
		h, v := shopping(t, host)
		home := h.idle()
		v.shut.Store(true)
		h.tap(find(home, screens.IDSearchBar))
		// Both are held, and reach a field that is not on the screen yet.
		h.press(app.KeyEvent{Code: app.KeyA, Rune: 'a'})
		h.press(app.KeyEvent{Code: app.KeyEnter})
		first := <-v.bodies
		for range 3 {
			assert.Equal(t, first, <-v.bodies, "a request is sent again with the same id")
		}
		require.NoError(t, host.Resize(portrait.Dx(), portrait.Dy()))
		assert.True(t, strings.HasPrefix(h.tree().Description, "busy rev=0 inputs=1 "), h.tree().Description)
		assert.Equal(t, [][]any{{"pending"}}, h.rows("SELECT state FROM outbox"))

		require.NoError(t, h.process.Pause())
		v.shut.Store(false)
		h.waitFor("the outbox to drain in the background", func() bool { return len(h.rows("SELECT 1 FROM search_history")) > 0 })
		h.launch("")
		assert.Equal(t, "idle rev=2 inputs=3", h.idle().Description)
		assert.Equal(t, [][]any{{"", "done"}, {"a", "done"}}, h.rows("SELECT text, state FROM outbox ORDER BY seq"))
	})
}

func TestInteropLaunches(t *testing.T) {
	onEachAPI(t, func(t *testing.T, host *robolectric.Host) {
		v := &valve{bodies: make(chan string, 1)}
		store := startStore(t, v.wrap)
		h := newHandset(t, host, store, portrait)
		h.launch("")
		assert.Contains(t, texts(h.idle()), " No shopping session is open.")

		h.launch(plainSession(t, store).Token)
		h.tap(find(h.idle(), screens.IDNavCart))
		cart := h.idle()
		log, err := os.ReadFile(h.databasePath() + "-wal")
		require.NoError(t, err)
		h.kill()
		left, err := os.ReadFile(h.databasePath() + "-wal")
		require.NoError(t, err)
		assert.True(t, len(log) > 0 && bytes.Equal(log, left), "a kill leaves the write-ahead log as it was")
		h.launch("")
		assert.Equal(t, cart.Children, h.idle().Children, "a launch with no token shows the stored screen")

		v.shut.Store(true)
		h.tap(find(cart, screens.IDNavHome))
		<-v.bodies
		other := plainSession(t, store)
		h.launch(other.Token)
		assert.Equal(t, "idle rev=0 inputs=1", h.idle().Description, "another token replaces even a session that is stuck")
		assert.Equal(t, [][]any{{other.Token, int64(0)}}, h.rows("SELECT token, (SELECT count(*) FROM outbox) FROM session"))
	})
}

func TestInteropPasteAndSetText(t *testing.T) {
	onEachAPI(t, func(t *testing.T, host *robolectric.Host) {
		h, _ := shopping(t, host)
		h.tap(find(h.idle(), screens.IDSearchBar))
		editor := h.process.(app.Editor)
		require.NoError(t, editor.SetText(find(h.idle(), screens.IDSearchField), strings.Repeat("x", wire.MaxFieldLength-1)+"😀"))
		assert.Len(t, find(h.idle(), screens.IDSearchField).Text, wire.MaxFieldLength-1, "half of a character does not go in")

		h.press(app.KeyEvent{Code: app.KeyA, Meta: app.Ctrl})
		require.NoError(t, editor.Paste("café\n茶 😀😀"))
		require.NoError(t, h.process.Key(app.KeyEvent{Code: app.KeyPaste, Up: true}))
		h.press(app.KeyEvent{Code: app.KeyDel})
		h.press(app.KeyEvent{Code: app.KeyEnter})
		h.idle()
		assert.Equal(t, [][]any{{"café 茶 😀"}}, h.rows("SELECT query FROM search_history"))
	})
}

func TestInteropRoomLibraryOpensTheDatabase(t *testing.T) {
	host := hostFor(t, robolectric.NewestAPI)
	shopping(t, host)
	require.NoError(t, host.OpenWithRoom(wire.RoomVersion, wire.RoomIdentityHash))
	assert.ErrorContains(t, host.OpenWithRoom(wire.RoomVersion, "another schema"), "Room cannot verify the data integrity")
}
