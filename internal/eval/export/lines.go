package export

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// batchSize bounds the text that an episode holds, but for one line. Each line repeats the
// screenshots of several before it, so a whole episode's may be a hundred times this.
const batchSize = 1 << 20

var batches = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// episodeLines encodes one episode's examples, a batch at a time.
type episodeLines struct {
	formatter
	left []Example
	// The batch is text, which has so many lines, and ends early if there is an err.
	text       *bytes.Buffer
	count      int
	withImages bool
	err        error
}

// begin encodes the first batch, which for most episodes is all.
func (f formatter) begin(examples []Example) *episodeLines {
	f.saved = map[string]string{}
	e := &episodeLines{formatter: f, left: examples, text: batches.Get().(*bytes.Buffer)}
	e.encodeBatch()
	return e
}

func (e *episodeLines) encodeBatch() {
	e.text.Reset()
	for e.count = 0; len(e.left) > 0 && e.text.Len() < batchSize; e.left = e.left[1:] {
		var line any
		if line, e.withImages, e.err = e.line(e.left[0]); e.err != nil {
			return
		}
		if e.err = encode(e.text, line); e.err != nil {
			return
		}
		e.count++
	}
}

func encode(text *bytes.Buffer, line any) error {
	if err := trajectory.WriteLines(text, line); err != nil {
		return err
	}
	// WriteLines does not leave out elements that are nil. In a string, these quotes would be escaped.
	if example, whole := line.(Example); whole && example.Observation.Elements == nil {
		all, none := text.Bytes(), []byte(`,"elements":null`)
		at := bytes.LastIndex(all, none)
		text.Truncate(len(slices.Delete(all, at, at+len(none))))
	}
	return nil
}

func (e *episodeLines) writeTo(w io.Writer, counts *Counts) error {
	defer batches.Put(e.text)
	counts.Episodes++
	for ; e.count > 0 && e.err == nil; e.encodeBatch() {
		// Trainers load a file that names images as a table, with one type for each column.
		if counts.Examples > 0 && counts.Images != e.withImages {
			return errors.New("some episodes have screenshots and some have none, which this format cannot mix; give --mode dom, cua or both")
		}
		counts.Examples, counts.Images = counts.Examples+e.count, e.withImages
		if _, err := e.text.WriteTo(w); err != nil {
			return err
		}
	}
	return e.err
}
