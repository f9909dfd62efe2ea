// Package backend puts the store together: a ledger, a library of tasks and their
// verifiers, behind a storefront and a private API on separate listeners.
package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/httpapi"
	"github.com/cartproof/cartproof/backend/ledger"
	"github.com/cartproof/cartproof/backend/screens"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/verify"
	"github.com/cartproof/cartproof/backend/web"
)

// Limits of a connection.
const (
	exchangeTimeout = time.Minute
	// keepAlive outlasts the clients', so that they are the ones to hang up.
	keepAlive      = 6 * time.Minute
	maxHeaderBytes = 16 << 10
)

// Config says how to run the store. Ledger and Key are required.
type Config struct {
	// Ledger is the path of the SQLite file, which is made if need be.
	Ledger string
	Key    string
	// Storefront and Private are addresses to listen on. The default is a free
	// port on loopback.
	Storefront, Private string
	// Tasks defaults to the shipped splits.
	Tasks *tasks.Library
	// IdleTimeout defaults to ledger.DefaultIdleTimeout.
	IdleTimeout time.Duration
	// Log gets the store's own failures. The default is slog's.
	Log *slog.Logger
	// CheckSpace, if set, fails while the ledger's disk is full, which GET /ready then reports.
	CheckSpace func() error
	// Wrap goes around the handler of each listener, to inject faults.
	Wrap func(http.Handler) http.Handler
}

// Server is a running store.
type Server struct {
	ledger              *ledger.Ledger
	storefront, private net.Listener
	local               *localListener
	privateHandler      http.Handler
	servers             []*http.Server
	serving             errgroup.Group
}

// Start listens and serves until Close. The context bounds only the start.
func Start(ctx context.Context, config Config) (*Server, error) {
	if config.Ledger == "" || config.Key == "" {
		return nil, errors.New("the store needs a path for its ledger and a key")
	}
	config.Log = cmp.Or(config.Log, slog.Default())
	var err error
	if config.Tasks == nil {
		if config.Tasks, err = tasks.NewLibrary(tasks.Options{}); err != nil {
			return nil, err
		}
	}
	s := &Server{}
	if s.storefront, err = listen(ctx, "storefront", config.Storefront); err != nil {
		return nil, err
	}
	if s.private, err = listen(ctx, "private API", config.Private); err != nil {
		return nil, errors.Join(err, s.storefront.Close())
	}
	if s.ledger, err = ledger.Open(ctx, config.Ledger, ledger.Options{Read: readTask, IdleTimeout: config.IdleTimeout}); err != nil {
		return nil, errors.Join(err, s.storefront.Close(), s.private.Close())
	}
	storefront := httpapi.Storefront(s.ledger, config.Log)
	httpapi.MountPlay(storefront, s.ledger, config.Key, config.Log)
	web.Mount(storefront)
	s.serve(config, s.storefront, storefront)
	s.local = newLocalListener(s.storefront.Addr())
	s.serve(config, s.local, storefront)
	s.privateHandler = httpapi.Private{
		Key: config.Key, Ledger: s.ledger, Tasks: config.Tasks, Log: config.Log, CheckSpace: config.CheckSpace,
		Storefront: s.storefront.Addr().(*net.TCPAddr),
		Versions: map[string]string{
			"catalog": catalog.Version, "shop": shop.Version, "screens": screens.Version,
			"generator": tasks.Version, "verifiers": verify.Version,
		},
	}.Handler()
	s.serve(config, s.private, s.privateHandler)
	return s, nil
}

func listen(ctx context.Context, role, address string) (net.Listener, error) {
	address = cmp.Or(address, "127.0.0.1:0")
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return nil, fmt.Errorf("the %s cannot listen on %s: %w; give it another HOST:PORT", role, address, failure.Err)
	}
	return listener, err
}

func (s *Server) serve(config Config, listener net.Listener, handler http.Handler) {
	if config.Wrap != nil {
		handler = config.Wrap(handler)
	}
	server := &http.Server{
		Handler: handler, ErrorLog: slog.NewLogLogger(config.Log.Handler(), slog.LevelError),
		ReadTimeout: exchangeTimeout, WriteTimeout: exchangeTimeout, IdleTimeout: keepAlive, MaxHeaderBytes: maxHeaderBytes,
	}
	s.servers = append(s.servers, server)
	s.serving.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
}

// StorefrontURL is where front ends on this machine reach the store.
func (s *Server) StorefrontURL() string { return localURL(s.storefront) }

// PrivateURL is where a bridge on this machine reaches the store.
func (s *Server) PrivateURL() string { return localURL(s.private) }

func localURL(listener net.Listener) string {
	address := listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		return "http://127.0.0.1:" + strconv.Itoa(address.Port)
	}
	return "http://" + address.String()
}

// Close stops at once. Nothing is lost by that: an entry is in the ledger before
// its reply is sent, and every call may be repeated.
func (s *Server) Close() error {
	var errs []error
	for _, server := range s.servers {
		errs = append(errs, server.Close())
	}
	return errors.Join(append(errs, s.serving.Wait(), s.ledger.Close())...)
}
