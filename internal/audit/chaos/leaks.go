package chaos

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/cartproof/cartproof/internal/server/fleet"
)

const (
	defaultWindDown = 10 * time.Second
	censusPace      = 5 * time.Millisecond
)

// tempDir takes TMPDIR's place, so that each temporary file in it is ours.
type tempDir struct{ dir, outer string }

func claimTempDir() (tempDir, error) {
	dir, err := os.MkdirTemp("", "cartproof-chaos-")
	if err != nil {
		return tempDir{}, err
	}
	outer := os.TempDir()
	return tempDir{dir, outer}, os.Setenv("TMPDIR", dir)
}

func (t tempDir) release() {
	_ = os.Setenv("TMPDIR", t.outer) // The same call has worked before.
	_ = os.RemoveAll(t.dir)          // Whatever was left in it is in the report.
}

// census counts what the process holds.
type census struct{ goroutines, descriptors, files int }

func takeCensus(tempDir string) census {
	open, _ := os.ReadDir("/dev/fd") // Windows has none, and so none is counted there.
	c := census{goroutines: runtime.NumGoroutine(), descriptors: len(open)}
	_ = filepath.WalkDir(tempDir, func(_ string, _ fs.DirEntry, err error) error {
		if err == nil {
			c.files++
		}
		return nil
	})
	return c
}

// awaitReturn lists what stays above this census.
func (c census) awaitReturn(ctx context.Context, tempDir string, windDown time.Duration) []string {
	ctx, cancel := context.WithTimeout(ctx, windDown)
	defer cancel()
	for {
		now := takeCensus(tempDir)
		leaks := listed(
			surplus{now.goroutines - c.goroutines, "goroutines"},
			surplus{now.descriptors - c.descriptors, "open files or sockets"},
			surplus{now.files - c.files, "temporary files"})
		if len(leaks) == 0 {
			return nil
		}
		select {
		case <-time.After(censusPace):
		case <-ctx.Done():
			return leaks
		}
	}
}

type surplus struct {
	count int
	what  string
}

func listed(all ...surplus) (leaks []string) {
	for _, s := range all {
		if s.count > 0 {
			leaks = append(leaks, fmt.Sprint(s.count, " ", s.what))
		}
	}
	return leaks
}

// held lists what a lane at rest still holds in its fleet, the store and the phone.
func (l *lane) held(ctx context.Context) ([]string, error) {
	leases, sessions := len(l.fleet.Live(nil)), 0
	if l.fleet.Devices()[0].State != fleet.Idle {
		leases = max(leases, 1)
	}
	for range l.sessions.Range {
		sessions++
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	files, err := l.device.Run(ctx, "ls /data/local/tmp")
	return listed(
		surplus{leases, "leases"},
		surplus{sessions, "sessions of the store"},
		surplus{strings.Count(string(files.Stdout), ".xml"), "dumps of the screen"}), err
}
