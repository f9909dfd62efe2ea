package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"strings"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/rollout"
)

// playPrefix marks these sessions, so that closeSession cannot close that of a leased episode.
const playPrefix = "play-"

// SessionRequest asks for a session that is played in someone else's browser.
type SessionRequest struct {
	TaskID  string `json:"task_id" minLength:"1" maxLength:"256"`
	EnvID   string `json:"env_id,omitempty" maxLength:"256"`
	UI      string `json:"ui,omitempty" maxLength:"32" doc:"As in a reset."`
	Hazards string `json:"hazards,omitempty" maxLength:"256" doc:"As in a reset."`
	SID     string `json:"sid,omitempty" maxLength:"256" doc:"An open session of this task, ui and hazards. It is returned with its present url, which a restart may change."`
}

// PlaySession takes no device, and leaves no trajectory.
type PlaySession struct {
	SID string `json:"sid" doc:"For GET /api/verify/{sid}."`
	URL string `json:"url" doc:"The page with the task and the store. It is all that the player needs, or should be given."`
	api.TaskSummary
	api.Variation
}

func (s *Server) openSession(ctx context.Context, in *struct{ Body SessionRequest }) (*reply[PlaySession], error) {
	target, err := s.target(in.Body.EnvID)
	if err != nil {
		return nil, err
	}
	asked, err := rollout.Options{UI: in.Body.UI, Hazards: in.Body.Hazards}.Variation()
	if err != nil {
		return nil, err
	}
	if sid := in.Body.SID; sid != "" {
		if !strings.HasPrefix(sid, playPrefix) {
			return nil, invalid("sid: that is no session of POST /v1/sessions")
		}
		// The backend would begin a session that it does not know afresh.
		if _, err := s.verify(ctx, &verifyRequest{SID: sid, EnvID: in.Body.EnvID}); err != nil {
			return nil, err
		}
	}
	session, err := target.Backend.Open(ctx, api.OpenRequest{SID: cmp.Or(in.Body.SID, playPrefix+rand.Text()), TaskID: in.Body.TaskID, Variation: asked})
	if refusal, refused := errors.AsType[*api.StatusError](err); refused && refusal.Status == http.StatusConflict {
		return nil, refuse(http.StatusNotFound, CodeNotFound, "that session has ended, or has another task, ui or hazards")
	}
	if err != nil {
		return nil, fromBackend(err)
	}
	if session.URL == "" {
		_, _ = target.Backend.CloseSession(ctx, session.SID) // Left open, it expires.
		return nil, refuse(http.StatusNotFound, CodeNotFound, "the backend of %s has no web storefront", target.Profile.EnvID)
	}
	if ignored := session.Task.Shop.Ignored(asked); ignored != "" {
		_, _ = target.Backend.CloseSession(ctx, session.SID) // As above.
		return nil, fromBackend(api.Unsupported(ignored))
	}
	return ok(PlaySession{SID: session.SID, URL: session.URL, TaskSummary: session.Task.TaskSummary, Variation: asked})
}

func (s *Server) closeSession(ctx context.Context, in *struct {
	SID   string `path:"sid" maxLength:"256"`
	EnvID string `query:"env_id" maxLength:"256"`
}) (*reply[api.Closed], error) {
	target, err := s.target(in.EnvID)
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(in.SID, playPrefix) {
		return nil, refuse(http.StatusNotFound, CodeNotFound, "that is no session of POST /v1/sessions; release an episode with DELETE /v1/episodes/{id}")
	}
	closed, err := target.Backend.CloseSession(ctx, in.SID)
	if err != nil {
		return nil, fromBackend(err)
	}
	return ok(closed)
}
