package trajectory

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cartproof/cartproof/backend/api"
)

// Episode is one stored episode, without its pictures.
type Episode struct {
	Dir      string
	Metadata Metadata
	Task     api.Task
	// Steps[0] is the reset.
	Steps []Step
	// Evidence is nil if the backend gave none, or the episode never ended.
	Evidence json.RawMessage
}

// List returns the folders of the episodes under out, oldest first, or out itself
// if it is an episode's folder.
func List(out string) ([]string, error) {
	if isEpisode(out) {
		return []string{out}, nil
	}
	entries, err := os.ReadDir(out)
	if err != nil {
		return nil, fmt.Errorf("cannot list trajectories: %w", err)
	}
	var dirs []string
	for _, entry := range entries {
		if dir := filepath.Join(out, entry.Name()); !strings.HasPrefix(entry.Name(), ".") && isEpisode(dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs, nil
}

func isEpisode(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, MetadataFile))
	return err == nil || errors.Is(err, fs.ErrPermission)
}

// ReadMetadata reads an episode's summary alone.
func ReadMetadata(dir string) (Metadata, error) {
	var meta Metadata
	if err := readJSON(filepath.Join(dir, MetadataFile), &meta); err != nil {
		return meta, err
	}
	if meta.FormatVersion < 1 || meta.FormatVersion > FormatVersion {
		return meta, fmt.Errorf("%s has format version %d, and this cartproof reads 1 to %d; use the release that wrote it, or a later one", dir, meta.FormatVersion, FormatVersion)
	}
	return meta, nil
}

// Read reads a whole episode, which may still be running.
func Read(dir string) (*Episode, error) {
	meta, err := ReadMetadata(dir)
	if err != nil {
		return nil, err
	}
	var start Start
	if err := readJSON(filepath.Join(dir, StartFile), &start); err != nil {
		return nil, err
	}
	steps, err := readLines[Step](filepath.Join(dir, StepsFile))
	if err != nil {
		return nil, err
	}
	if meta.Fault == nil && len(steps) != meta.Steps {
		return nil, fmt.Errorf("%s has %d of its %d steps", filepath.Join(dir, StepsFile), len(steps), meta.Steps)
	}
	episode := &Episode{Dir: dir, Metadata: meta, Task: start.Task, Steps: append([]Step{start.Step}, steps...)}
	results, err := readLines[resultLine](filepath.Join(dir, ResultsFile))
	if err != nil {
		return nil, err
	}
	for _, line := range results {
		// Rows are written before their step, which a killed process may not have reached.
		if line.Step >= 0 && line.Step < len(episode.Steps) {
			episode.Steps[line.Step].Verifiers = append(episode.Steps[line.Step].Verifiers, line.Result)
		}
	}
	if episode.Evidence, err = os.ReadFile(filepath.Join(dir, EvidenceFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return episode, nil
}

// Screenshot returns the picture that was served after a step, or nil if none was.
func (e *Episode) Screenshot(step int) ([]byte, error) {
	if step < 0 || step >= len(e.Steps) || e.Steps[step].ScreenshotFile == "" {
		return nil, nil
	}
	// A folder from elsewhere must not be able to name a file outside itself.
	root, err := os.OpenRoot(e.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.ReadFile(e.Steps[step].ScreenshotFile)
}

func readJSON(path string, value any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func readLines[T any](path string) ([]T, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var values []T
	for line := range bytes.Lines(data) {
		var value T
		if err := json.Unmarshal(line, &value); err != nil {
			if !bytes.HasSuffix(line, []byte("\n")) {
				break // The write is still going on, or a full disk cut it.
			}
			return nil, fmt.Errorf("%s, line %d: %w", path, len(values)+1, err)
		}
		values = append(values, value)
	}
	return values, nil
}
