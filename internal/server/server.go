// Package service is "cartproof serve": a rig's devices as a fleet, behind the
// control port.
package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/verify"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/server/control"
	"github.com/cartproof/cartproof/internal/server/dashboard"
	"github.com/cartproof/cartproof/internal/server/fleet"
	"github.com/cartproof/cartproof/internal/server/metrics"
	"github.com/cartproof/cartproof/internal/server/openenv"
	"github.com/cartproof/cartproof/internal/server/retention"
	"github.com/cartproof/cartproof/internal/server/stream"
	"github.com/cartproof/cartproof/internal/server/stream/socket"
)

const (
	headerTimeout  = 10 * time.Second
	keepAlive      = 6 * time.Minute
	maxHeaderBytes = 16 << 10
	// farewell is how long the last replies and events get to leave.
	farewell = 2 * time.Second
)

// Options say what to serve. Key and Rig.Out are required.
type Options struct {
	// Listen is a free loopback port when empty.
	Listen    string
	Key       string
	Rig       rig.Options
	Retention retention.Limits
	// Log gets faults and changes to the fleet. The default is slog's.
	Log *slog.Logger
	// PingEvery and StreamBytes have defaults.
	PingEvery   time.Duration
	StreamBytes int
}

// Service is a running server.
type Service struct {
	Rig   *rig.Rig
	Fleet *fleet.Fleet

	options  Options
	listener net.Listener
	server   *http.Server
	stream   *stream.Log
	metrics  *metrics.Metrics
	keeper   *retention.Keeper
	pages    *dashboard.Dashboard
	// stop ends the background work and the calls that are left, which working counts.
	stop    context.CancelFunc
	working sync.WaitGroup
}

// Start listens and serves until Shutdown. ctx bounds only the start.
func Start(ctx context.Context, options Options) (*Service, error) {
	if options.Key == "" || options.Rig.Out == "" {
		return nil, errors.New("the service needs a key and a folder")
	}
	options.Log = cmp.Or(options.Log, slog.Default())
	s := &Service{options: options}
	address := cmp.Or(options.Listen, "127.0.0.1:0")
	var err error
	if s.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", address); err != nil {
		return nil, fmt.Errorf("cannot listen on %s (%w); give --listen another HOST:PORT", address, cmp.Or(errors.Unwrap(err), err))
	}
	if err := s.open(ctx); err != nil {
		return nil, errors.Join(err, s.listener.Close())
	}
	s.serve()
	return s, nil
}

func (s *Service) open(ctx context.Context) (err error) {
	rigOptions := s.options.Rig
	rigOptions.Listen, rigOptions.AwaitEmulators = s.listen, true
	if s.Rig, err = rig.Start(ctx, rigOptions); err != nil {
		return err
	}
	err = os.MkdirAll(rigOptions.Out, 0o755)
	if err == nil {
		s.keeper, err = retention.New(rigOptions.Out, s.options.Retention, s.options.Log)
	}
	if err == nil {
		s.stream, err = stream.Open(rigOptions.Out, cmp.Or(s.options.StreamBytes, stream.DefaultCapacity))
	}
	if err != nil {
		return errors.Join(err, s.Rig.Close(ctx))
	}
	var kinds []string
	for _, kind := range tasks.Kinds() {
		kinds = append(kinds, string(kind))
	}
	s.metrics = metrics.New(kinds, verify.Codes())
	s.Fleet = fleet.New(fleet.Options{Out: rigOptions.Out, Admit: s.keeper.Admit, OnWait: s.metrics.Waited, OnGroup: s.metrics.GroupEnded})
	s.pages = dashboard.New(rigOptions.Out)
	s.metrics.Watch(s.Fleet, func() bool { return s.keeper.Admit() == nil })
	for _, env := range s.Rig.Envs() {
		kind := fleet.Phone
		if s.Rig.PhoneOf(env) == nil {
			kind = fleet.Browser
		}
		s.add(kind, env, true)
	}
	return nil
}

func (s *Service) add(kind fleet.Kind, env *rollout.Env, works bool) {
	s.metrics.AddDevice(env.Frontend.Name())
	s.Fleet.Add(kind, env, works)
}

// listen runs inside each step, so nothing in it may wait.
func (s *Service) listen(event rollout.Event) {
	// Before the stream, on whose word the pages ask again.
	s.pages.Listen(event)
	s.stream.Publish(event)
	s.metrics.Listen(event)
	s.keeper.Listen(event)
	if meta := event.Episode; event.Type == rollout.EventFault && meta.Fault.Code.BlamesDevice() {
		s.options.Log.Warn("an episode is void", "episode", meta.EpisodeID, "device", meta.Device, "fault", meta.Fault.Error())
	}
	if also := s.options.Rig.Listen; also != nil {
		also(event)
	}
}

func (s *Service) routes() http.Handler {
	mux := http.NewServeMux()
	api := &control.API{Fleet: s.Fleet, Log: s.stream, Worlds: s.Rig.Worlds, PingEvery: cmp.Or(s.options.PingEvery, socket.PingEvery)}
	api.Mount(mux)
	openenv.Mount(mux, api)
	mux.Handle("GET /metrics", s.metrics.Handler())
	return openenv.AcceptURLKey(s.options.Key, s.pages.Guard(s.options.Key, mux))
}

func (s *Service) serve() {
	var ctx context.Context
	ctx, s.stop = context.WithCancel(context.Background())
	s.server = &http.Server{
		Handler: s.routes(), ReadHeaderTimeout: headerTimeout, IdleTimeout: keepAlive, MaxHeaderBytes: maxHeaderBytes,
		ErrorLog:    slog.NewLogLogger(s.options.Log.Handler(), slog.LevelError),
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	s.working.Go(func() {
		if err := s.server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
			s.options.Log.Error("the control port has stopped", "error", err)
		}
	})
	s.working.Go(func() { s.keeper.Run(ctx) })
	s.working.Go(func() {
		for phone := range s.Rig.NewEmulators(ctx) {
			s.options.Log.Info("an emulator has appeared", "device", phone.Env.Frontend.Name())
			s.add(fleet.Phone, phone.Env, false)
		}
	})
}

// URL is where clients on this machine reach the control port.
func (s *Service) URL() string {
	address := *s.listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String()
}

// Shutdown refuses new episodes, lets the live ones go on until ctx ends, voids
// those that are left, and stops.
func (s *Service) Shutdown(ctx context.Context) error {
	s.Fleet.Drain(ctx)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewell)
	defer cancel()
	streamErr := s.stream.Close(ctx)
	_ = s.server.Shutdown(ctx) // Calls that outlast it are cut next.
	s.stop()
	closeErr := s.server.Close()
	s.working.Wait()
	s.pages.Close()
	return errors.Join(streamErr, closeErr, s.Rig.Close(ctx))
}
