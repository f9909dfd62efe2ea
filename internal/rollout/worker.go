// Package rollout runs episodes: it checks an action, has it performed, waits for
// both witnesses, asks the gate, and records and publishes the step.
package rollout

import (
	"context"
	"encoding/json"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/settle"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// Frontend is where an agent acts: a phone, or a browser. It serves one episode
// at a time, and its errors, all but those of Check, are faults.
type Frontend interface {
	settle.Device
	// Name identifies the device in trajectories and metrics.
	Name() string
	// HasDatabase is false where there is no second witness, whatever the profile says.
	HasDatabase() bool
	// Reset starts the app in a new session. It returns the versions of the app and
	// of the action executor.
	Reset(ctx context.Context, p *profile.Profile, session api.Session) (map[string]string, error)
	// Check refuses, as an invalid action, a gesture that cannot be made on the
	// screen that Look last returned.
	Check(g action.Gesture) error
	// Ignores reports whether a gesture that Check lets through would send nothing. It is
	// then not performed, and is no device action.
	Ignores(g action.Gesture) bool
	// Perform makes the gesture at most once. If it turns out to be invalid after
	// a part of it has been made, invalid says why.
	Perform(ctx context.Context, g action.Gesture) (invalid string, err error)
	// Screenshot returns a PNG file, or one that is ready to serve. Its error may be a settle.FailedRead.
	Screenshot(ctx context.Context) ([]byte, error)
}

// Backend is the first witness: the store behind the app. *api.Client implements
// it over HTTP, and package api documents each call.
type Backend interface {
	api.TaskLister
	Open(ctx context.Context, request api.OpenRequest) (api.Session, error)
	NoteTurn(ctx context.Context, sid string, turn api.Turn) (api.TurnReply, error)
	// StateReader returns a function that reads one session's current state.
	StateReader(sid string) func(context.Context) (api.BackendState, error)
	Hint(ctx context.Context, sid string, screen api.Screen) (api.Hint, error)
	CloseSession(ctx context.Context, sid string) (api.Closed, error)
}

// Target is an app under test: its profile, and the backend that the profile names.
type Target struct {
	Profile *profile.Profile
	Backend Backend
}

// Worker runs episodes on one front end, one after another.
type Worker struct {
	Frontend Frontend
	// Target is used unless a request has its own.
	Target Target
	// Out is the folder for trajectories. If it is empty, none is written.
	Out string
	// Descriptors, if set, is shared by all the workers that write there.
	Descriptors *trajectory.DescriptorLimit
	// Record says how much of each episode is kept there, and Origin who wrote it.
	Record trajectory.Record
	Origin trajectory.Origin
	// Listen, if set, is told of each event once it is on disk. It must not block,
	// nor change what it is given.
	Listen func(Event)
	// Queue, if set, is where each reset and step waits for a place, before any deadline starts.
	Queue *Queue
}

// Request asks for an episode.
type Request struct {
	// The task is TaskID's, unless Task defines one, as a line of a file of tasks does, or Fork has one.
	TaskID string
	Task   json.RawMessage
	Fork   *Fork
	// StepsLeft, unless it is zero, has the expert play until so many steps remain.
	StepsLeft int
	// Variation is applied by the backend. Level, unless it is zero, must be the task's.
	Variation api.Variation
	Level     int

	Target  *Target
	Dialect action.Dialect
	// History and SystemPrompt, if set, replace the dialect's.
	History      *int
	SystemPrompt string
	// Mode is DOM when empty.
	Mode  action.Mode
	Space action.Space
	// MaxTurns replaces the task's own, unless it is zero.
	MaxTurns int
	// If Picture shrinks the screenshots and Space is zero, coordinates are the
	// pixels of the picture that the agent sees.
	Picture action.Picture

	// The rest is only recorded.
	Group  string
	Agent  string
	Owner  string
	Labels map[string]string
}

// EventType says what happened to an episode.
type EventType string

// An episode publishes one EventStart, an EventStep for each step, and then either
// EventEnd or EventFault.
const (
	EventStart EventType = "start"
	EventStep  EventType = "step"
	EventEnd   EventType = "end"
	EventFault EventType = "fault"
)

// Event is one moment of an episode.
type Event struct {
	Type    EventType
	Episode trajectory.Metadata
	// Step has the full rows. For EventStart it is the reset, step 0; for EventEnd
	// and EventFault it is nil.
	Step *trajectory.Step
}
