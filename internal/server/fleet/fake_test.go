package fleet

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/settle"
	"github.com/cartproof/cartproof/uitree"
)

const (
	ttl      = time.Minute
	wait     = `{"action_type": "wait"}`
	complete = `{"action_type": "status", "goal_status": "complete"}`
)

// fake is a device that shows one screen, and a backend whose task is never done.
type fake struct {
	rollout.Frontend
	name string
	// before holds what to do at the start of a call, by the method's name.
	before map[string]func()
}

func (f *fake) enter(method string) {
	if hook := f.before[method]; hook != nil {
		hook()
	}
}

func (f *fake) Name() string                              { return f.name }
func (f *fake) Ignores(action.Gesture) bool               { return false }
func (f *fake) HasDatabase() bool                         { f.enter("HasDatabase"); return false }
func (f *fake) Crashes(context.Context) ([]string, error) { return []string{}, nil }

func (f *fake) Reset(context.Context, *profile.Profile, api.Session) (map[string]string, error) {
	f.enter("Reset")
	return nil, nil
}

func (f *fake) Look(context.Context) (settle.Screen, error) {
	tree, err := uitree.Parse([]byte(`<hierarchy rotation="0"><node text="Buy" class="android.widget.Button" clickable="true" enabled="true" bounds="[0,0][100,100]"/></hierarchy>`))
	return settle.Screen{Tree: tree}, err
}

func (f *fake) Tasks(context.Context, api.Selection) (api.TaskList, error) {
	f.enter("Tasks")
	return api.TaskList{Tasks: []api.TaskSummary{{ID: "task"}}}, nil
}

func (f *fake) Open(_ context.Context, request api.OpenRequest) (api.Session, error) {
	var task api.Task
	task.ID, task.SuccessCriteriaID, task.MaxTurns = request.TaskID, "BUY", 10
	return api.Session{SID: request.SID, Task: task}, nil
}

func (f *fake) NoteTurn(context.Context, string, api.Turn) (api.TurnReply, error) {
	f.enter("NoteTurn")
	return api.TurnReply{}, nil
}

func (f *fake) StateReader(string) func(context.Context) (api.BackendState, error) {
	return func(context.Context) (api.BackendState, error) {
		return api.BackendState{Verifiers: []hybrid.Result{{VerifierID: "BUY", Status: hybrid.InProgress}}}, nil
	}
}

func (f *fake) CloseSession(context.Context, string) (api.Closed, error) { return api.Closed{}, nil }

// testFleet is a fleet of fakes.
type testFleet struct {
	*Fleet
	t     *testing.T
	fakes []*fake
	// starts gets each episode's id as soon as its start is published.
	starts chan string
	// afterStart, if set, is then called before the reset goes on.
	afterStart func()
}

// withFleet runs a test on a fake clock.
func withFleet(t *testing.T, size int, test func(t *testing.T, f *testFleet)) {
	synctest.Test(t, func(t *testing.T) {
		f := &testFleet{Fleet: New(Options{Out: t.TempDir()}), t: t, starts: make(chan string, 16)}
		for i := range size {
			device := &fake{name: fmt.Sprint(i), before: map[string]func(){}}
			f.fakes = append(f.fakes, device)
			f.Add(Phone, &rollout.Worker{
				Frontend: device, Target: rollout.Target{Profile: profile.Default(), Backend: device}, Out: f.options.Out, Listen: f.listen,
			}, true)
		}
		defer func() {
			now, cancel := context.WithCancel(t.Context())
			cancel()
			f.Drain(now)
		}()
		test(t, f)
	})
}

func (f *testFleet) listen(event rollout.Event) {
	if event.Type != rollout.EventStart {
		return
	}
	f.starts <- event.Episode.EpisodeID
	if f.afterStart != nil {
		f.afterStart()
	}
}

func (f *testFleet) reset(n int) ([]Episode, error) {
	return f.Reset(f.t.Context(), ResetRequest{Request: rollout.Request{TaskID: "task"}, N: n, TTL: ttl})
}

func (f *testFleet) mustReset() string {
	f.t.Helper()
	episodes, err := f.reset(1)
	require.NoError(f.t, err)
	return episodes[0].Metadata.EpisodeID
}

// resetInBackground returns the channel that gets the reset's error.
func (f *testFleet) resetInBackground(n int) <-chan error {
	ended := make(chan error, 1)
	go func() { _, err := f.reset(n); ended <- err }()
	return ended
}

// state waits until all is idle, and returns "running", "done" or the fault's code.
func (f *testFleet) state(id string) string {
	f.t.Helper()
	synctest.Wait()
	episode, err := f.Status(id)
	require.NoError(f.t, err)
	switch meta := episode.Metadata; {
	case meta.Fault != nil:
		return string(meta.Fault.Code)
	case meta.Running():
		return "running"
	}
	return "done"
}

func (f *testFleet) deviceStates() (states []State) {
	for _, device := range f.Devices() {
		states = append(states, device.State)
	}
	return states
}

func (*fake) Hint(context.Context, string, api.Screen) (api.Hint, error) {
	return api.Hint{}, api.ErrNoHints
}
