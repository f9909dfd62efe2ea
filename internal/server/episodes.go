package server

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/server/fleet"
)

// StepRequest is one action.
type StepRequest struct {
	Action json.RawMessage `json:"action" doc:"An object, a Qwen tool call, or a model's text that holds one. A bad action uses a turn as an invalid action, and is never an error."`
	Turn   *int            `json:"turn,omitempty" minimum:"0" doc:"The observation's turn. A repeat gets the first reply and does not act again."`
}

// UnmarshalJSON refuses unknown fields: a misspelt turn would make retries act twice.
func (r *StepRequest) UnmarshalJSON(data []byte) error {
	type plain StepRequest
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode((*plain)(r))
}

// EpisodeStatus is an episode's metadata, with its latest rows.
type EpisodeStatus struct {
	trajectory.Metadata
	Status         string          `json:"status" enum:"running,done,void"`
	Done           bool            `json:"done"`
	Truncated      bool            `json:"truncated"`
	InvalidAction  bool            `json:"invalid_action" doc:"Whether the latest action was refused."`
	LeaseExpiresAt *time.Time      `json:"lease_expires_at"`
	Verifiers      []hybrid.Result `json:"verifiers"`
	// Observation is given for one episode, and not in lists.
	Observation *action.Observation `json:"observation,omitempty" doc:"The latest, without its screenshot."`
}

// EpisodeList holds live episodes, oldest first.
type EpisodeList struct {
	Episodes []EpisodeStatus `json:"episodes"`
}

// EpisodePath names an episode.
type EpisodePath struct {
	ID string `path:"id"`
}

type ownerQuery struct {
	Owner string `query:"owner" required:"true" minLength:"1"`
}

func (s *Server) step(_ context.Context, in *struct {
	EpisodePath
	Inlining
	Body StepRequest
}) (*reply[rollout.Reply], error) {
	switch {
	case in.Body.Action == nil:
		return nil, invalid(`action: it is missing; send {"action": {"action_type": ...}}`)
	case in.Body.Turn != nil && *in.Body.Turn < 0:
		return nil, invalid("turn: it counts from 0")
	}
	result, err := s.Fleet.Step(in.ID, in.Body.Action, in.Body.Turn)
	if err != nil {
		return nil, err
	}
	result.Observation = in.apply(result.Observation)
	return ok(result)
}

func (s *Server) status(_ context.Context, in *EpisodePath) (*reply[EpisodeStatus], error) {
	return describe(s.Fleet.Status(in.ID))
}

func (s *Server) release(_ context.Context, in *EpisodePath) (*reply[EpisodeStatus], error) {
	return describe(s.Fleet.Release(in.ID))
}

func (s *Server) heartbeat(_ context.Context, in *EpisodePath) (*reply[EpisodeStatus], error) {
	return describe(s.Fleet.Heartbeat(in.ID))
}

func (s *Server) list(_ context.Context, in *struct {
	Owner string `query:"owner" doc:"By default, everyone."`
}) (*reply[EpisodeList], error) {
	if in.Owner == "" {
		return describeAll(s.Fleet.Live(nil))
	}
	return describeAll(s.Fleet.Live(&in.Owner))
}

func (s *Server) releaseOwner(_ context.Context, in *ownerQuery) (*reply[EpisodeList], error) {
	return describeAll(s.Fleet.ReleaseAll(in.Owner))
}

func (s *Server) heartbeatOwner(_ context.Context, in *ownerQuery) (*reply[EpisodeList], error) {
	return describeAll(s.Fleet.HeartbeatAll(in.Owner))
}

type picture struct {
	ContentType string `header:"Content-Type"`
	Body        []byte
}

func (s *Server) screenshot(_ context.Context, in *struct {
	EpisodePath
	Turn int `query:"turn" default:"-1" minimum:"-1" doc:"The observation's turn; by default, the latest."`
}) (*picture, error) {
	turn := &in.Turn
	if in.Turn < 0 {
		turn = nil
	}
	file, err := s.Fleet.Screenshot(in.ID, turn)
	if err != nil {
		return nil, err
	}
	if len(file) == 0 {
		return nil, refuse(http.StatusNotFound, CodeNotFound, "that turn has no screenshot; they are taken in the modes cua and both")
	}
	return &picture{ContentType: http.DetectContentType(file), Body: file}, nil
}

func describe(e fleet.Episode, err error) (*reply[EpisodeStatus], error) {
	if err != nil {
		return nil, err
	}
	status := statusOf(e)
	status.Observation = Inlining{Omit: true}.apply(e.Reply.Observation)
	return ok(status)
}

func describeAll(episodes []fleet.Episode) (*reply[EpisodeList], error) {
	list := EpisodeList{Episodes: make([]EpisodeStatus, len(episodes))}
	for i, e := range episodes {
		list.Episodes[i] = statusOf(e)
	}
	return ok(list)
}

func statusOf(e fleet.Episode) EpisodeStatus {
	status := EpisodeStatus{Metadata: e.Metadata, Done: e.Reply.Done, Truncated: e.Reply.Truncated, Verifiers: e.Reply.Verifiers}
	status.InvalidAction = e.Reply.InvalidAction
	switch {
	case e.Metadata.Fault != nil:
		status.Status = "void"
	case e.Reply.Done:
		status.Status = "done"
	default:
		status.Status = "running"
	}
	if !e.Expires.IsZero() {
		status.LeaseExpiresAt = new(e.Expires.UTC())
	}
	return status
}
