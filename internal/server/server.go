// Package server is "cartproof serve" and "cartproof view". It puts an environment's
// devices in a fleet, and serves the HTTP API, OpenEnv, MCP, the stream, the metrics and
// the dashboard on one port, the control port, behind one guard.
package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/verify"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
	"github.com/cartproof/cartproof/internal/server/dashboard"
	"github.com/cartproof/cartproof/internal/server/fleet"
	"github.com/cartproof/cartproof/internal/server/retention"
	"github.com/cartproof/cartproof/internal/server/stream"
)

// closeTimeout is how long the last replies and events get to leave.
const closeTimeout = 2 * time.Second

// Options say what to serve. Key and Env.Out are required.
type Options struct {
	// Listen is a free loopback port when empty.
	Listen    string
	Key       string
	Env       env.Options
	Retention retention.Limits
	// Log gets faults and changes to the fleet. The default is slog's.
	Log *slog.Logger
	// PingEvery and StreamBytes have defaults.
	PingEvery   time.Duration
	StreamBytes int
}

// Server is a running server.
type Server struct {
	Env   *env.Env
	Fleet *fleet.Fleet

	options  Options
	listener net.Listener
	http     *http.Server
	stream   *stream.Log
	metrics  *Metrics
	pruner   *retention.Pruner
	pages    *dashboard.Dashboard
	// storeFull is a separate store's refusal, while its disk is full.
	storeFull atomic.Pointer[api.StatusError]
	// stop ends the calls that are left, and the goroutines that working counts.
	stop    context.CancelFunc
	working sync.WaitGroup
}

// Start listens and serves until Shutdown. ctx bounds only the start.
func Start(ctx context.Context, options Options) (*Server, error) {
	if options.Key == "" || options.Env.Out == "" {
		return nil, errors.New("the server needs a key and a folder")
	}
	options.Log = cmp.Or(options.Log, slog.Default())
	options.PingEvery = cmp.Or(options.PingEvery, stream.PingEvery)
	listener, err := listen(ctx, options.Listen)
	if err != nil {
		return nil, err
	}
	s := &Server{options: options, listener: listener}
	if err := s.open(ctx); err != nil {
		return nil, errors.Join(err, s.listener.Close())
	}
	s.serve()
	return s, nil
}

func (s *Server) open(ctx context.Context) (err error) {
	envOptions := s.options.Env
	envOptions.Listen, envOptions.AwaitEmulators, envOptions.Origin = s.publish, true, trajectory.FromServer
	s.pruner = retention.New(envOptions.Out, s.options.Retention, s.options.Log)
	s.pruner.MakeRoom(ctx)
	if s.Env, err = env.Start(ctx, envOptions); err != nil {
		return err
	}
	if s.stream, err = stream.Open(envOptions.Out, cmp.Or(s.options.StreamBytes, stream.DefaultCapacity)); err != nil {
		return errors.Join(err, s.Env.Close(ctx))
	}
	s.metrics = NewMetrics(tasks.Kinds(), verify.Codes())
	s.Fleet = fleet.New(fleet.Options{Out: envOptions.Out, CheckSpace: s.checkSpace, OnWait: s.metrics.Waited, OnGroup: s.metrics.GroupEnded})
	s.pages = dashboard.New(envOptions.Out, true)
	s.metrics.Watch(s.Fleet, func() bool { return s.checkSpace() == nil })
	for _, worker := range s.Env.Workers() {
		kind := fleet.Phone
		if s.Env.PhoneOf(worker) == nil {
			kind = fleet.Browser
		}
		s.add(kind, worker, true)
	}
	return nil
}

func (s *Server) add(kind fleet.Kind, worker *rollout.Worker, works bool) {
	s.metrics.AddDevice(worker.Frontend.Name())
	s.Fleet.Add(kind, worker, works)
}

// publish runs inside each step, so nothing in it may wait.
func (s *Server) publish(event rollout.Event) {
	// The dashboard comes first, as an open page reloads its data on each stream event.
	s.pages.Listen(event)
	s.stream.Publish(event)
	s.metrics.Listen(event)
	if meta := event.Episode; event.Type == rollout.EventFault && meta.Fault.Code.BlamesDevice() {
		s.options.Log.Warn("an episode is void", "episode", meta.EpisodeID, "device", meta.Device, "fault", meta.Fault.Error())
	}
	if also := s.options.Env.Listen; also != nil {
		also(event)
	}
}

func (s *Server) serve() {
	mux := router{http.NewServeMux()}
	s.mountAPI(mux)
	s.mountOpenEnv(mux)
	s.mountMCP(mux)
	mux.Handle("GET /metrics", s.metrics.Handler())

	var ctx context.Context
	ctx, s.stop = context.WithCancel(context.Background())
	s.http = newHTTPServer(s.options.Key, mux, s.pages)
	s.http.ErrorLog = slog.NewLogLogger(s.options.Log.Handler(), slog.LevelError)
	s.http.BaseContext = func(net.Listener) context.Context { return ctx }
	s.working.Go(func() {
		if err := s.http.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
			s.options.Log.Error("the control port has stopped", "error", err)
		}
	})
	s.working.Go(func() { s.pruner.Run(ctx) })
	s.working.Go(func() { s.watchStores(ctx) })
	s.working.Go(func() {
		for phone := range s.Env.NewEmulators(ctx) {
			s.options.Log.Info("an emulator has appeared", "device", phone.Worker.Frontend.Name())
			s.add(fleet.Phone, phone.Worker, false)
		}
	})
}

// URL is where clients on this machine reach the control port.
func (s *Server) URL() string { return urlOf(s.listener) }

// Shutdown refuses new episodes, lets the live ones go on until ctx ends, voids
// those that are left, and stops.
func (s *Server) Shutdown(ctx context.Context) error {
	s.Fleet.Drain(ctx)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
	defer cancel()
	streamErr := s.stream.Close(ctx)
	_ = s.http.Shutdown(ctx) // Calls that outlast it are cut next.
	s.stop()
	closeErr := s.http.Close()
	s.working.Wait()
	s.pages.Close()
	return errors.Join(streamErr, closeErr, s.Env.Close(ctx))
}
