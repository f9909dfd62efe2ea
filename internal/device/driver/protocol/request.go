package protocol

import (
	"image"
	"io"
	"strings"
	"time"
)

// Request has the server perform its inputs, wait, and then read the device.
type Request struct {
	// ID rises with each request. A server performs no input under an ID that does not.
	ID     int
	Inputs []Input
	Wait   Wait
	// Tree asks for the active window's tree.
	Tree    bool
	Picture Picture
	Script  Script
}

// Kind says which fields of an [Input] count.
type Kind int

// The kinds of input.
const (
	// Touch puts a finger down at From, and lifts it at To when Duration has passed.
	Touch Kind = iota
	// Press presses and releases Key, so many Times.
	Press
	// Type presses the keys of Text, which is printable ASCII.
	Type
	// SetText replaces the text of the field that has the focus with Text, through
	// accessibility. The app gets no key.
	SetText
	// AppendText is SetText that keeps what the field holds, and adds Text after it.
	AppendText
	// Pause lets Duration pass between two parts of a gesture.
	Pause
)

// Input is one part of a gesture or an edit. The server stops at the first that is not delivered.
type Input struct {
	Kind       Kind
	From, To   image.Point
	Duration   time.Duration
	Key, Times int
	Text       string
}

// Wait ends when the marker is as awaited, when the screen has not changed for Quiet, or
// at Limit. It only saves round trips: whether a screen has settled is for the host to judge.
// So the marker's pattern stays on the host, and the server looks for plain text. After a touch
// that leaves a field with the focus and no keyboard, it waits for Quiet too: one may be coming.
type Wait struct {
	// Marker is the whole resource id of the marker's view, or empty.
	Marker string
	// Pieces are in the awaited description, in this order.
	Pieces       []string
	Quiet, Limit time.Duration
}

// Awaits reports whether a marker's description ends the wait.
func (w Wait) Awaits(description string) bool {
	for _, piece := range w.Pieces {
		var found bool
		if _, description, found = strings.Cut(description, piece); !found {
			return false
		}
	}
	return true
}

// Picture asks for a screenshot. None is taken if a marker was awaited in vain.
type Picture struct {
	Wanted bool
	// MaxSide caps the longer side, unless it is zero. The other is rounded to the nearest pixel.
	MaxSide int
	// Exact, unless it is zero, is the size of the picture, whatever that of the screen.
	Exact image.Point
	// JPEGQuality is from 1 to 100, or zero for a PNG.
	JPEGQuality int
}

// Script is run after the tree has been read, unless Text is empty or a marker was awaited in vain. It runs
// in a shell that the server keeps as its child, and that is given up if the script does not end within Limit.
type Script struct {
	// Shell, unless it is empty, is a command for "sh -c" that starts a new shell in place of the kept one.
	// Setup is then that shell's first input.
	Shell, Setup string
	Text         string
	// Mark is a word that no output holds. The shell prints it on both its streams when Text has ended.
	Mark  string
	Limit time.Duration
}

// Append adds the request's frame.
func (r *Request) Append(out []byte) []byte {
	start, tag := len(out), TagLook
	if len(r.Inputs) > 0 {
		tag = TagInput
	}
	out = appendNumbers(beginFrame(out, tag), r.ID, len(r.Inputs))
	for _, in := range r.Inputs {
		out = appendNumbers(out, int(in.Kind), in.From.X, in.From.Y, in.To.X, in.To.Y, millis(in.Duration), in.Key, in.Times)
		out = appendText(out, in.Text)
	}
	out = appendNumbers(appendText(out, r.Wait.Marker), len(r.Wait.Pieces))
	for _, piece := range r.Wait.Pieces {
		out = appendText(out, piece)
	}
	out = appendNumbers(out, millis(r.Wait.Quiet), millis(r.Wait.Limit))
	out = appendBool(appendBool(out, r.Tree), r.Picture.Wanted)
	out = appendNumbers(out, r.Picture.MaxSide, r.Picture.Exact.X, r.Picture.Exact.Y, r.Picture.JPEGQuality)
	for _, text := range []string{r.Script.Shell, r.Script.Setup, r.Script.Text, r.Script.Mark} {
		out = appendText(out, text)
	}
	return endFrame(appendNumbers(out, millis(r.Script.Limit)), start)
}

// ReadRequest returns [io.EOF] when there are no more.
func ReadRequest(from io.Reader) (Request, error) {
	f, err := readFrame(from, TagLook, TagInput)
	if err != nil {
		return Request{}, err
	}
	r := Request{ID: f.number()}
	for n := f.length(); n > 0 && !f.broken; n-- {
		r.Inputs = append(r.Inputs, Input{
			Kind: Kind(f.number()), From: image.Pt(f.number(), f.number()), To: image.Pt(f.number(), f.number()),
			Duration: f.duration(), Key: f.number(), Times: f.number(), Text: f.text(),
		})
	}
	r.Wait.Marker = f.text()
	for n := f.length(); n > 0 && !f.broken; n-- {
		r.Wait.Pieces = append(r.Wait.Pieces, f.text())
	}
	r.Wait.Quiet, r.Wait.Limit, r.Tree = f.duration(), f.duration(), f.bool()
	r.Picture = Picture{Wanted: f.bool(), MaxSide: f.number(), Exact: image.Pt(f.number(), f.number()), JPEGQuality: f.number()}
	r.Script = Script{Shell: f.text(), Setup: f.text(), Text: f.text(), Mark: f.text(), Limit: f.duration()}
	return r, f.err()
}
