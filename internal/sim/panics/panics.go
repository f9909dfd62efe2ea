// Package panics keeps a bug in one simulated phone from ending the process that holds the others.
package panics

import (
	"fmt"
	"log/slog"
	"runtime/debug"
)

// Recover, when deferred, stops a panic and logs its stack. It then calls fail, unless
// that is nil, so that the interrupted work cannot pass for a success.
func Recover(fail func(error)) {
	cause := recover()
	if cause == nil {
		return
	}
	slog.Error("a simulated phone panicked", "cause", cause, "stack", string(debug.Stack()))
	if fail != nil {
		fail(fmt.Errorf("%v", cause))
	}
}
