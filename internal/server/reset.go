package server

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/server/fleet"
)

const (
	defaultTTL     = 300 * time.Second
	defaultWait    = 30 * time.Second
	maxLabelLength = 256
)

// ResetRequest chooses a task, by its id or from a selection, and says how to serve it.
type ResetRequest struct {
	TaskID string `json:"task_id,omitempty" maxLength:"256"`
	Family string `json:"family,omitempty" maxLength:"256" doc:"A family, a comma list, or all."`
	Tier   string `json:"tier,omitempty" maxLength:"256" doc:"A tier, a comma list, or all."`
	Split  string `json:"split,omitempty" maxLength:"256" doc:"By default that of task_id, else train-pool. A task_id of another split is refused."`
	Seed   *int64 `json:"seed,omitempty" minimum:"0" maximum:"9007199254740991" doc:"The task's place in the selection, which starts again at its end. By default, random."`
	EnvID  string `json:"env_id,omitempty" maxLength:"256" doc:"The profile. By default, the server's first."`

	Frontend fleet.Kind `json:"frontend,omitempty" enum:"phone,browser" doc:"By default phone, unless the server has only browsers."`
	rollout.Options

	RequestID string            `json:"request_id,omitempty" maxLength:"256" doc:"A repeat by the same owner gets the first reply."`
	Owner     string            `json:"owner,omitempty" maxLength:"256" doc:"Who shares the queue fairly with others, and can renew or release all that it holds."`
	Labels    map[string]string `json:"labels,omitempty" maxProperties:"32" doc:"Recorded, and used to filter the stream. Keys and values are at most 256 bytes."`
	LeaseTTL  *float64          `json:"lease_ttl_s,omitempty" exclusiveMinimum:"0" maximum:"86400" doc:"Seconds without a step or a heartbeat after which the episode is void; by default 300."`
	Wait      *float64          `json:"wait_s,omitempty" minimum:"0" maximum:"3600" doc:"Seconds to wait for free devices; by default 30."`
}

// GroupRequest asks for several episodes of one task.
type GroupRequest struct {
	ResetRequest
	N int `json:"n" minimum:"1" maximum:"1024"`
}

// Started is a new episode.
type Started struct {
	EpisodeID      string              `json:"episode_id"`
	GroupID        string              `json:"group_id,omitempty"`
	TaskID         string              `json:"task_id"`
	Split          string              `json:"split"`
	PrefixSteps    int                 `json:"prefix_steps,omitempty" doc:"The steps that from or steps_left has played already."`
	StartStateHash string              `json:"start_state_hash"`
	EnvFingerprint string              `json:"env_fingerprint"`
	Observation    *action.Observation `json:"observation"`
	Verifiers      []hybrid.Result     `json:"verifiers"`
	DeviceDB       trajectory.DeviceDB `json:"device_db"`
}

// Group is the reply to a GroupRequest.
type Group struct {
	Episodes []Started `json:"episodes"`
}

// Inlining lets a client fetch screenshots as plain bytes instead.
type Inlining struct {
	Omit bool `query:"omit_screenshot" doc:"Leaves the screenshot out of the observation."`
}

func (i Inlining) apply(shown *action.Observation) *action.Observation {
	if !i.Omit || shown == nil {
		return shown
	}
	bare := *shown
	bare.Screenshot = nil
	return &bare
}

func (s *Server) reset(ctx context.Context, in *struct {
	Inlining
	Body ResetRequest
}) (*reply[Started], error) {
	episodes, err := s.startEpisodes(ctx, in.Body, 1)
	if err != nil {
		return nil, err
	}
	return ok(in.started(episodes[0]))
}

func (s *Server) resetGroup(ctx context.Context, in *struct {
	Inlining
	Body GroupRequest
}) (*reply[Group], error) {
	episodes, err := s.startEpisodes(ctx, in.Body.ResetRequest, in.Body.N)
	if err != nil {
		return nil, err
	}
	var group Group
	for _, episode := range episodes {
		group.Episodes = append(group.Episodes, in.started(episode))
	}
	return ok(group)
}

func (i Inlining) started(e fleet.Episode) Started {
	return Started{
		EpisodeID: e.Metadata.EpisodeID, GroupID: e.Metadata.GroupID, TaskID: e.Metadata.ID, Split: e.Metadata.Split, PrefixSteps: e.Metadata.PrefixSteps,
		StartStateHash: e.Metadata.StartStateHash, EnvFingerprint: e.Metadata.EnvFingerprint,
		Observation: i.apply(e.Reply.Observation), Verifiers: e.Reply.Verifiers, DeviceDB: e.Reply.DeviceDB,
	}
}

