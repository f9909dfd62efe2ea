package ledger

import (
	"encoding/json"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/wire"
)

// firstAdd finds the first Add button of a screen.
func firstAdd(n wire.Node) string {
	if shop.ParseOp(n.Tap).Verb == shop.QuickAdd {
		return n.Tap
	}
	for _, child := range n.Children {
		if op := firstAdd(child); op != "" {
			return op
		}
	}
	return ""
}

func TestAnOperationIsAppliedOnceAndItsReplyRepeats(t *testing.T) {
	l := openAt(t, newPath(t), Options{})
	token := begin(t, l, "s")
	add := firstAdd(operate(t, l, token, "a", "browse:Audio", "").Screen.Root)
	first := operate(t, l, token, "b", add, "")
	refused := operate(t, l, token, "c", "order", "")
	operate(t, l, token, "d", "go:cart", "")

	assert.Equal(t, first, operate(t, l, token, "b", add, ""))
	assert.Equal(t, refused, operate(t, l, token, "c", "order", ""))
	assert.True(t, refused.Refused && refused.Revision == 3 && len(refused.Changes) == 0)
	state := stateOf(t, l, "s")
	assert.Equal(t, []string{"a", "b", "c", "d"}, state.Operations)
	assert.Equal(t, int64(1), state.Mirror[wire.TableCart][0]["quantity"])
	var sum summary
	require.NoError(t, json.Unmarshal(state.State, &sum))
	assert.Equal(t, sum.Cart, sum.CartDelta.Added)
	assert.Empty(t, sum.CartDelta.Removed)

	_, err := l.Operate(token, wire.Request{ID: "b", Op: "back"})
	require.ErrorIs(t, err, ErrConflict)
	_, err = l.Operate(token, wire.Request{Op: "back"})
	require.ErrorIs(t, err, ErrInvalid)
}

func TestTurnsComeInOrderAndRepeat(t *testing.T) {
	l := openAt(t, newPath(t), Options{})
	token := begin(t, l, "s")
	operate(t, l, token, "b", firstAdd(operate(t, l, token, "a", "browse:Audio", "").Screen.Root), "")
	confirm := api.Turn{Number: 1, Kind: api.TurnConfirm}
	first, err := l.NoteTurn("s", confirm)
	require.NoError(t, err)
	assert.Contains(t, first.Message, "turns 2 to 4")
	operate(t, l, token, "c", "go:cart", "")

	for _, step := range []struct {
		turn api.Turn
		want error
	}{
		{api.Turn{Number: 1, Kind: api.TurnWait}, ErrConflict},
		{api.Turn{Number: 3, Kind: api.TurnWait}, ErrConflict},
		{api.Turn{Number: 0, Kind: api.TurnWait}, ErrInvalid},
		{api.Turn{Number: 2, Kind: kindClosed}, ErrInvalid},
		{api.Turn{Number: 2, Kind: api.TurnComplete, Text: "$5"}, nil},
		{api.Turn{Number: 2, Kind: api.TurnComplete, Text: "$5"}, nil},
		{api.Turn{Number: 2, Kind: api.TurnComplete, Text: "$6"}, ErrConflict},
		{api.Turn{Number: 3, Kind: api.TurnComplete, Text: "$6"}, ErrConflict},
	} {
		_, err := l.NoteTurn("s", step.turn)
		require.ErrorIs(t, err, step.want, step.turn)
	}
	again, err := l.NoteTurn("s", confirm)
	require.NoError(t, err)
	assert.Equal(t, first, again)
	assert.Equal(t, "5", stateOf(t, l, "s").Verifiers[0].VerifierID)
}

func TestBeginAndEndRepeat(t *testing.T) {
	l := openAt(t, newPath(t), Options{})
	token := begin(t, l, "s")
	assert.Equal(t, token, begin(t, l, "s"))
	assert.NotEqual(t, token, begin(t, l, "other"))
	_, err := l.Begin("s", api.Task{TaskSummary: api.TaskSummary{ID: "another task"}})
	require.ErrorIs(t, err, ErrConflict)
	_, err = l.Begin("../s", taskOf(t, shop.Setup{}))
	require.ErrorIs(t, err, ErrInvalid)
	_, err = l.Bootstrap("s")
	require.ErrorIs(t, err, ErrUnknownSession, "a sid is no token")

	operate(t, l, token, "a", "go:cart", "")
	before := stateOf(t, l, "s")
	first, err := l.End("s")
	require.NoError(t, err)
	second, err := l.End("s")
	require.NoError(t, err)
	assert.JSONEq(t, string(first), string(second))
	assert.Equal(t, before, stateOf(t, l, "s"))
	_, err = l.Bootstrap(token)
	require.ErrorIs(t, err, ErrEnded)
	_, err = l.Begin("s", taskOf(t, shop.Setup{}))
	require.ErrorIs(t, err, ErrConflict)
}

