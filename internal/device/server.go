package device

import (
	"context"
	"image"
	"strconv"
	"time"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/devicedb"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/device/driver/protocol"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/profile"
)

// How long the device server waits before it answers anyway. A short deadline shortens them.
const (
	// eventQuiet is a little over the 100 ms for which Android holds back an event for changed content.
	eventQuiet = 120 * time.Millisecond
	// markerQuiet also covers a request to the backend, during which no event comes.
	markerQuiet = 400 * time.Millisecond
	waitLimit   = time.Second
	scriptLimit = 5 * time.Second
)

// serverState is what the bridge keeps for the builtin driver.
type serverState struct {
	picture protocol.Picture
	// markerID and description are the marker's when it was last seen, under that profile's marker.
	marker                *profile.Marker
	markerID, description string
	// noCrash is whether the reply that Look has just accepted showed a clean crash log.
	// It answers one call of Crashes, so that a second reads the log afresh.
	noCrash bool
	// plan is that of the script which the last request carried. output is what it printed, if
	// it followed the tree that Look has just accepted. That too answers one call, of Records.
	plan   *devicedb.Plan
	output *adb.Output
}

// ExpectScreenshots says how the next episode's screenshots are served, or with nil that it
// has none. The device server then makes them so, along with each tree.
func (b *Bridge) ExpectScreenshots(picture *action.Picture) {
	b.server.picture = protocol.Picture{}
	if picture != nil {
		exact := image.Pt(picture.Exact.Width, picture.Exact.Height)
		b.server.picture = protocol.Picture{Wanted: true, MaxSide: picture.MaxSide, Exact: exact, JPEGQuality: picture.JPEGQuality}
	}
}

// plan says what the next request waits for. It only saves looks: Look judges every
// screen by the same rules, whichever driver has read it.
func (b *Bridge) plan(input bool, events int) (protocol.Wait, protocol.Picture) {
	b.server.noCrash = false
	want, deadline := b.expected, b.profile.Settle.Deadline
	wait := protocol.Wait{Quiet: min(eventQuiet, deadline/20), Limit: min(waitLimit, deadline/4)}
	if !b.profile.CountsInputs() {
		// Such an app takes several looks, at the host's pace, and only the last is shown.
		if !input {
			wait = protocol.Wait{}
		}
		return wait, protocol.Picture{}
	}
	switch {
	case !want.pending:
		wait = protocol.Wait{}
	case want.place == inApp && !want.hidesKeyboard && b.server.marker == b.profile.Marker:
		if input && b.shown.place == inApp {
			want.inputs = b.shown.marker.inputs + events
		}
		wait.Marker, wait.Quiet = b.server.markerID, min(markerQuiet, deadline/20)
		wait.Pieces = awaitedPieces(b.server.marker, b.server.description, want)
	}
	return wait, b.server.picture
}

// script has the server read the database as soon as the screen has settled. That is of use only if the
// marker tells the server when that is, and the outbox tells us that the copy was not taken too soon.
func (b *Bridge) script() *driver.Script {
	b.server.plan, b.server.output = nil, nil
	if b.prepared == b.profile && b.profile.CountsInputs() && hasOutbox(b.profile) {
		b.server.plan = b.database.source.Plan()
	}
	plan := b.server.plan
	if plan == nil {
		return nil
	}
	return &driver.Script{Under: plan.Under, Setup: plan.Setup, Text: plan.Script, Limit: min(scriptLimit, b.profile.Settle.Deadline/4)}
}

// awaitedPieces rewrites an earlier description of the marker as the awaited one, and
// cuts it where a part cannot be foreseen.
func awaitedPieces(m *profile.Marker, description string, want expectation) []string {
	groups := m.Pattern.FindStringSubmatchIndex(description)
	pieces, at := make([]string, 1, 4), groups[0]
	for i, name := range m.Pattern.SubexpNames() {
		from, to := groups[2*i], groups[2*i+1]
		if name == "" || from < at {
			continue
		}
		last := &pieces[len(pieces)-1]
		switch before := description[at:from]; {
		case name == "state":
			*last += before + "idle"
		case name == "inputs" && !want.launched:
			*last += before + strconv.Itoa(want.inputs)
		default:
			*last += before
			pieces = append(pieces, "")
		}
		at = to
	}
	return pieces
}

// noteMarker keeps the form of the marker, for plan.
func (b *Bridge) noteMarker(seen screenState) {
	if seen.marker.found {
		b.server.marker, b.server.markerID, b.server.description = b.profile.Marker, seen.markerNode.ResourceID, seen.markerNode.Description
	}
}

// noteAccepted is told of each screen that Look returns.
func (b *Bridge) noteAccepted(seen screenState) {
	if server, ok := b.driver.(*driver.Builtin); ok {
		b.noteMarker(seen)
		b.server.noCrash = !server.MayHaveCrashed()
		if output, ran := server.ScriptOutput(); ran {
			b.server.output = &output
		}
	}
}

// startServer is for a bridge that has settled on the builtin driver.
func (b *Bridge) startServer(ctx context.Context) error {
	if b.driver == nil {
		b.useServer(driver.NewBuiltin(b.device, b.options.ServerJar, b.options.WrapServer))
	}
	return b.driver.(*driver.Builtin).Start(ctx)
}

func (b *Bridge) useServer(server *driver.Builtin) {
	server.Plan, server.Script = b.plan, b.script
	b.driver, b.choice = server, driver.BuiltinName
}
