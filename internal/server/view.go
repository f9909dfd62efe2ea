package server

import (
	"context"
	"errors"
	"net/http"

	"github.com/cartproof/cartproof/internal/server/dashboard"
)

// View serves the dashboard for the episodes in dir, and nothing else, until ctx
// ends. It calls listening once it has its URL.
func View(ctx context.Context, dir, address, key string, listening func(url string) error) error {
	listener, err := listen(ctx, address)
	if err != nil {
		return err
	}
	defer listener.Close()
	if err := listening(urlOf(listener)); err != nil {
		return err
	}
	pages := dashboard.New(dir, false)
	defer pages.Close()
	server := newHTTPServer(key, router{http.NewServeMux()}, pages)
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // Nothing is being written.
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
