package trajectory

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/hybrid"
)

// Record says how much of an episode is kept once it has ended.
type Record string

// A Compact episode is written in full while it runs, so that a repeated call gets its
// first reply. At its end it loses its screens, and all but its metadata goes into CompactFile.
const (
	Full    Record = "full"
	Compact Record = "compact"
)

// ParseRecord reads a Record; the default is Full.
func ParseRecord(name string) (Record, error) {
	switch record := Record(name); record {
	case "":
		return Full, nil
	case Full, Compact:
		return record, nil
	default:
		return "", fmt.Errorf("%.40q is not one of full, compact", name)
	}
}

// ErrScreensNotKept is the error of asking for a screen of a compact episode that has ended.
var ErrScreensNotKept = errors.New("the episode was recorded with --record compact, which keeps no screens past its end")

// maxUnpacked keeps a small file from elsewhere from filling the memory.
const maxUnpacked = 1 << 30

// compactHead is the first line of CompactFile.
type compactHead struct {
	Task     api.Task        `json:"task"`
	Evidence json.RawMessage `json:"evidence,omitempty"`
}

// compactStep is each later line, from step 0.
type compactStep struct {
	Step
	Rows []hybrid.Result `json:"verifiers"`
}

// packer gathers what CompactFile will hold. It compresses only at the end, as a
// compressor takes more memory than an episode does.
type packer struct {
	task  api.Task
	steps bytes.Buffer
}

func (p *packer) add(step Step) error {
	return newEncoder(&p.steps, "").Encode(compactStep{step.WithoutScreen(), step.Verifiers})
}

// WithoutScreen returns the step as a Compact record keeps it.
func (s Step) WithoutScreen() Step {
	if s.Observation != nil {
		s.Observation = new(*s.Observation)
		s.Observation.Elements, s.Observation.Text, s.Observation.Screenshot = nil, "", nil
	}
	return s
}

func (p *packer) write(dir string, evidence json.RawMessage) error {
	var file bytes.Buffer
	packed := gzip.NewWriter(&file)
	if err := newEncoder(packed, "").Encode(compactHead{p.task, evidence}); err != nil {
		return err
	}
	_, err := packed.Write(p.steps.Bytes())
	if err := errors.Join(err, packed.Close()); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, CompactFile), file.Bytes(), fileMode)
}

// removeUnpacked ignores failures, as a file that is left only takes room.
func removeUnpacked(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); name != MetadataFile && name != CompactFile {
			_ = os.Remove(filepath.Join(dir, name))
		}
	}
}

func readCompact(dir string, meta Metadata) (*Episode, error) {
	file, err := os.Open(filepath.Join(dir, CompactFile))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	episode := &Episode{Dir: dir, Metadata: meta, ScreensDropped: true}
	if err := episode.unpack(file); err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	if steps := len(episode.Steps) - 1; steps < 0 || (meta.Fault == nil && steps != meta.Steps) {
		return nil, fmt.Errorf("%s has %d of its %d steps", file.Name(), max(steps, 0), meta.Steps)
	}
	return episode, nil
}

func (e *Episode) unpack(file io.Reader) error {
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	lines := json.NewDecoder(io.LimitReader(unpacked, maxUnpacked))
	var head compactHead
	if err := lines.Decode(&head); err != nil {
		return err
	}
	e.Task, e.Evidence = head.Task, head.Evidence
	for {
		var line compactStep
		if err := lines.Decode(&line); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		line.Verifiers = line.Rows
		e.Steps = append(e.Steps, line.Step)
	}
}
