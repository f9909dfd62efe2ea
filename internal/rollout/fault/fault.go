// Package fault names the failures of infrastructure. A fault voids its episode;
// it is never turned into a reward.
package fault

import (
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
)

// Code says which part failed.
type Code string

// The codes.
const (
	DeviceLost         Code = "DEVICE_LOST"
	InputUncertain     Code = "INPUT_UNCERTAIN"
	AppCrashed         Code = "APP_CRASHED"
	AppStopped         Code = "APP_STOPPED"
	ScreenUnreadable   Code = "SCREEN_UNREADABLE"
	DatabaseUnreadable Code = "DATABASE_UNREADABLE"
	NotSettled         Code = "NOT_SETTLED"
	ResetFailed        Code = "RESET_FAILED"
	BackendFailed      Code = "BACKEND_FAILED"
	ProfileMismatch    Code = "PROFILE_MISMATCH"
	ForkMismatch       Code = "FORK_MISMATCH"
	RecordFailed       Code = "RECORD_FAILED"
	AgentFailed        Code = "AGENT_FAILED"
	LeaseExpired       Code = "LEASE_EXPIRED"
	Released           Code = "RELEASED"
	Interrupted        Code = "INTERRUPTED"
	Internal           Code = "INTERNAL"
)

// Codes lists every code.
func Codes() []Code {
	return []Code{
		DeviceLost, InputUncertain, AppCrashed, AppStopped, ScreenUnreadable, DatabaseUnreadable, NotSettled,
		ResetFailed, BackendFailed, ProfileMismatch, ForkMismatch, RecordFailed, AgentFailed, LeaseExpired, Released, Interrupted, Internal,
	}
}

// BlamesDevice reports whether the next episode on the same device is likely to
// fail too.
func (c Code) BlamesDevice() bool {
	switch c {
	case DeviceLost, InputUncertain, AppCrashed, AppStopped, ScreenUnreadable, DatabaseUnreadable, NotSettled, ResetFailed:
		return true
	default:
		return false
	}
}

// Fault is an error with a code.
type Fault struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	cause   error
}

// New formats a fault as fmt.Errorf would.
func New(code Code, format string, args ...any) *Fault {
	cause := fmt.Errorf(format, args...)
	return &Fault{Code: code, Message: cause.Error(), cause: cause}
}

// Of returns the fault in err, or makes err one with the fallback code.
func Of(err error, fallback Code) *Fault {
	if known, ok := errors.AsType[*Fault](err); ok {
		return known
	}
	return New(fallback, "%w", err)
}

// Is reports whether err is a fault with the code.
func Is(err error, code Code) bool {
	known, ok := errors.AsType[*Fault](err)
	return ok && known.Code == code
}

func (f *Fault) Error() string { return string(f.Code) + ": " + f.Message }

func (f *Fault) Unwrap() error { return f.cause }

// Recover, when deferred, turns a panic into an Internal fault in *err and logs its
// stack, so that a bug voids one episode and does not end the process.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		slog.Error("an episode panicked", "cause", cause, "stack", string(debug.Stack()))
		*err = New(Internal, "panic: %v", cause)
	}
}
