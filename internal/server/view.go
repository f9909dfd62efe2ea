package server

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"
)

const (
	headerTimeout = 10 * time.Second
	idleTimeout   = 2 * time.Minute
)

// View serves the stored episodes in dir, and nothing else, until ctx ends.
func View(ctx context.Context, listener net.Listener, dir, key string) error {
	d := newDashboard(dir, false)
	defer d.Close()
	server := &http.Server{Handler: d.Guard(key, http.NewServeMux()), ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // Nothing is being written.
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
