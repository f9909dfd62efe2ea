package storeapp_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/storeapp"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const patience = 20 * time.Second

// shop is a small backend. Each screen shows the operation that led to it.
type shop struct {
	mu       sync.Mutex
	replies  map[string]wire.Reply
	applied  []wire.Request
	attempts int
	// after runs once a request has been applied. If it reports true, it has replied.
	after func(w http.ResponseWriter, r *http.Request) bool
}

func (s *shop) intercept(after func(http.ResponseWriter, *http.Request) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.after = after
}

func (s *shop) operations() (ops []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, request := range s.applied {
		ops = append(ops, strings.TrimSpace(request.Op+" "+request.Text))
	}
	return ops
}

func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.attempts++
	reply := wire.Reply{Screen: screenAfter("start"), Changes: []wire.Change{
		{Table: wire.TableWishlist, Row: map[string]any{"sku": r.Header.Get("Authorization")}},
	}}
	if r.URL.Path == wire.OperationsPath {
		var request wire.Request
		_ = json.NewDecoder(r.Body).Decode(&request)
		if _, seen := s.replies[request.ID]; !seen {
			s.applied = append(s.applied, request)
			s.replies[request.ID] = replyTo(request.Op, int64(len(s.applied)))
		}
		reply = s.replies[request.ID]
	}
	after := s.after
	s.mu.Unlock()
	if after == nil || !after(w, r) {
		_ = json.NewEncoder(w).Encode(reply)
	}
}

func replyTo(op string, revision int64) wire.Reply {
	reply := wire.Reply{Revision: revision, Refused: op == "row1", Screen: screenAfter(op)}
	line := map[string]any{"sku": "A", "variant": "", "quantity": revision, "unit_cents": int64(1)<<53 + 1}
	if op == "add" || op == "back" {
		reply.Changes = []wire.Change{{Table: wire.TableCart, Row: line, Delete: op == "back"}}
	}
	return reply
}

// screenAfter has a field, buttons and, from 200 to 700, a list of rows 100 high.
func screenAfter(op string) wire.Screen {
	list := wire.Node{Kind: wire.Scroll, ID: "list", Box: wire.Box{0, 200, 360, 500}}
	rows := 10
	if op == "row5" {
		rows = 6
	}
	for i := range rows {
		name := fmt.Sprint("row", i)
		list.Children = append(list.Children, wire.Node{Kind: wire.Group, ID: name, Tap: name, Box: wire.Box{0, 100 * i, 360, 100},
			Children: []wire.Node{{Kind: wire.Button, ID: name + "_off", Tap: "off", Disabled: true, Box: wire.Box{300, 0, 60, 100}, Fill: 0xFFFF0000}}})
	}
	screen := wire.Screen{Key: "page", Back: "back", Root: wire.Node{Kind: wire.Group, Box: wire.Box{0, 0, 360, 760}, Fill: 0xFFFFFFFF, Children: []wire.Node{
		{Kind: wire.Field, ID: "field", Hint: "Search", Submit: "search", Focused: op == "add", Box: wire.Box{0, 0, 360, 50}, Size: 16, Ink: 0xFF000000, Pad: 8},
		{Kind: wire.Button, ID: "add", Tap: "add", Box: wire.Box{0, 50, 180, 50}},
		{Kind: wire.Toggle, ID: "popup", Tap: "popup", Checked: true, Box: wire.Box{180, 50, 180, 50}},
		{Kind: wire.Text, ID: "last", Text: op, Box: wire.Box{0, 100, 360, 100}},
		list,
	}}}
	switch op {
	case "popup":
		screen.Back, screen.Overlay = "", &wire.Node{Kind: wire.Button, ID: "dismiss", Tap: "dismiss", Box: wire.Box{100, 300, 160, 100}, Fill: 0xFF00FF00}
	case "row6":
		screen.Key = "other"
	}
	return screen
}

// phone runs the app with the test's goroutine as its main thread.
type phone struct {
	app.Process
	t          testing.TB
	shop       *shop
	app        app.App
	sys        app.System
	posted     chan func()
	crashes    chan error
	writeDelay time.Duration
	kill       func()
}

func newPhone(t testing.TB) *phone {
	backend := &shop{replies: map[string]wire.Reply{}}
	p := newPhoneFor(t, backend)
	p.shop = backend
	return p
}

