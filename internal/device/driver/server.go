package driver

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/cartproof/cartproof/adb"
	"github.com/cartproof/cartproof/internal/rollout/fault"
)

const (
	serverPort    = 9008
	deviceJar     = "/data/local/tmp/cartproof-u2.jar"
	serverCommand = "CLASSPATH=" + deviceJar + " app_process / com.wetest.uia2.Main -p 9008 2>&1"

	startTimeout = time.Minute
	stopTimeout  = 5 * time.Second
	pingInterval = 20 * time.Millisecond
	// The server hangs up on a connection that idles for five seconds. A tap that
	// met that moment would have an unknown outcome, so we hang up first.
	idleTimeout = 2 * time.Second
)

// server is the resident process, and the way to it.
type server struct {
	device *adb.Device
	jar    string
	http   *http.Transport
	// process is nil unless we started one.
	process *process
}

// process lives as long as its shell stream, so it ends even if we are killed.
type process struct {
	hangUp context.CancelFunc
	ended  context.Context
	// output and err may be read once ended is done.
	output outputHead
	err    error
}

// outputHead keeps the start of an output that may go on for days.
type outputHead []byte

func (w *outputHead) Write(data []byte) (int, error) {
	const limit = 8 << 10
	*w = append(*w, data[:min(len(data), limit-len(*w))]...)
	return len(data), nil
}

// checkJar names a wrong file now, which the device would only call "Aborted".
func checkJar(path string) error {
	const wayOut = "name assets/u2.jar from the Python package uiautomator2"
	archive, err := zip.OpenReader(path)
	if err != nil {
		return fmt.Errorf("cannot read the uiautomator2 jar %s: %w; %s", path, err, wayOut)
	}
	defer archive.Close()
	if _, err := fs.Stat(archive, "classes.dex"); err != nil {
		return fmt.Errorf("%s has no classes.dex, so Android cannot run it; %s", path, wayOut)
	}
	return nil
}

func newServer(device *adb.Device, jar string) *server {
	return &server{device: device, jar: jar, http: &http.Transport{
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			ctx, cancel := context.WithTimeout(ctx, dumpTimeout)
			defer cancel()
			return device.Dial(ctx, serverPort)
		},
		// The server leaks memory when it compresses.
		DisableCompression: true,
		IdleConnTimeout:    idleTimeout,
	}}
}

// start returns once a server answers.
func (s *server) start(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if s.answers(ctx) {
		return nil
	}
	if s.process == nil || s.process.ended.Err() != nil {
		if err := s.launch(ctx); err != nil {
			return fmt.Errorf("cannot start uiautomator2: %w", err)
		}
	}
	ticks := time.Tick(pingInterval)
	for !s.answers(ctx) {
		select {
		case <-ticks:
		case <-s.process.ended.Done():
			return fmt.Errorf("cannot start uiautomator2: %w", s.process.explain())
		case <-ctx.Done():
			return fmt.Errorf("uiautomator2 does not answer: %w", ctx.Err())
		}
	}
	return nil
}

func (s *server) launch(ctx context.Context) error {
	jar, err := os.Open(s.jar)
	if err != nil {
		return err
	}
	defer jar.Close()
	if err := s.device.Push(ctx, jar, deviceJar, 0o644); err != nil {
		return err
	}
	life, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	ended, end := context.WithCancel(context.WithoutCancel(ctx))
	p := &process{hangUp: hangUp, ended: ended}
	go func() {
		defer end()
		defer hangUp()
		defer fault.Recover(&p.err)
		_, p.err = s.device.Stream(life, serverCommand, &p.output)
	}()
	s.process = p
	return nil
}

// stop waits until our server is gone, so that a stock dump can follow at once.
func (s *server) stop() {
	defer s.http.CloseIdleConnections()
	if s.process == nil {
		return
	}
	s.process.hangUp()
	<-s.process.ended.Done()
	s.process = nil
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	ticks := time.Tick(pingInterval)
	for s.answers(ctx) {
		<-ticks
	}
}

func (p *process) explain() error {
	if bytes.Contains(p.output, []byte("already registered")) {
		return ErrAutomationTaken
	}
	if _, lost := errors.AsType[*adb.Error](p.err); lost {
		return p.err
	}
	return fmt.Errorf("it ended, saying %.400q", bytes.TrimSpace(p.output))
}
