package protocol

import (
	"fmt"
	"io"
)

// Done tells what became of a request's inputs.
type Done struct {
	ID int
	// Undelivered is empty if a window has handled every input, to any effect or none.
	// Otherwise it says which one did not arrive.
	Undelivered string
	// Refused says that it was text to be set, and that the field, read again since, still holds what it did.
	Refused bool
}

// Append adds the frame.
func (d Done) Append(out []byte) []byte {
	return endFrame(appendBool(appendText(appendNumbers(beginFrame(out, TagDone), d.ID), d.Undelivered), d.Refused), len(out))
}

// ReadDone reads the outcome of the request with that ID.
func ReadDone(from io.Reader, id int) (Done, error) {
	f, err := readFrame(from, TagDone)
	if err != nil {
		return Done{}, err
	}
	d := Done{ID: f.number(), Undelivered: f.text(), Refused: f.bool()}
	return d, f.answers(id, d.ID)
}

// Display is the screen as it is now turned, in pixels.
type Display struct {
	Width, Height int
	// Rotation counts quarter turns.
	Rotation int
	// The insets are what the system bars and a cutout take from each edge.
	Left, Top, Right, Bottom int
	// KeyboardTop is where the soft keyboard begins, or zero while it is hidden.
	KeyboardTop int
}

// Seen is what the server read after its wait.
type Seen struct {
	ID      int
	Display Display
	// Tree is for [ParseTree]. If one was asked for and it is empty, Problem says why.
	Tree    []byte
	Problem string
	// Log has the crash log's lines since the last reply. LogGap says that some may be missing.
	Log    []byte
	LogGap bool
	// Picture is an image file, or empty.
	Picture []byte
	Script  Output
}

// Output is what became of a request's script.
type Output struct {
	Status         Status
	Stdout, Stderr []byte
}

// Status says whether a script was run.
type Status int

// The statuses. After Failed the server has no shell.
const (
	Skipped Status = iota
	Ran
	Failed
)

// Append adds the frame.
func (s *Seen) Append(out []byte) []byte {
	start, d := len(out), s.Display
	out = appendNumbers(beginFrame(out, TagSeen), s.ID, d.Width, d.Height, d.Rotation, d.Left, d.Top, d.Right, d.Bottom, d.KeyboardTop)
	out = appendText(appendText(appendText(out, s.Tree), s.Problem), s.Log)
	out = appendNumbers(appendText(appendBool(out, s.LogGap), s.Picture), int(s.Script.Status))
	return endFrame(appendText(appendText(out, s.Script.Stdout), s.Script.Stderr), start)
}

// ReadSeen reads the reply to the request with that ID.
func ReadSeen(from io.Reader, id int) (*Seen, error) {
	f, err := readFrame(from, TagSeen)
	if err != nil {
		return nil, err
	}
	s := &Seen{
		ID: f.number(),
		Display: Display{
			Width: f.number(), Height: f.number(), Rotation: f.number(),
			Left: f.number(), Top: f.number(), Right: f.number(), Bottom: f.number(), KeyboardTop: f.number(),
		},
		Tree: f.bytes(), Problem: f.text(), Log: f.bytes(), LogGap: f.bool(), Picture: f.bytes(),
		Script: Output{Status: Status(f.number()), Stdout: f.bytes(), Stderr: f.bytes()},
	}
	if err := f.answers(id, s.ID); err != nil {
		return nil, err
	}
	return s, nil
}

func (f *fields) answers(asked, answered int) error {
	if err := f.err(); err != nil || asked == answered {
		return err
	}
	return fmt.Errorf("%w: request %d got the reply to %d", ErrMalformed, asked, answered)
}
