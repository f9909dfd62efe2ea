package trajectory

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/action"
)

// Episode is one stored episode, without its pictures.
type Episode struct {
	Dir      string
	Metadata Metadata
	Task     api.Task
	// SystemPrompt is the user's own, if there was one and the screens are kept.
	SystemPrompt string
	// Steps[0] is the reset.
	Steps []Step
	// Evidence is nil if the backend gave none, or the episode never ended.
	Evidence json.RawMessage
	// ScreensDropped is true of a Compact episode that has ended. Its observations have
	// no elements, text or screenshot.
	ScreensDropped bool
}

// ReadMetadata reads an episode's summary alone. The file of an episode that has not
// ended calls it void, which is true only once its writer is gone.
func ReadMetadata(dir string) (Metadata, error) {
	meta, err := readMetadataFile(dir)
	if err != nil || meta.EndedAt != nil {
		return meta, err
	}
	if IsBeingWritten(dir) {
		meta.Fault = nil
		return meta, nil
	}
	// It may have ended between the read and the look at its lock.
	return readMetadataFile(dir)
}

func readMetadataFile(dir string) (Metadata, error) {
	var meta Metadata
	if err := readJSON(filepath.Join(dir, MetadataFile), &meta); err != nil {
		return meta, err
	}
	if meta.FormatVersion < 1 || meta.FormatVersion > compactVersion {
		return meta, fmt.Errorf("%s has format version %d, and this cartproof reads 1 to %d; use the release that wrote it, or a later one", dir, meta.FormatVersion, compactVersion)
	}
	if meta.Fault == nil && (meta.TerminalReward == nil || meta.Score == nil || meta.Outcome == nil) {
		return meta, fmt.Errorf("%s has neither a verdict nor a fault", filepath.Join(dir, MetadataFile))
	}
	return meta, nil
}

// Read reads a whole episode, which may still be running.
func Read(dir string) (*Episode, error) {
	meta, err := ReadMetadata(dir)
	if err != nil {
		return nil, err
	}
	return ReadRest(dir, meta, Everything)
}

// ReadRest reads an episode whose summary has been read.
func ReadRest(dir string, meta Metadata, detail Detail) (*Episode, error) {
	if meta.FormatVersion == compactVersion {
		return readCompact(dir, meta)
	}
	episode, err := readFull(dir, meta, detail)
	if err != nil && meta.Record == Compact {
		// It may have ended meanwhile, and lost these files.
		if ended, _ := readMetadataFile(dir); ended.FormatVersion == compactVersion {
			return readCompact(dir, ended)
		}
	}
	return episode, err
}

func readFull(dir string, meta Metadata, detail Detail) (*Episode, error) {
	decoder := stepDecoder{detail: detail, tables: map[string]hybrid.Tables{}}
	var start struct {
		Start
		Reset json.RawMessage `json:"reset"`
	}
	if err := readJSON(filepath.Join(dir, StartFile), &start); err != nil {
		return nil, err
	}
	if err := decoder.decode(start.Reset, &start.Step); err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(dir, StartFile), err)
	}
	steps, err := readLines(filepath.Join(dir, StepsFile), decoder.decode)
	if err != nil {
		return nil, err
	}
	if meta.EndedAt == nil {
		// The counts are written only at the end.
		meta.Steps, meta.RefundedTurns, meta.PrefixSteps = len(steps), 0, 0
		for _, step := range steps {
			if step.Refunded {
				meta.RefundedTurns++
			}
			if step.Prefix {
				meta.PrefixSteps++
			}
		}
	}
	for i := range steps {
		steps[i].fillParsed()
	}
	if meta.Fault == nil && len(steps) != meta.Steps {
		return nil, fmt.Errorf("%s has %d of its %d steps", filepath.Join(dir, StepsFile), len(steps), meta.Steps)
	}
	episode := &Episode{Dir: dir, Metadata: meta, Task: start.Task, SystemPrompt: start.SystemPrompt, Steps: append([]Step{start.Step}, steps...)}
	if episode.Evidence, err = os.ReadFile(filepath.Join(dir, EvidenceFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if detail == ToPrompt {
		return episode, nil
	}
	results, err := readLines(filepath.Join(dir, ResultsFile), func(line []byte, row *resultLine) error { return unmarshal(line, row) })
	if err != nil {
		return nil, err
	}
	for _, line := range results {
		// Rows are written before their step, which a killed process may not have reached.
		if line.Step >= 0 && line.Step < len(episode.Steps) {
			episode.Steps[line.Step].Verifiers = append(episode.Steps[line.Step].Verifiers, line.Result)
		}
	}
	return episode, nil
}

// fillParsed completes a step that was stored without parsed_action. The release that
// wrote those took the first object in the text, or the first after <tool_call>.
func (s *Step) fillParsed() {
	if s.Parsed != nil || (s.InvalidAction != "" && s.Gesture == nil) {
		return
	}
	object := slices.Clone(s.Action)
	var text string
	if json.Unmarshal(s.Action, &text) == nil {
		if _, call, found := strings.Cut(text, "<tool_call>"); found {
			text = call
		}
		_, rest, _ := strings.Cut(text, "{")
		if json.NewDecoder(strings.NewReader("{"+rest)).Decode(&object) != nil {
			return
		}
	}
	if parsed, err := action.Parse(object); err == nil {
		s.Parsed = &parsed
	}
}

// Screenshot returns the picture that was served after a step, or nil if none was.
func (e *Episode) Screenshot(step int) ([]byte, error) {
	if e.ScreensDropped && e.Metadata.Mode.HasScreenshot() {
		return nil, ErrScreensNotKept
	}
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

var fileBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// withFile lends a file's bytes to use, which must keep none of them.
func withFile(path string, use func(data []byte) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	buffer := fileBuffers.Get().(*bytes.Buffer)
	defer fileBuffers.Put(buffer)
	buffer.Reset()
	if _, err := buffer.ReadFrom(file); err != nil {
		return err
	}
	return use(buffer.Bytes())
}

func readJSON(path string, value any) error {
	return withFile(path, func(data []byte) error {
		if err := unmarshal(data, value); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return nil
	})
}

func readLines[T any](path string, decode func([]byte, *T) error) (values []T, err error) {
	err = withFile(path, func(data []byte) error {
		for line := range bytes.Lines(data) {
			var value T
			if err := decode(line, &value); err != nil {
				if !bytes.HasSuffix(line, []byte("\n")) {
					break // The write is still going on, or a full disk cut it.
				}
				return fmt.Errorf("%s, line %d: %w", path, len(values)+1, err)
			}
			values = append(values, value)
		}
		return nil
	})
	return values, err
}
