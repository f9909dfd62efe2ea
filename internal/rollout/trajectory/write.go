package trajectory

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/cartproof/cartproof/internal/atomicfile"
	"github.com/cartproof/cartproof/internal/rollout/fault"
)

// An episode holds its task's answer, so it is as private as the ledger.
const (
	folderMode = 0o700
	fileMode   = 0o600
)

// Writer records one episode. Whenever its process dies, the folder is either
// absent or readable, and shows a reward only if the episode earned one.
type Writer struct {
	dir            string
	unlock         func()
	reopens        bool // Its files are closed between steps.
	steps, results *appender
	// pictures has the file of each screenshot so far, by its checksum.
	pictures map[uint32]string
	// packer is nil unless the episode is Compact.
	packer *packer
}

// Create makes the episode's folder under out, and never reuses one. Until
// Finish, its metadata calls the episode void.
func Create(out string, meta Metadata, start Start) (*Writer, error) {
	return (*DescriptorLimit)(nil).Create(out, meta, start)
}

// Create is the function [Create], within the limit.
func (l *DescriptorLimit) Create(out string, meta Metadata, start Start) (*Writer, error) {
	w := &Writer{dir: filepath.Join(out, "."+meta.EpisodeID), pictures: map[uint32]string{}}
	if meta.Record == Compact {
		w.packer = &packer{task: start.Task}
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return nil, err
	}
	if err := os.Mkdir(w.dir, folderMode); err != nil {
		return nil, err
	}
	w.unlock = sync.OnceFunc(l.lock(w))
	// The folder gets its name only when it is whole.
	final := filepath.Join(out, meta.EpisodeID)
	err := w.begin(meta, start)
	if err == nil {
		err = os.Rename(w.dir, final)
	}
	if err != nil {
		w.unlock()
		return nil, errors.Join(err, w.close(), os.RemoveAll(w.dir))
	}
	w.dir = final
	return w, nil
}

func (w *Writer) begin(meta Metadata, start Start) (err error) {
	w.steps, w.results = &appender{writer: w, name: StepsFile}, &appender{writer: w, name: ResultsFile}
	if err := errors.Join(w.steps.create(), w.results.create()); err != nil {
		return err
	}
	if start.Step, err = w.writeParts(start.Step); err != nil {
		return err
	}
	if err := w.writeJSON(StartFile, start, ""); err != nil {
		return err
	}
	return w.writeJSON(MetadataFile, unended(meta), "  ")
}

func unended(meta Metadata) Metadata {
	meta.Fault = fault.New(fault.Interrupted, "the episode has not ended, or its process was killed")
	return meta
}

// Update replaces the metadata of an episode that goes on.
func (w *Writer) Update(meta Metadata) error { return w.replaceMetadata(unended(meta)) }

// replaceMetadata does not sync, like the episode's other files: a flush would cost more than its steps.
func (w *Writer) replaceMetadata(meta Metadata) error {
	return atomicfile.Write(filepath.Join(w.dir, MetadataFile), atomicfile.Options{Replace: true, Private: true, NoSync: true}, func(file io.Writer) error {
		return newEncoder(file, "  ").Encode(meta)
	})
}

// Append records a step.
func (w *Writer) Append(step Step) error {
	step, err := w.writeParts(step)
	if err != nil {
		return err
	}
	// Either writes the whole line at once, or nothing.
	if step.Observation != nil && step.Observation.Elements != nil {
		return WriteLines(w.steps, &step)
	}
	return newEncoder(w.steps, "").Encode(step)
}

// Finish records the backend's evidence, and then how the episode ended. It may
// be called again, to record that the first call failed.
func (w *Writer) Finish(meta Metadata, evidence json.RawMessage) error {
	defer w.unlock()
	if err := w.close(); err != nil {
		return err
	}
	var err error
	if w.packer != nil {
		meta.FormatVersion, err = compactVersion, w.packer.write(w.dir, evidence)
	} else if len(evidence) > 0 {
		err = os.WriteFile(filepath.Join(w.dir, EvidenceFile), evidence, fileMode)
	}
	if err != nil {
		return err
	}
	err = w.replaceMetadata(meta)
	if err == nil && w.packer != nil {
		removeUnpacked(w.dir)
	}
	return err
}

// writeParts stores a step's rows and picture, and returns what is left of it.
func (w *Writer) writeParts(step Step) (Step, error) {
	if w.packer != nil {
		if err := w.packer.add(step); err != nil {
			return step, err
		}
	}
	if shown := step.Observation; shown != nil && len(shown.Screenshot) > 0 {
		format, _ := strings.CutPrefix(http.DetectContentType(shown.Screenshot), "image/")
		step.ScreenshotFile = fmt.Sprintf("screen-%03d.%s", step.Number, filepath.Base(format))
		if err := w.writePicture(step.ScreenshotFile, shown.Screenshot); err != nil {
			return step, err
		}
		step.Observation = new(*shown)
		step.Observation.Screenshot = nil
	}
	lines := make([]any, len(step.Verifiers))
	for i, row := range step.Verifiers {
		lines[i] = &resultLine{step.Number, row}
	}
	return step, WriteLines(w.results, lines...)
}

// writePicture stores a picture that the episode has already as a hard link to that file.
func (w *Writer) writePicture(name string, picture []byte) error {
	// A PNG's own checksums would cancel the same polynomial.
	path, sum := filepath.Join(w.dir, name), crc32.Checksum(picture, crc32.MakeTable(crc32.Castagnoli))
	if first, seen := w.pictures[sum]; seen && linkIfSame(filepath.Join(w.dir, first), path, picture) == nil {
		return nil
	}
	w.pictures[sum] = name
	return os.WriteFile(path, picture, fileMode)
}

func linkIfSame(first, path string, picture []byte) error {
	return withFile(first, func(data []byte) error {
		if !bytes.Equal(data, picture) {
			return errors.New("the pictures differ")
		}
		return os.Link(first, path)
	})
}

func (w *Writer) writeJSON(name string, value any, indent string) error {
	data, err := encode(value, indent)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(w.dir, name), data, fileMode)
}

func (w *Writer) close() error { return errors.Join(w.steps.close(), w.results.close()) }

func newEncoder(w io.Writer, indent string) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	return encoder
}

func encode(value any, indent string) ([]byte, error) {
	var data bytes.Buffer
	err := newEncoder(&data, indent).Encode(value)
	return data.Bytes(), err
}
