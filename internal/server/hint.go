package server

import (
	"context"

	"github.com/cartproof/cartproof/internal/rollout"
)

func (s *Server) hint(ctx context.Context, in *EpisodePath) (*reply[rollout.Hint], error) {
	hint, err := s.Fleet.Hint(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	return ok(hint)
}
