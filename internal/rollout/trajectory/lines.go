package trajectory

import (
	"io"
	"sync"

	fastjson "github.com/segmentio/encoding/json"
)

var lineBuffers = sync.Pool{New: func() any { return new([]byte) }}

// WriteLines writes each value as a line of JSON, all in one write. It gives what encoding/json does in
// half the time, but would not leave out a zero field that is tagged omitzero. A step or a reply whose
// observation has elements has no such field.
func WriteLines(w io.Writer, values ...any) (err error) {
	buffer := lineBuffers.Get().(*[]byte)
	defer lineBuffers.Put(buffer)
	lines := (*buffer)[:0]
	for _, value := range values {
		if lines, err = fastjson.Append(lines, value, fastjson.SortMapKeys); err != nil {
			return err
		}
		lines = append(lines, '\n')
	}
	*buffer = lines
	_, err = w.Write(lines)
	return err
}
