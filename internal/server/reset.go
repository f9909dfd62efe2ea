package server

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"math/rand/v2"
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
	defaultQuality = 80
	maxLabelLength = 256
)

// ResetRequest chooses a task, by its id or from a selection, and says how to serve it.
type ResetRequest struct {
	TaskID string `json:"task_id,omitempty" maxLength:"256"`
	Family string `json:"family,omitempty" maxLength:"256" doc:"A family, a comma list, or all."`
	Tier   string `json:"tier,omitempty" maxLength:"256" doc:"A tier, a comma list, or all."`
	Split  string `json:"split,omitempty" maxLength:"256" doc:"By default, eval."`
	Seed   *int64 `json:"seed,omitempty" minimum:"0" maximum:"9007199254740991" doc:"The task's place in the selection, which starts again at its end. By default, random."`
	EnvID  string `json:"env_id,omitempty" maxLength:"256" doc:"The profile. By default, the server's first."`

	Frontend   fleet.Kind `json:"frontend,omitempty" enum:"phone,browser" doc:"By default phone, unless the server has only browsers."`
	Mode       string     `json:"mode,omitempty" enum:"dom,cua,both"`
	CoordSpace string     `json:"coord_space,omitempty" maxLength:"32" doc:"pixels, norm1000, norm999 or WxH."`
	MaxTurns   int        `json:"max_turns,omitempty" minimum:"1" maximum:"1000" doc:"By default, the task's own."`

	ScreenshotFormat  string `json:"screenshot_format,omitempty" enum:"png,jpeg"`
	ScreenshotQuality int    `json:"screenshot_quality,omitempty" minimum:"1" maximum:"100" doc:"Of a JPEG; by default 80."`
	ScreenshotMaxSide int    `json:"screenshot_max_side,omitempty" minimum:"64" maximum:"8192" doc:"Shrinks screenshots to fit. Pixels are then those of the smaller picture."`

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
	started, err := s.start(ctx, GroupRequest{in.Body, 1}, in.Inlining)
	if err != nil {
		return nil, err
	}
	return ok(started[0])
}

func (s *Server) resetGroup(ctx context.Context, in *struct {
	Inlining
	Body GroupRequest
}) (*reply[Group], error) {
	started, err := s.start(ctx, in.Body, in.Inlining)
	if err != nil {
		return nil, err
	}
	return ok(Group{started})
}

// Start resets the episodes of a request that is within its schema's bounds.
func (s *Server) start(ctx context.Context, request GroupRequest, inlining Inlining) ([]Started, error) {
	reset, err := s.order(ctx, request)
	if err != nil {
		return nil, err
	}
	snapshots, err := s.Fleet.Reset(ctx, reset)
	if err != nil {
		return nil, err
	}
	started := make([]Started, len(snapshots))
	for i, s := range snapshots {
		started[i] = Started{
			EpisodeID: s.Metadata.EpisodeID, GroupID: s.Metadata.GroupID, TaskID: s.Metadata.ID,
			StartStateHash: s.Metadata.StartStateHash, EnvFingerprint: s.Metadata.EnvFingerprint,
			Observation: inlining.apply(s.Reply.Observation), Verifiers: s.Reply.Verifiers, DeviceDB: s.Reply.DeviceDB,
		}
	}
	return started, nil
}

func (s *Server) order(ctx context.Context, r GroupRequest) (request fleet.ResetRequest, err error) {
	request = fleet.ResetRequest{
		N: r.N, Kind: r.Frontend, TTL: seconds(r.LeaseTTL, defaultTTL), Wait: seconds(r.Wait, defaultWait), RequestID: r.RequestID, Digest: r.digest(),
		Request: rollout.Request{
			Mode: action.Mode(r.Mode), MaxTurns: r.MaxTurns, Owner: r.Owner, Labels: r.Labels,
			Picture: action.Picture{MaxSide: r.ScreenshotMaxSide},
		},
	}
	if r.ScreenshotFormat == "jpeg" {
		request.Picture.JPEGQuality = cmp.Or(r.ScreenshotQuality, defaultQuality)
	}
	for key, value := range r.Labels {
		if max(len(key), len(value)) > maxLabelLength {
			return request, invalid("labels.%.40s: a key or a value is at most %d bytes long", key, maxLabelLength)
		}
	}
	if request.Space, err = action.ParseSpace(r.CoordSpace); err != nil {
		return request, invalid("coord_space: %v", err)
	}
	if request.Target, err = s.target(r.EnvID); err != nil {
		return request, err
	}
	request.TaskID, err = r.chooseTask(ctx, request.Target.Backend)
	return request, err
}

// digest leaves out wait_s, which a client may shorten as its own deadline nears.
func (r GroupRequest) digest() string {
	r.Wait = nil
	text, _ := json.Marshal(r) // It has just been decoded.
	sum := sha256.Sum256(text)
	return string(sum[:])
}

func (r ResetRequest) chooseTask(ctx context.Context, backend api.TaskLister) (string, error) {
	if r.TaskID != "" {
		if r.Family != "" || r.Tier != "" {
			return "", invalid("task_id: give either it, or family or tier")
		}
		return r.TaskID, nil
	}
	selection := api.Selection{Families: commaList(r.Family), Tiers: commaList(r.Tier), Split: r.Split, Offset: int(rand.Int32()), N: 1}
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
