//go:build interop

package robolectric_test

import (
	"bytes"
	"context"
	"image"
	_ "image/jpeg"
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/android"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/device/driver/protocol"
	"github.com/cartproof/cartproof/internal/device/logcat"
	"github.com/cartproof/cartproof/internal/sim"
	"github.com/cartproof/cartproof/internal/sim/devserver"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/sim/robolectric"
	"github.com/cartproof/cartproof/internal/testkit/drivertest"
)

// converse plays one list of requests, and returns all that a server said. It keeps
// only the format and the size of a picture, as encoders differ.
func converse(t *testing.T, serve devserver.Serve) (said []any) {
	phone := drivertest.Start(t, sim.Options{DeviceServer: serve})
	require.NoError(t, phone.Device.Push(t.Context(), bytes.NewReader(android.Server()), "/data/local/tmp/s.jar", 0o444))
	server, err := phone.Device.Start(t.Context(), "CLASSPATH=/data/local/tmp/s.jar app_process / "+protocol.MainClass+" "+logcat.FollowCommand)
	require.NoError(t, err)
	defer server.Stop(context.WithoutCancel(t.Context()))
	require.NoError(t, server.Exchange(t.Context(), nil, protocol.ReadHello))

	ask := func(request protocol.Request) {
		request.Tree = true
		require.NoError(t, server.Exchange(t.Context(), request.Append(nil), func(stdout io.Reader) error {
			if len(request.Inputs) > 0 {
				done, err := protocol.ReadDone(stdout, request.ID)
				require.NoError(t, err)
				said = append(said, done)
			}
			seen, err := protocol.ReadSeen(stdout, request.ID)
			require.NoError(t, err)
			config, format, _ := image.DecodeConfig(bytes.NewReader(seen.Picture))
			said = append(said, []any{seen.Display, string(seen.Tree), seen.Problem, len(seen.Log) > 0, seen.LogGap, format, config.Width, config.Height, seen.Script})
			return nil
		}))
	}
	tap := protocol.Input{Kind: protocol.Touch, From: image.Pt(100, 200), To: image.Pt(100, 200)}
	hold, drag := tap, tap
	hold.Duration, drag.Duration, drag.To = 600*time.Millisecond, 100*time.Millisecond, image.Pt(300, 900)
	for i, inputs := range [][]protocol.Input{
		nil, {tap}, {hold}, {drag}, {tap, {Kind: protocol.Pause, Duration: time.Millisecond}, tap},
		{{Kind: protocol.AppendText, Text: "中文"}}, {{Kind: protocol.Type, Text: "Az 9%s~"}, {Kind: protocol.Press, Key: 67, Times: 2}},
		{{Kind: protocol.AppendText, Text: "😀"}}, {{Kind: protocol.SetText, Text: "é"}}, {{Kind: protocol.Type, Text: "é"}, tap},
	} {
		ask(protocol.Request{ID: i + 1, Inputs: inputs})
	}
	ask(protocol.Request{ID: 2, Inputs: []protocol.Input{tap}})
	phone.Inject(failures.LostInput, 1)
	ask(protocol.Request{ID: 20, Inputs: []protocol.Input{tap, tap}})
	for _, picture := range []protocol.Picture{{Wanted: true}, {Wanted: true, MaxSide: 333}, {Wanted: true, Exact: image.Pt(728, 1596)}, {Wanted: true, MaxSide: 1000, JPEGQuality: 50}} {
		ask(protocol.Request{ID: 21, Picture: picture})
	}
	for _, pieces := range [][]string{nil, {"never"}} {
		wait := protocol.Wait{Marker: drivertest.Package + ":id/root", Pieces: pieces, Quiet: 20 * time.Millisecond, Limit: time.Minute}
		script := protocol.Script{Shell: "exec sh", Setup: "a=1\n", Text: "echo $a; echo 2 >&2", Mark: "MARK", Limit: time.Minute}
		ask(protocol.Request{ID: 22, Wait: wait, Picture: protocol.Picture{Wanted: true, MaxSide: 100}, Script: script})
	}
	for _, text := range []string{"printf $a; cat", "exit", "echo gone"} {
		ask(protocol.Request{ID: 22, Script: protocol.Script{Text: text, Mark: "MARK", Limit: time.Minute}})
	}
	phone.Inject(failures.DumpNullRoot, 1)
	ask(protocol.Request{ID: 23})
	ask(protocol.Request{ID: 24, Inputs: []protocol.Input{{Kind: protocol.Press, Key: int(driver.Home), Times: 1}}})
	require.NoError(t, phone.CrashApp(drivertest.Package))
	ask(protocol.Request{ID: 25})
	return said
}

func TestInteropRealServerAnswersAsItsTwinDoes(t *testing.T) {
	want := converse(t, devserver.Twin)
	onEachServer(t, func(t *testing.T, _ int, server *robolectric.Server) {
		got := converse(t, server.Serve)
		require.Len(t, got, len(want))
		for i := range want {
			assert.Equal(t, want[i], got[i], "reply %d", i)
		}

		// To the real server, an edit that the phone drops is an action that fails and leaves the field as it was.
		phone := drivertest.Start(t, sim.Options{DeviceServer: server.Serve})
		builtin := driver.NewBuiltin(phone.Device, android.Server(), nil)
		defer builtin.Close()
		phone.Inject(failures.LostInput, 2)
		_, err := builtin.Type(t.Context(), driver.Typing{Text: "é"})
		assert.ErrorIs(t, err, driver.ErrTextRefused)
		_, err = builtin.Tap(t.Context(), 100, 200)
		assert.ErrorIs(t, err, driver.ErrUndelivered)
	})
}
