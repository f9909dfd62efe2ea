package server_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/server/stream"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

func dial(t testing.TB, s *servertest.Server, query string, header http.Header) (*websocket.Conn, int) {
	t.Helper()
	conn, response, _ := websocket.DefaultDialer.DialContext(t.Context(), "ws"+strings.TrimPrefix(s.Base, "http")+stream.Path+query, header)
	require.NotNil(t, response)
	require.NoError(t, response.Body.Close())
	if conn != nil {
		t.Cleanup(func() { _ = conn.Close() })
		require.NoError(t, conn.SetReadDeadline(time.Now().Add(servertest.Patience)))
	}
	return conn, response.StatusCode
}

func listen(t testing.TB, s *servertest.Server, query string) *websocket.Conn {
	t.Helper()
	conn, status := dial(t, s, query, http.Header{"Authorization": {"Bearer " + servertest.Key}})
	require.Equal(t, http.StatusSwitchingProtocols, status)
	return conn
}

// readAll reads until the server closes, and returns each event as "seq type".
func readAll(conn *websocket.Conn) (names []string, events []stream.Event) {
	for {
		var event stream.Event
		if conn.ReadJSON(&event) != nil {
			return names, events
		}
		names, events = append(names, fmt.Sprint(event.Seq, " ", event.Type)), append(events, event)
	}
}

func TestTheStreamHasEveryVerdictAndFilters(t *testing.T) {
	s := withPhones(t, 2)
	all := listen(t, s, "")
	rewarded := s.Reset(checkout(servertest.Object{"labels": servertest.Object{"run": "7"}})).EpisodeID
	s.Step(rewarded, scroll)
	s.Step(rewarded, complete)
	void := s.Reset(checkout(nil)).EpisodeID
	require.NoError(t, s.Env.Phones()[1].Sim.CrashApp(wire.Package))
	s.TryStep(void, wait)

	filters := map[string][]string{
		"?after=5":                               {"6 step", "7 fault"},
		"?after=0&episode=" + void:               {"5 start", "6 step", "7 fault"},
		"?after=0&device=sim-1&type=start,end":   {"5 start"},
		"?after=2&label=run%3D7":                 {"3 step", "4 end"},
		"?after=0&verifier=NO_CRASH&status=FAIL": {"6 step", "7 fault"},
		"?after=0&status=FAIL&type=step":         {"3 step", "6 step"},
		"":                                       nil,
	}
	readers := map[string]*websocket.Conn{}
	for query := range filters {
		readers[query] = listen(t, s, query)
	}
	// A reader that is still joining when the log closes gets nothing, and resumes elsewhere.
	s.Step(s.Reset(servertest.Object{"tier": "t1", "owner": "last"}).EpisodeID, wait)
	s.Stop()
	for query, want := range filters {
		names, events := readAll(readers[query])
		for i, event := range events {
			if event.Owner == "last" {
				names = names[:i]
				break
			}
		}
		assert.Equal(t, strings.Join(want, ","), strings.Join(names, ","), query)
	}

	names, events := readAll(all)
	require.Equal(t, []string{"1 start", "2 step", "3 step", "4 end", "5 start", "6 step", "7 fault"}, names[:7])
	row, _ := hybrid.Find(events[1].Verifiers, "VU-CHECKOUT")
	assert.NotEmpty(t, row.Checks, "the stream gets full rows")
	assert.Equal(t, new(-1.0), events[3].TerminalReward)
	assert.Nil(t, events[6].Verdict)
	assert.NotNil(t, events[6].Fault)
}

func TestAReaderThatFallsBehindIsToldSo(t *testing.T) {
	s := servertest.Start(t, server.Options{StreamBytes: 1})
	s.Step(s.Reset(checkout(nil)).EpisodeID, complete)
	var gap stream.Event
	require.NoError(t, listen(t, s, "?after=1").ReadJSON(&gap))
	assert.Equal(t, []any{stream.Gap, uint64(1), uint64(2)}, []any{gap.Type, *gap.After, gap.Seq})
}

func TestTheStreamChecksKeyOriginAndQuery(t *testing.T) {
	s := withPhones(t, 1)
	browser := func(key, origin string) int {
		_, status := dial(t, s, "", http.Header{
			"Origin": {origin}, "Sec-WebSocket-Protocol": {"cartproof, key." + base64.RawURLEncoding.EncodeToString([]byte(key))},
		})
		return status
	}
	assert.Equal(t, http.StatusSwitchingProtocols, browser(servertest.Key, s.Base))
	assert.Equal(t, http.StatusUnauthorized, browser("wrong", s.Base))
	assert.Equal(t, http.StatusForbidden, browser(servertest.Key, "http://elsewhere.example"))
	for _, query := range []string{"statu=FAIL", "status=fail", "after=-1", "label=run"} {
		s.Call(get, stream.Path+"?"+query, nil).Refused(http.StatusUnprocessableEntity, server.CodeInvalid)
	}
}

func TestAReaderThatAnswersNoPingIsDropped(t *testing.T) {
	conn := listen(t, servertest.Start(t, server.Options{PingEvery: 50 * time.Millisecond}), "")
	conn.SetPingHandler(func(string) error { return nil })
	_, _, err := conn.ReadMessage()
	assert.True(t, websocket.IsCloseError(err, websocket.CloseAbnormalClosure), err)
}

func TestAReaderFollowsAcrossARestart(t *testing.T) {
	first := withPhones(t, 1)
	connections, seen := make(chan error, 16), make(chan uint64, 16)
	reader := stream.Reader{URL: first.Base, Key: servertest.Key, OnState: func(lost error) { connections <- lost }}
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		ended <- reader.Follow(ctx, func(event stream.Event, _ []byte) error { seen <- event.Seq; return nil })
	}()
	require.NoError(t, <-connections)
	first.Step(first.Reset(checkout(nil)).EpisodeID, complete)
	assert.Equal(t, []uint64{1, 2, 3}, []uint64{<-seen, <-seen, <-seen})
	first.Stop()

	s := servertest.Start(t, server.Options{Listen: strings.TrimPrefix(first.Base, "http://"), Env: env.Options{Out: first.Out}})
	s.Step(s.Reset(checkout(nil)).EpisodeID, complete)
	assert.Equal(t, []uint64{4, 5, 6}, []uint64{<-seen, <-seen, <-seen})
	cancel()
	assert.ErrorIs(t, <-ended, context.Canceled)
}
