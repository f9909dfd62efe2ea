package ledger

import (
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/wire"
)

func TestADeletedSessionIsUnknownToEveryProcessAndLeavesTheRestAlone(t *testing.T) {
	path := newPath(t)
	here, there := openAt(t, path, Options{}), openAt(t, path, Options{})
	token := begin(t, there, "old")
	operate(t, there, token, "a", "go:cart", "")
	operate(t, there, begin(t, there, "newest"), "a", "go:cart", "")

	deleted, err := here.Delete(t.Context(), []string{"old", "newest", "never"})
	require.NoError(t, err)
	assert.Equal(t, 1, deleted)
	begin(t, here, "next")
	_, err = there.State("old")
	require.ErrorIs(t, err, ErrUnknownSession)
	_, err = there.Operate(token, wire.Request{ID: "b", Op: "go:cart"})
	require.ErrorIs(t, err, ErrUnknownSession)
	assert.Equal(t, []int64{1, 0}, []int64{stateOf(t, there, "newest").Revision, stateOf(t, there, "next").Revision})
	for _, statement := range []string{"DELETE FROM entries", "DELETE FROM sessions"} {
		assert.ErrorContains(t, execute(t, path, statement), "append-only")
	}
	begin(t, there, "old")
	assert.Zero(t, stateOf(t, there, "old").Revision, "its name is free again")
}

func TestASessionEndsWhenItIsClosedOrLeftIdle(t *testing.T) {
	start := time.UnixMilli(1e12)
	now := start
	l := openAt(t, newPath(t), Options{IdleTimeout: time.Hour, Now: func() time.Time { return now }})
	begin(t, l, "closed")
	begin(t, l, "idle")
	token := begin(t, l, "live")
	now = now.Add(time.Minute)
	_, err := l.End("closed")
	require.NoError(t, err)
	operate(t, l, token, "a", "go:cart", "")
	now = start.Add(time.Hour + time.Second)
	for sid, want := range map[string]time.Time{"closed": start.Add(time.Minute), "idle": start.Add(time.Hour), "live": {}, "never": {}} {
		ended, err := l.EndedAt(t.Context(), sid)
		require.NoError(t, err)
		assert.Equal(t, want, ended, sid)
	}
}

func TestTheFileShrinksOnceMostOfItIsDeleted(t *testing.T) {
	path := newPath(t)
	l := openAt(t, path, Options{})
	const sessions = 2*pruneBatch + 1
	for i := range sessions {
		begin(t, l, strconv.Itoa(i))
		_, err := l.NoteTurn(strconv.Itoa(i), api.Turn{Number: 1, Kind: api.TurnComplete, Text: strings.Repeat("long ", 4000)})
		require.NoError(t, err)
	}
	var sids []string
	for sid, err := range l.SIDs(t.Context()) {
		require.NoError(t, err)
		sids = append(sids, sid)
	}
	deleted, err := l.Delete(t.Context(), sids)
	require.NoError(t, err)
	assert.Equal(t, sessions-1, deleted)
	require.NoError(t, l.Shrink(t.Context()))
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Less(t, info.Size(), int64(100_000))
	assert.Contains(t, string(stateOf(t, l, strconv.Itoa(sessions-1)).State), `"finished":true`)
}
