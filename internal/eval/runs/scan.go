// Package runs tells which run and which agent stored episodes belong to, walks
// folders of any size, and resumes a run that was interrupted.
package runs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// window is how many names a walk holds. A larger folder is listed again for each window.
const window = 50_000

// Visit is told of one episode's folder, with its summary or why that cannot be read.
type Visit func(dir string, meta trajectory.Metadata, unreadable error) error

// Walk visits the episodes under out, oldest first, or out itself if it is one. Its
// memory does not grow with the folder. It stops at visit's first error.
func Walk(ctx context.Context, out string, visit Visit) error {
	return walk(ctx, out, window, visit)
}

func walk(ctx context.Context, out string, size int, visit Visit) error {
	if _, err := os.Stat(filepath.Join(out, trajectory.MetadataFile)); err == nil {
		meta, err := readMetadata(out)
		return visit(out, meta, err)
	}
	for after := ""; ; {
		names, err := namesAfter(out, after, size)
		if err != nil {
			return fmt.Errorf("cannot list trajectories: %w", err)
		}
		for _, name := range names {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			dir := filepath.Join(out, name)
			meta, err := readMetadata(dir)
			if errors.Is(err, fs.ErrNotExist) && !trajectory.IsID(name) {
				continue // Some other folder.
			}
			if err := visit(dir, meta, err); err != nil {
				return err
			}
		}
		if len(names) < size {
			return nil
		}
		after = names[size-1]
	}
}

// readMetadata returns a summary that has either a fault or a whole verdict.
func readMetadata(dir string) (trajectory.Metadata, error) {
	meta, err := trajectory.ReadMetadata(dir)
	if err == nil && meta.Fault == nil && (meta.TerminalReward == nil || meta.Score == nil || meta.Outcome == nil) {
		err = fmt.Errorf("%s has neither a verdict nor a fault", filepath.Join(dir, trajectory.MetadataFile))
	}
	return meta, err
}

// namesAfter returns, in order, the first size folders whose names sort after one.
func namesAfter(out, after string, size int) ([]string, error) {
	folder, err := os.Open(out)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	var names []string
	for {
		entries, err := folder.ReadDir(1024)
		for _, entry := range entries {
			if name := entry.Name(); name > after && !strings.HasPrefix(name, ".") && isFolder(out, entry) {
				names = append(names, name)
			}
		}
		if err != nil || len(names) >= 2*size {
			slices.Sort(names)
			names = names[:min(size, len(names))]
		}
		if errors.Is(err, io.EOF) {
			return names, nil
		} else if err != nil {
			return nil, err
		}
	}
}

func isFolder(parent string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir()
	}
	target, err := os.Stat(filepath.Join(parent, entry.Name()))
	return err == nil && target.IsDir()
}