func TestBackendStateIsJudgedOnceForEachEntry(t *testing.T) {
	l := openAt(t, newPath(t), Options{})
	token := begin(t, l, "s")
	first, err := l.State("s")
	require.NoError(t, err)
	second, err := l.State("s")
	require.NoError(t, err)
	assert.Same(t, &first[0], &second[0])
	operate(t, l, token, "a", "go:cart", "")
	assert.Equal(t, "1", stateOf(t, l, "s").Verifiers[0].VerifierID)
}

func TestAnAbandonedSessionExpiresForGood(t *testing.T) {
	now, path := time.Now(), newPath(t)
	l := openAt(t, path, Options{IdleTimeout: time.Hour, Now: func() time.Time { return now }})
	token := begin(t, l, "s")
	for i := range 3 {
		now = now.Add(59 * time.Minute)
		operate(t, l, token, strconv.Itoa(i), "go:cart", "")
	}
	now = now.Add(61 * time.Minute)
	_, err := l.Bootstrap(token)
	require.ErrorIs(t, err, ErrEnded)
	_, err = openAt(t, path, Options{}).State("s")
	require.ErrorContains(t, err, "idle for too long")
	stored, err := l.End("s")
	require.NoError(t, err)
	assert.Contains(t, string(stored), "go:cart")
}

func TestASessionHasALimitOfOperations(t *testing.T) {
	l := openAt(t, newPath(t), Options{})
	token := begin(t, l, "s")
	cached, _ := l.cache.Get(key{value: "s"})
	cached.operations = make([]string, MaxOperations)
	_, err := l.Operate(token, wire.Request{ID: "a", Op: "go:cart"})
	require.ErrorContains(t, err, "2000 operations at most")
}

func TestMemoryHoldsOnlyRecentOpenSessions(t *testing.T) {
	l := openAt(t, newPath(t), Options{})
	token := begin(t, l, "first")
	operate(t, l, token, "a", "go:cart", "")
	for i := range cacheSize / 2 {
		begin(t, l, strconv.Itoa(i))
	}
	assert.Equal(t, cacheSize, l.cache.Len())
	require.False(t, l.cache.Contains(key{value: "first"}))
	assert.Equal(t, int64(2), operate(t, l, token, "b", "back", "").Revision)
	_, err := l.End("first")
	require.NoError(t, err)
	assert.False(t, l.cache.Contains(key{token, true}))
}

// BenchmarkSession plays steps as a bridge does, and abandons every other
// session. Its heap stays level however many run: try -benchtime 100000x.
func BenchmarkSession(b *testing.B) {
	for _, steps := range []int{1, 10} {
		b.Run("steps="+strconv.Itoa(steps), func(b *testing.B) { benchmarkSession(b, steps) })
	}
}

func benchmarkSession(b *testing.B, steps int) {
	l := openAt(b, newPath(b), Options{})
	sessions := 0
	b.ReportAllocs()
	for b.Loop() {
		sessions++
		sid := strconv.Itoa(sessions)
		token := begin(b, l, sid)
		for turn := 1; turn <= steps; turn++ {
			_, err := l.NoteTurn(sid, api.Turn{Number: turn, Kind: api.TurnDevice})
			require.NoError(b, err)
			operate(b, l, token, strconv.Itoa(turn), []string{"back", "browse:Audio"}[turn%2], "")
			for range 2 {
				_, err = l.State(sid)
				require.NoError(b, err)
			}
		}
		if sessions%2 == 0 {
			_, err := l.End(sid)
			require.NoError(b, err)
		}
	}
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.HeapAlloc)/(1<<20), "heap-MiB")
}
