package tasks

import (
	"bytes"
	"fmt"
)

// Define makes the task that one line of a file would.
func (l *Library) Define(line []byte) (Task, error) {
	if len(line) > maxLineBytes {
		return Task{}, fmt.Errorf("it is over %d KB", maxLineBytes>>10)
	}
	definition, err := decode(bytes.TrimSpace(line))
	if err != nil {
		return Task{}, err
	}
	return l.define(definition)
}
