package adb

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/cartproof/cartproof/adb/transport"
)

// Causes of failure, for use with [errors.Is].
var (
	// ErrNoServer means that no adb server answers at the client's address.
	ErrNoServer = errors.New("no adb server")
	// ErrNotFound means that the server knows no such device. A missing file is [io/fs.ErrNotExist].
	ErrNotFound = errors.New("device not found")
	// ErrSeveralDevices means that no serial was given and more than one device is attached.
	ErrSeveralDevices = errors.New("more than one device")
	// ErrOffline means that the device cannot be reached now.
	ErrOffline = errors.New("device offline")
	// ErrUnauthorized means that the device does not trust this host.
	ErrUnauthorized = errors.New("device unauthorized")
	// ErrRefused means that the server or the device declined the request.
	ErrRefused = transport.ErrRefused
	// ErrTruncated means that the reply stopped before its end.
	ErrTruncated = errors.New("reply cut short")
	// ErrProtocol means that the peer does not speak ADB.
	ErrProtocol = transport.ErrProtocol
	// ErrTooLarge means that a request or a reply is past a stated limit.
	ErrTooLarge = errors.New("too large")
	// ErrClosed means that Close was called on the Device or the Shell.
	ErrClosed = errors.New("already closed")
)

// Delivery of a failed call. Every [*Error] matches exactly one of these.
var (
	// ErrNotSent means that the device did not act on the request, so it is safe to repeat.
	ErrNotSent = errors.New("never sent")
	// ErrOutcomeUnknown means that the device may have acted on the request.
	ErrOutcomeUnknown = errors.New("outcome unknown")
)

// Error is a call on a device that got no complete answer.
// It matches its cause, and one of [ErrNotSent] and [ErrOutcomeUnknown].
type Error struct {
	Op     string // "shell", "pull", "reverse"…
	Serial string
	Sent   bool // whether the device may have acted on the request
	Err    error
}

func (e *Error) Error() string {
	text := fmt.Sprintf("adb %s on %s: %v", e.Op, cmp.Or(e.Serial, "the only device"), e.Err)
	if e.Sent {
		text += " (outcome unknown)"
	}
	return text
}

// Unwrap returns the cause and the delivery.
func (e *Error) Unwrap() []error {
	if e.Sent {
		return []error{e.Err, ErrOutcomeUnknown}
	}
	return []error{e.Err, ErrNotSent}
}

// ExitError is a script that ran to its end and exited with a code other than zero.
type ExitError struct {
	ExitCode int // 128 plus the signal's number if it was killed
	Stderr   []byte
}

func (e *ExitError) Error() string {
	if len(bytes.TrimSpace(e.Stderr)) == 0 {
		return fmt.Sprintf("exit status %d", e.ExitCode)
	}
	return fmt.Sprintf("exit status %d: %s", e.ExitCode, excerpt(e.Stderr))
}

// excerpt makes a device's words safe for a one-line message on a terminal.
func excerpt(text []byte) string {
	const limit = 300
	line := strings.Join(strings.Fields(string(text[:min(len(text), limit)])), " ")
	return strings.Map(func(r rune) rune {
		if r < ' ' || (r >= 0x7f && r < 0xa0) {
			return '?'
		}
		return r
	}, line)
}

// truncated marks a failed read or write in the middle of an exchange.
func truncated(err error) error { return because(ErrTruncated, err) }

// because keeps only the words of detail: wrapping io.EOF would let a cut pass for an end.
func because(cause, detail error) error { return fmt.Errorf("%w: %s", cause, detail.Error()) }

// harmless marks a failure as one that came before the caller's request was sent.
func harmless(err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		e.Sent = false
	}
	return err
}

// causeOf prefers the context's error, since cancelling works by closing the connection.
func causeOf(ctx context.Context, err error) error { return cmp.Or(ctx.Err(), err) }
