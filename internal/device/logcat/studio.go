package logcat

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

// studioExport matches the start of the .logcat file that Android Studio saves.
var studioExport = regexp.MustCompile(`^\s*\{\s*"(?:metadata|logcatMessages)"\s*:`)

// readStudioExport numbers the messages in place of the lines.
func (f *finder) readStudioExport(file io.Reader) error {
	var export struct {
		LogcatMessages []struct {
			Header struct {
				PID       int
				Tag       string
				Timestamp struct{ Seconds, Nanos int64 }
			}
			Message string
		}
	}
	err := json.NewDecoder(file).Decode(&export)
	if err == nil && export.LogcatMessages == nil {
		err = errors.New("it has no logcatMessages")
	}
	if err != nil {
		return fmt.Errorf("%w as an export of Android Studio: %w", ErrUnreadable, err)
	}
	for i, m := range export.LogcatMessages {
		at := fmt.Sprintf("%d.%03d", m.Header.Timestamp.Seconds, m.Header.Timestamp.Nanos/1e6)
		for line := range strings.Lines(m.Message) {
			f.add(entry{time: at, pid: m.Header.PID, tag: m.Header.Tag, text: strings.TrimRight(line, " \r\n")}, i+1)
		}
	}
	return nil
}
