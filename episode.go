package cartproof

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"sync"

	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// Options say how an episode is played. The zero value has every default.
type Options struct {
	// Dialect is the model's language, such as "qwen3-vl", and brings its own defaults for the rest.
	Dialect string
	// Mode is what the agent sees: "dom" (elements and their text, the default), "cua" (a screenshot) or "both".
	Mode string
	// CoordSpace is "pixels", the default, or "norm1000", "norm999" or a size such as "540x1200".
	CoordSpace string
	// MaxTurns replaces the task's own limit.
	MaxTurns int

	// UI is the shop's interface: "classic", "varied", "varied:N" or "unseen". The default depends on the task.
	UI string
	// Level, unless it is zero, refuses a task of another. [Selection] lists those of one.
	Level int
	// Hazards is "none", "all" or a comma list. By default they are the task's own.
	Hazards string

	// ScreenshotFormat is "png", the default, or "jpeg", whose ScreenshotQuality is 80 by default.
	ScreenshotFormat  string
	ScreenshotQuality int
	// ScreenshotMaxSide shrinks screenshots to fit. Pixels are then those of the smaller picture.
	ScreenshotMaxSide int
	// Marks draws a box and the index of each element on the screenshot.
	Marks bool

	// History is how many earlier screens a prompt keeps, and SystemPrompt replaces its system message.
	History      *int
	SystemPrompt string

	// Task is a task of your own, as one line of a file of tasks. The task's id must then be "".
	Task json.RawMessage
	// From starts where another episode stood after a step. The task's id may then be "", and
	// options that are left out are that episode's. See also [Episode.Fork].
	From *From
	// StepsLeft has the expert play until so many steps remain. It is refused on evaluation tasks.
	StepsLeft int
}

// From is an EpisodeID under Config.Out, or an episode's folder, and a Step of it.
type From = trajectory.From

// Episode is one attempt at one task. It holds a device until it ends or is closed.
type Episode struct {
	env    *Env
	device *device

	mu      sync.Mutex
	episode *rollout.Episode
}

// ErrEnded is the error of a step in an episode that has its reward.
var ErrEnded = rollout.ErrEnded

// Reset waits for a free device, and starts a task on it.
func (e *Env) Reset(ctx context.Context, taskID string, options Options) (*Episode, error) {
	return e.reset(ctx, taskID, options, trajectory.Under(e.out))
}

// Fork waits for a free device, and starts an episode where this one stood after a step,
// which is the Turn of an observation. This one may go on or have ended, and needs no Config.Out.
func (e *Episode) Fork(ctx context.Context, step int, options Options) (*Episode, error) {
	options.From = &From{EpisodeID: e.ID(), Step: step}
	return e.env.reset(ctx, "", options, func(string) (*trajectory.Episode, error) {
		e.mu.Lock()
		defer e.mu.Unlock()
		return e.episode.Played()
	})
}

func (e *Env) reset(ctx context.Context, taskID string, options Options, find func(string) (*trajectory.Episode, error)) (*Episode, error) {
	request, err := rollout.Options(options).RequestIn(find)
	if err != nil {
		return nil, err
	}
	if (request.Fork != nil || request.Task != nil) && taskID != "" && taskID != request.TaskID {
		return nil, errors.New(`the options Task and From bring their own task; give "" as the task's id`)
	}
	request.TaskID = cmp.Or(taskID, request.TaskID)
	d, err := e.acquire(ctx)
	if err != nil {
		return nil, err
	}
	started, err := d.worker.Reset(ctx, request)
	if started == nil {
		e.free <- d // The backend refused the task, so the device was not used.
		return nil, err
	}
	episode := &Episode{env: e, device: d, episode: started}
	e.mu.Lock()
	e.running[episode] = true
	e.mu.Unlock()
	if err != nil || errors.Is(context.Cause(e.ctx), ErrClosed) {
		episode.Close()
		return nil, cmp.Or(exportError(err), ErrClosed)
	}
	return episode, nil
}

