package tasks

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of a file of tasks.
const (
	maxLineBytes = 64 << 10
	maxOwnTasks  = 200_000
	// maxProblems is how many bad lines one error reports.
	maxProblems = 5
)

func (l *Library) readFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("tasks: %w", err)
	}
	defer file.Close()
	lines := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	lines.Buffer(nil, maxLineBytes)
	var problems []error
	number := 1
	for ; len(problems) < maxProblems && lines.Scan(); number++ {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			if err := l.addLine(line); err != nil {
				problems = append(problems, fmt.Errorf("%s:%d: %w", path, number, err))
			}
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		problems = append(problems, fmt.Errorf("%s:%d: the line is over %d KB; put each task on a line of its own", path, number, maxLineBytes>>10))
	case err != nil:
		problems = append(problems, fmt.Errorf("tasks: %w", err))
	case len(problems)+len(l.own) == 0:
		problems = append(problems, fmt.Errorf("%s has no tasks; 'cartproof tasks --editable' prints some to start from", path))
	}
	return errors.Join(problems...)
}

func (l *Library) addLine(line []byte) error {
	if len(l.own) == maxOwnTasks {
		return fmt.Errorf("a file may hold %d tasks at most", maxOwnTasks)
	}
	definition, err := decode(line)
	if err != nil {
		return err
	}
	task, err := l.define(definition)
	if err != nil {
		return err
	}
	if _, taken := l.byID[task.ID]; taken {
		return reject("task_id", "an earlier line is %s too", task.ID)
	}
	l.byID[task.ID], l.own = len(l.own), append(l.own, task)
	return nil
}

// decode words the JSON package's errors for someone who is writing a task.
func decode(line []byte) (Definition, error) {
	var definition Definition
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&definition)
	var mistyped *json.UnmarshalTypeError
	const layout = "each task must be one JSON object, on a line of its own"
	switch {
	case err == nil && decoder.InputOffset() == int64(len(line)):
		return definition, nil
	case err == nil:
		return definition, errors.New("more follows the task: " + layout)
	case errors.As(err, &mistyped) && mistyped.Field != "":
		field := strings.TrimPrefix(mistyped.Field, "Goal.")
		return definition, reject(field, "found %s, but it must be %s", mistyped.Value, inWords(mistyped.Type))
	case mistyped != nil, errors.Is(err, io.ErrUnexpectedEOF):
		return definition, errors.New(layout)
	}
	if name, unknown := strings.CutPrefix(err.Error(), "json: unknown field "); unknown {
		return definition, reject(strings.Trim(name, `"`), "there is no such field here; docs/tasks.md lists them")
	}
	if syntax := (*json.SyntaxError)(nil); errors.As(err, &syntax) {
		return definition, fmt.Errorf("%w: %s", err, layout)
	}
	return definition, err
}

func inWords(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "text in quotes"
	case reflect.Slice:
		return "a list in [ ]"
	case reflect.Struct:
		return "an object in { }"
	case reflect.Float64:
		return "a plain number"
	default:
		return "a whole number, with no point"
	}
}
