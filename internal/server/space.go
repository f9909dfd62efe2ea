package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/server/retention"
)

// askStoresEvery is how often a separate store is asked about its disk, and how long it has to answer.
const askStoresEvery = 2 * time.Second

// checkSpace returns retention.ErrDiskFull if this disk or a separate store's is full.
func (s *Server) checkSpace() error {
	if refusal := s.storeFull.Load(); refusal != nil {
		return fmt.Errorf("%w under the separate store, which says: %s", retention.ErrDiskFull, refusal.Message)
	}
	return s.pruner.CheckSpace()
}

// Room says in words how many more episodes the disk has room for.
func (s *Server) Room() string { return s.pruner.Room(s.options.Env.Record) }

// watchStores follows the disks of the targets that are a "cartproof store", until ctx ends.
func (s *Server) watchStores(ctx context.Context) {
	var stores []*api.Client
	for i, target := range s.Env.Targets {
		if p := target.Profile; p.Backend.URL != profile.Builtin && p.App.Package == profile.Default().App.Package {
			stores = append(stores, s.Env.Clients[i])
		}
	}
	for ticks := time.Tick(askStoresEvery); len(stores) > 0; {
		s.storeFull.Store(firstFull(ctx, stores))
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
	}
}

// firstFull passes over a store that fails otherwise, as the faults of its episodes show that.
func firstFull(ctx context.Context, stores []*api.Client) *api.StatusError {
	ctx, cancel := context.WithTimeout(ctx, askStoresEvery)
	defer cancel()
	for _, store := range stores {
		if refusal, ok := errors.AsType[*api.StatusError](store.Ready(ctx)); ok && refusal.Status == http.StatusInsufficientStorage {
			return refusal
		}
	}
	return nil
}