// ID names the episode, and its folder under Config.Out.
func (e *Episode) ID() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.episode.Metadata().EpisodeID
}

// Observation returns what the agent sees now.
func (e *Episode) Observation() Observation {
	e.mu.Lock()
	defer e.mu.Unlock()
	return exportObservation(e.episode.Reply())
}

// Prompt returns the chat for the next turn, as the JSON of the messages of an OpenAI-compatible
// request. Pass 0, or after an overflow one more than before. It is nil if there is none as short, and after the end.
func (e *Episode) Prompt(shorten int) json.RawMessage {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.episode.Ended() {
		return nil
	}
	messages := e.episode.Chat().Messages(shorten)
	if messages == nil {
		return nil
	}
	data, _ := json.Marshal(messages) // They are plain text.
	return data
}

// Hint is what the store's expert makes of an episode. Keep it from a policy.
type Hint struct {
	// Action is the expert's next, and Text the reply for it in the episode's dialect. Both are
	// "", and StepsToGo is nil, if the episode cannot be won.
	Action, Text Action
	Reason       string
	// StepsToGo counts the finish too. InTime is whether enough turns are left.
	StepsToGo *int
	InTime    bool
	Progress  float64
	// StateKey is equal for two moments of one task when their futures are, the turn apart.
	StateKey string
}

// Hint asks the expert. It changes nothing, but keeps the episode out of success rates.
// It is refused on evaluation tasks.
func (e *Episode) Hint(ctx context.Context) (Hint, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	given, err := e.episode.Hint(ctx)
	hint := Hint{Reason: given.Reason, InTime: given.InTime, Progress: given.Progress, StateKey: given.StateKey}
	if given.Action != nil {
		hint.Action, hint.Text, hint.StepsToGo = encode(*given.Action), Action(*given.Text), given.StepsToGo
	}
	return hint, exportError(err)
}

// Step takes one action. The verdict is nil until the episode ends. The error is
// ErrEnded, or else a *Fault that has made the episode void, as the end of ctx does.
func (e *Episode) Step(ctx context.Context, action Action) (Observation, *Verdict, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	defer e.releaseIfEnded()
	reply, err := e.episode.Step(ctx, []byte(action))
	return exportObservation(reply), exportVerdict(reply.Verdict), exportError(err)
}

// Close frees the episode's device. If the episode has not ended, it is void.
func (e *Episode) Close() { _ = e.abandon(fault.New(fault.Released, "it was closed before its end")) }

// abandon returns the fault that the episode has ended with, if any.
func (e *Episode) abandon(cause *fault.Fault) *Fault {
	e.mu.Lock()
	defer e.mu.Unlock()
	defer e.releaseIfEnded()
	e.episode.Abandon(context.Background(), cause)
	return exportFault(e.episode.Metadata().Fault)
}

// releaseIfEnded must be called with mu held.
func (e *Episode) releaseIfEnded() {
	if e.device == nil || !e.episode.Ended() {
		return
	}
	e.env.mu.Lock()
	delete(e.env.running, e)
	e.env.mu.Unlock()
	e.env.release(e.device, e.episode.Metadata().Fault)
	e.device = nil
}

// Agent chooses the next action. Its error voids the episode, with the fault AgentFailed.
type Agent func(ctx context.Context, observation Observation) (Action, error)

// Run resets a task, and lets the agent play it to its end.
func (e *Env) Run(ctx context.Context, taskID string, options Options, agent Agent) (Verdict, error) {
	episode, err := e.Reset(ctx, taskID, options)
	if err != nil {
		return Verdict{}, err
	}
	defer episode.Close()
	for observation := episode.Observation(); ; {
		action, err := agent(ctx, observation)
		if err != nil {
			return Verdict{}, episode.abandon(rollout.AgentFault(ctx, err))
		}
		var verdict *Verdict
		if observation, verdict, err = episode.Step(ctx, action); err != nil {
			return Verdict{}, err
		}
		if verdict != nil {
			return *verdict, nil
		}
	}
}