// startEpisodes takes a request that has been checked against its schema.
func (s *Server) startEpisodes(ctx context.Context, r ResetRequest, n int) ([]fleet.Episode, error) {
	for key, value := range r.Labels {
		if max(len(key), len(value)) > maxLabelLength {
			return nil, invalid("labels.%.40s: a key or a value is at most %d bytes long", key, maxLabelLength)
		}
	}
	request, err := r.RequestIn(s.Fleet.Read)
	if err != nil {
		return nil, err
	}
	envID := r.EnvID
	if request.Fork != nil {
		envID = cmp.Or(envID, request.Fork.Parent.Metadata.EnvID)
	}
	request.Owner, request.Labels = r.Owner, r.Labels
	if request.Target, err = s.target(envID); err != nil {
		return nil, err
	}
	if request.TaskID, err = r.chooseTask(ctx, request); err != nil {
		return nil, err
	}
	return s.Fleet.Reset(ctx, fleet.ResetRequest{
		Request: request, N: n, Kind: r.Frontend, TTL: seconds(r.LeaseTTL, defaultTTL), Wait: seconds(r.Wait, defaultWait),
		RequestID: r.RequestID, Digest: GroupRequest{r, n}.digest(),
	})
}

// digest leaves out wait_s, which a client may shorten as its own deadline nears.
func (r GroupRequest) digest() string {
	r.Wait = nil
	text, _ := json.Marshal(r) // It has just been decoded.
	sum := sha256.Sum256(text)
	return string(sum[:])
}

func (r ResetRequest) chooseTask(ctx context.Context, request rollout.Request) (string, error) {
	backend := request.Target.Backend
	switch {
	case request.Fork != nil:
		return request.TaskID, r.checkParent(request.Fork.Parent.Task.TaskSummary)
	case request.Task != nil && r.TaskID+r.Family+r.Tier+r.Split != "":
		return "", invalid("task: give either it, or task_id, family, tier or split")
	case request.Task != nil:
		return "", nil
	case r.TaskID != "" && r.Family+r.Tier != "":
		return "", invalid("task_id: give either it, or family or tier")
	case r.TaskID != "":
		return r.TaskID, r.checkSplit(ctx, backend)
	}
	selection := api.Selection{Families: commaList(r.Family), Tiers: commaList(r.Tier), Split: r.Split, Level: r.Level, Offset: int(rand.Int32()), N: 1}
	if r.Split == "" {
		var err error
		if selection.Split, err = api.TrainingSplit(ctx, backend); err != nil {
			return "", fromBackend(err)
		}
	}
	if r.Seed != nil {
		// Consecutive seeds then give distinct tasks, and cover a split exactly.
		selection.Offset = int(*r.Seed)
	}
	list, err := backend.Tasks(ctx, selection)
	if err != nil {
		return "", fromBackend(err)
	}
	if len(list.Tasks) == 0 {
		return "", fault.New(fault.BackendFailed, "the backend listed no task at offset %d; past its end, a selection must start again", selection.Offset)
	}
	return list.Tasks[0].ID, nil
}

// checkSplit refuses a task_id beside a split that it is not in.
func (r ResetRequest) checkSplit(ctx context.Context, backend rollout.Backend) error {
	if r.Split == "" {
		return nil
	}
	task, err := rollout.Request{TaskID: r.TaskID}.Summary(ctx, backend)
	if err != nil {
		return fromBackend(err)
	}
	if task.Split != "" && !strings.EqualFold(task.Split, r.Split) {
		return invalid("split: the task %s is in %s, not %.40q; leave out split or task_id", r.TaskID, task.Split, r.Split)
	}
	return nil
}

// checkParent refuses a choice of tasks that the parent's task is not among.
func (r ResetRequest) checkParent(task api.TaskSummary) error {
	among := func(list, name string) bool {
		return name != "" && slices.ContainsFunc(commaList(list), func(one string) bool { return strings.EqualFold(one, name) || strings.EqualFold(one, "all") })
	}
	var option string
	switch {
	case r.TaskID != "" && r.TaskID != task.ID:
		option = "task_id"
	case r.Family+r.Tier != "" && !among(r.Family, task.Family) && !among(r.Tier, task.Tier):
		option = "family or tier"
	case r.Split != "" && !strings.EqualFold(r.Split, task.Split):
		option = "split"
	default:
		return nil
	}
	return invalid("from: a fork keeps its parent's task, %s; leave out %s", task.ID, option)
}

func (s *Server) target(envID string) (*rollout.Target, error) {
	var known []string
	for i, target := range s.Env.Targets {
		if envID == "" || envID == target.Profile.EnvID {
			return &s.Env.Targets[i], nil
		}
		known = append(known, target.Profile.EnvID)
	}
	return nil, invalid("env_id: %.40q is not one of %q", envID, known)
}

func commaList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}

func seconds(given *float64, fallback time.Duration) time.Duration {
	if given == nil {
		return fallback
	}
	return time.Duration(*given * float64(time.Second))
}
