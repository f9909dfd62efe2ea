package server

import (
	"context"
	"errors"
	"net/http"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/server/fleet"
)

// DeviceList describes the fleet.
type DeviceList struct {
	Devices []fleet.DeviceStatus `json:"devices"`
	Waiting int                  `json:"waiting" doc:"How many resets are waiting for devices."`
}

// Health is the reply of the two probes.
type Health struct {
	Status string `json:"status"`
}

func (s *Server) tasks(ctx context.Context, in *struct {
	Family string `query:"family" maxLength:"256" doc:"A family, a comma list, or all."`
	Tier   string `query:"tier" maxLength:"256" doc:"A tier, a comma list, or all."`
	Split  string `query:"split" maxLength:"256" doc:"By default, eval."`
	Level  int    `query:"level" minimum:"0" maximum:"5" doc:"Keeps the tasks of this level; by default, any."`
	Seed   int64  `query:"seed" doc:"Shuffles the tasks; 0 keeps their order."`
	Offset int    `query:"offset" minimum:"0" maximum:"9007199254740991" doc:"Past its end, a selection starts again."`
	N      int    `query:"n" minimum:"0" maximum:"1000" default:"100"`
	EnvID  string `query:"env_id" maxLength:"256"`
}) (*reply[api.TaskList], error) {
	target, err := s.target(in.EnvID)
	if err != nil {
		return nil, err
	}
	list, err := target.Backend.Tasks(ctx, api.Selection{
		Families: commaList(in.Family), Tiers: commaList(in.Tier), Split: in.Split, Level: in.Level, Seed: in.Seed, Offset: in.Offset, N: in.N,
	})
	if err != nil {
		return nil, fromBackend(err)
	}
	return ok(list)
}

func (s *Server) devices(context.Context, *struct{}) (*reply[DeviceList], error) {
	return ok(DeviceList{Devices: s.Fleet.Devices(), Waiting: s.Fleet.Waiting()})
}

type verifyRequest struct {
	SID   string `path:"sid" maxLength:"256" doc:"With our store, the episode's id."`
	EnvID string `query:"env_id" maxLength:"256"`
}

func (s *Server) verify(ctx context.Context, in *verifyRequest) (*reply[api.BackendState], error) {
	target, err := s.target(in.EnvID)
	if err != nil {
		return nil, err
	}
	state, err := target.Backend.StateReader(in.SID)(ctx)
	if refusal, refused := errors.AsType[*api.StatusError](err); refused && refusal.Status < http.StatusInternalServerError && refusal.Status != http.StatusUnauthorized {
		// An unknown or expired session is a fault, and the backend says which it is.
		return nil, &Problem{status: http.StatusNotFound, Detail: api.ErrorDetail{Code: CodeNotFound, Message: refusal.Error(), Fault: true}}
	}
	if err != nil {
		return nil, fromBackend(err)
	}
	return ok(state)
}

func health(context.Context, *struct{}) (*reply[Health], error) { return ok(Health{"healthy"}) }

func (s *Server) ready(context.Context, *struct{}) (*reply[Health], error) {
	if err := s.Fleet.Ready(); err != nil {
		return nil, refuse(http.StatusServiceUnavailable, CodeNotReady, "%v", err)
	}
	return ok(Health{"ready"})
}