func newPhoneFor(t testing.TB, storefront http.Handler) *phone {
	p := &phone{t: t, app: storeapp.New(nil), crashes: make(chan error, 1), kill: func() {}}
	server := httptest.NewServer(storefront)
	t.Cleanup(server.Close)
	p.sys = app.System{
		DataDir: t.TempDir(), Screen: image.Rect(0, 0, 720, 1600), Window: image.Rect(0, 48, 720, 1568),
		Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
			if address != fmt.Sprint("127.0.0.1:", wire.DevicePort) {
				return nil, errors.New("no tunnel")
			}
			return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
		},
		Crash: func(cause error) { p.crashes <- cause }, Log: func(byte, string, string) {},
		WriteDelay: func() time.Duration { return p.writeDelay },
	}
	t.Cleanup(func() { p.kill() })
	return p
}

func opened(t testing.TB) *phone {
	p := newPhone(t)
	p.launch("one")
	p.settle()
	return p
}

// launch starts a new process, after killing the last.
func (p *phone) launch(token string) {
	p.kill()
	ctx, cancel := context.WithCancel(context.Background())
	posted := make(chan func(), 16)
	p.posted, p.sys.Post = posted, func(work func()) { posted <- work }
	process, err := p.app.Start(ctx, p.sys)
	require.NoError(p.t, err)
	p.Process, p.kill = process, sync.OnceFunc(func() { cancel(); process.Kill() })
	require.NoError(p.t, p.Resume(map[string]string{wire.TokenExtra: token}))
}

func (p *phone) runUntil(done func() bool) {
	p.t.Helper()
	for !done() {
		select {
		case work := <-p.posted:
			work()
		case err := <-p.crashes:
			p.t.Fatal("the app crashed: ", err)
		case <-time.After(patience):
			p.t.Fatal("the app is stuck at ", p.marker())
		}
	}
}

func (p *phone) settle() {
	p.t.Helper()
	p.runUntil(func() bool { return strings.HasPrefix(p.marker(), "idle") })
}

// marker leaves out the run.
func (p *phone) marker() string {
	marker, _, _ := strings.Cut(p.view(wire.RootID).Description, " run=")
	return marker
}

func (p *phone) view(id string) *app.View {
	root, err := p.Tree()
	require.NoError(p.t, err)
	for view := range root.All() {
		if view.ResourceID == wire.Package+":id/"+id {
			return view
		}
	}
	return nil
}

func (p *phone) drag(x1, y1, x2, y2 float64) {
	for _, event := range []app.TouchEvent{{Action: app.Down, X: x1, Y: y1}, {Action: app.Move, X: 1, Y: 1}, {Action: app.Up, X: x2, Y: y2}} {
		require.NoError(p.t, p.Touch(event))
	}
}

func (p *phone) tap(id string) {
	bounds := p.view(id).Bounds
	x, y := float64(bounds.Min.X+bounds.Max.X)/2, float64(bounds.Min.Y+bounds.Max.Y)/2
	p.drag(x, y, x, y)
}

func (p *phone) press(keys ...app.KeyEvent) {
	for _, key := range keys {
		require.NoError(p.t, p.Key(key))
		key.Up = true
		require.NoError(p.t, p.Key(key))
	}
}

func (p *phone) write(text string) {
	for _, char := range text {
		p.press(app.KeyEvent{Code: app.KeySpace, Rune: char})
	}
}

// column reads the database as another process would.
func (p *phone) column(query string) (values []string) {
	db, err := sql.Open("sqlite3", "file:"+filepath.Join(p.sys.DataDir, "databases", wire.Database)+"?mode=ro")
	require.NoError(p.t, err)
	defer db.Close()
	rows, err := db.Query(query)
	require.NoError(p.t, err)
	defer rows.Close()
	for rows.Next() {
		var value string
		require.NoError(p.t, rows.Scan(&value))
		values = append(values, value)
	}
	require.NoError(p.t, rows.Err())
	return values
}

// stall holds back replies until release is called. arrived tells of each request.
func (p *phone) stall() (arrived <-chan struct{}, release func()) {
	arrivals, released := make(chan struct{}, 16), make(chan struct{})
	p.shop.intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		arrivals <- struct{}{}
		select {
		case <-released:
		case <-r.Context().Done():
		}
		return false
	})
	release = sync.OnceFunc(func() { close(released) })
	p.t.Cleanup(release)
	return arrivals, release
}
