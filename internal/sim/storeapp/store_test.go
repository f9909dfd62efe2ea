package storeapp_test

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/sim/app"
)

func TestBootstrapSeedsTheTablesAndStoresTheSession(t *testing.T) {
	p := newPhone(t)
	p.launch("one")
	assert.Equal(t, "busy rev=0 inputs=0", p.marker())
	p.settle()
	assert.Equal(t, []string{"Bearer one"}, p.column("SELECT sku FROM wishlist"))
	assert.Equal(t, []string{"one"}, p.column("SELECT token FROM session"))
	assert.Equal(t, []string{wire.RoomIdentityHash}, p.column("SELECT identity_hash FROM room_master_table"))
	screen, err := json.Marshal(screenAfter("start"))
	require.NoError(t, err)
	assert.Equal(t, []string{string(screen)}, p.column("SELECT screen FROM session"))
}

func TestRepliesChangeRowsAndCloseTheirRequests(t *testing.T) {
	p := opened(t)
	p.tap("add")
	p.tap("row1")
	p.settle()
	assert.Equal(t, []string{"9007199254740993"}, p.column("SELECT unit_cents FROM cart_items"))
	p.press(app.KeyEvent{Code: app.KeyBack})
	p.settle()
	assert.Empty(t, p.column("SELECT sku FROM cart_items"))
	assert.Equal(t, []string{"add done", "row1 refused", "back done"}, p.column("SELECT op || ' ' || state FROM outbox ORDER BY seq"))
	assert.Equal(t, "idle rev=3 inputs=3", p.marker())
}

func TestDeathBetweenRequestAndReplyAppliesTheRequestOnce(t *testing.T) {
	p := opened(t)
	arrived, release := p.stall()
	p.tap("add")
	<-arrived
	assert.Equal(t, []string{"pending"}, p.column("SELECT state FROM outbox"))
	before := p.view(wire.RootID).Description

	p.launch("")
	<-arrived
	p.runUntil(func() bool { return p.view("last") != nil })
	assert.Equal(t, "start", p.view("last").Text, "the stored screen shows meanwhile")
	assert.Equal(t, "busy rev=0 inputs=0", p.marker())
	assert.NotEqual(t, before[len(before)-8:], p.view(wire.RootID).Description[len(before)-8:], "a new run")
	release()
	p.settle()
	assert.Equal(t, []string{"add"}, p.shop.operations())
	assert.Equal(t, []string{"done"}, p.column("SELECT state FROM outbox"))
	assert.Equal(t, []string{"1"}, p.column("SELECT quantity FROM cart_items"))
	assert.Equal(t, "idle rev=1 inputs=0", p.marker())
}

func TestNothingIsSentBeforeItIsInTheOutbox(t *testing.T) {
	p := opened(t)
	p.writeDelay = time.Hour
	p.tap("add")
	p.kill()
	assert.Empty(t, p.column("SELECT id FROM outbox"))
	assert.Empty(t, p.shop.operations())
	assert.Error(t, p.Process.(app.Database).Checkpoint())
}

func TestOnlyAWholeReplyWithStatus200Counts(t *testing.T) {
	for name, spoil := range map[string]func(http.ResponseWriter){
		"500":       func(w http.ResponseWriter) { w.WriteHeader(500); _ = json.NewEncoder(w).Encode(replyTo("x", 9)) },
		"401":       func(w http.ResponseWriter) { w.WriteHeader(401) },
		"empty":     func(http.ResponseWriter) {},
		"no screen": func(w http.ResponseWriter) { _, _ = io.WriteString(w, `{"revision": 9}`) },
		"cut short": func(w http.ResponseWriter) { _, _ = io.WriteString(w, `{"screen":{"root":{"kind":"group"}}`) },
		"dropped":   func(http.ResponseWriter) { panic(http.ErrAbortHandler) },
	} {
		t.Run(name, func(t *testing.T) {
			p := opened(t)
			var tries atomic.Int32
			p.shop.intercept(func(w http.ResponseWriter, _ *http.Request) bool {
				if tries.Add(1) > 2 {
					return false
				}
				spoil(w)
				return true
			})
			p.tap("add")
			require.NoError(t, p.Pause(), "the outbox drains in the background too")
			p.settle()
			assert.EqualValues(t, 3, tries.Load())
			assert.Equal(t, []string{"add"}, p.shop.operations())
			assert.Equal(t, "idle rev=1 inputs=1", p.marker())
		})
	}
}

