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
	"github.com/cartproof/cartproof/internal/tempdir"
)

const (
	defaultWindDown = 10 * time.Second
	recountInterval = 5 * time.Millisecond
)

// claimTempDir puts a new folder in TMPDIR's place, so that each temporary file in it is ours.
func (r *run) claimTempDir() (release func(), err error) {
	outer := os.TempDir()
	dir, err := tempdir.New(tempdir.Chaos)
	if err != nil {
		return nil, err
	}
	r.scratch = dir.Path
	return func() {
		_ = os.Setenv("TMPDIR", outer) // The same call has worked before.
		_ = dir.Remove()               // Whatever was left in it is in the report.
	}, os.Setenv("TMPDIR", r.scratch)
}

// resources counts what the process holds.
type resources struct{ goroutines, descriptors, files int }

func countResources(tempDir string) resources {
	open, _ := os.ReadDir("/dev/fd") // Windows has none, and so none is counted there.
	c := resources{goroutines: runtime.NumGoroutine(), descriptors: len(open)}
	_ = filepath.WalkDir(tempDir, func(_ string, _ fs.DirEntry, err error) error {
		if err == nil {
			c.files++
		}
		return nil
	})
	return c
}

// awaitReturn lists what stays above these counts.
func (c resources) awaitReturn(ctx context.Context, tempDir string, windDown time.Duration) []string {
	ctx, cancel := context.WithTimeout(ctx, windDown)
	defer cancel()
	for {
		now := countResources(tempDir)
		leaks := listed(
			surplus{now.goroutines - c.goroutines, "goroutines"},
			surplus{now.descriptors - c.descriptors, "open files or sockets"},
			surplus{now.files - c.files, "temporary files"})
		if len(leaks) == 0 {
			return nil
		}
		select {
		case <-time.After(recountInterval):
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

// held lists what a testPhone at rest still holds in its fleet, the store and the phone.
func (tp *testPhone) held(ctx context.Context) ([]string, error) {
	leases, sessions := len(tp.fleet.Live(nil)), 0
	if tp.fleet.Devices()[0].State != fleet.Idle {
		leases = max(leases, 1)
	}
	for range tp.sessions.Range {
		sessions++
	}
	ctx, cancel := context.WithTimeout(ctx, waitLimit)
	defer cancel()
	files, err := tp.device.Run(ctx, "ls /data/local/tmp")
	return listed(
		surplus{leases, "leases"},
		surplus{sessions, "sessions of the store"},
		surplus{strings.Count(string(files.Stdout), ".xml"), "dumps of the screen"}), err
}