func TestTheSameTokenKeepsTheSession(t *testing.T) {
	p := opened(t)
	p.tap("add")
	p.settle()
	require.NoError(t, p.Resume(map[string]string{wire.TokenExtra: "one"}))
	require.NoError(t, p.Resume(nil))
	assert.Equal(t, "idle rev=1 inputs=1", p.marker())
	p.launch("one")
	p.settle()
	assert.Equal(t, "add", p.view("last").Text)
	assert.Equal(t, 2, p.shop.attempts, "no second bootstrap")
}

func TestAnotherTokenDropsTheOldSessionWithItsPendingRequestAndHeldInput(t *testing.T) {
	p := opened(t)
	p.tap("add")
	p.settle()
	arrived, _ := p.stall()
	p.tap("row0")
	p.tap("row2")
	<-arrived
	p.shop.intercept(nil)
	require.NoError(t, p.Resume(map[string]string{wire.TokenExtra: "two"}))
	p.settle()
	assert.Equal(t, []string{"Bearer two"}, p.column("SELECT sku FROM wishlist"))
	assert.Empty(t, p.column("SELECT id FROM outbox UNION SELECT sku FROM cart_items"))
	assert.Equal(t, []string{"add", "row0"}, p.shop.operations())
}

func TestWithoutASessionTheAppSaysSoAndSendsNothing(t *testing.T) {
	p := newPhone(t)
	p.launch("")
	p.settle()
	p.drag(300, 300, 300, 300)
	p.press(app.KeyEvent{Code: app.KeyBack})
	assert.Equal(t, "idle rev=0 inputs=2", p.marker())
	assert.Contains(t, p.view(wire.RootID).Children[0].Children[0].Text, "No shopping session")
	assert.Zero(t, p.shop.attempts)
}

func TestAnEditBehindTheAppsBackOutlivesLaterReplies(t *testing.T) {
	p := opened(t)
	require.NoError(t, p.Process.(app.Database).Exec("UPDATE wishlist SET sku = 'edited'"))
	p.tap("add")
	p.settle()
	assert.Equal(t, []string{"edited"}, p.column("SELECT sku FROM wishlist"))
}

func TestADatabaseErrorCrashesTheApp(t *testing.T) {
	p := opened(t)
	require.NoError(t, p.Process.(app.Database).Exec("DROP TABLE cart_items"))
	p.tap("add")
	assert.ErrorContains(t, <-p.crashes, "cart_items")
	assert.Equal(t, []string{"pending"}, p.column("SELECT state FROM outbox"))
}

func TestAReplyMayChangeOnlyMirroredTables(t *testing.T) {
	p := opened(t)
	p.shop.intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		reply := wire.Reply{Screen: screenAfter("x"), Changes: []wire.Change{{Table: "outbox", Row: map[string]any{"seq": 1}, Delete: true}}}
		return json.NewEncoder(w).Encode(reply) == nil
	})
	p.tap("add")
	assert.ErrorContains(t, <-p.crashes, "not a mirrored table")
}

func BenchmarkColdStart(b *testing.B) {
	p := newPhone(b)
	for b.Loop() {
		p.kill()
		require.NoError(b, os.RemoveAll(p.sys.DataDir))
		p.launch("one")
		p.settle()
	}
}

func BenchmarkTap(b *testing.B) {
	p := opened(b)
	for b.Loop() {
		p.tap("add")
		p.settle()
	}
}
