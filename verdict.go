package cartproof

import (
	"cmp"
	"errors"

	"github.com/cartproof/cartproof/hybrid"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/trajectory"
)

// Verdict is how an episode ended. docs/rewards.md says which number to train on.
type Verdict struct {
	// Reward is +1, 0 or -1.
	Reward float64
	// Score and Progress are from 0 to 1.
	Score, Progress float64
	Outcome         hybrid.Outcome
	// FailureCode says what was wrong, such as "WRONG_ANSWER", when Reward is -1.
	FailureCode string
}

func exportVerdict(v trajectory.Verdict) *Verdict {
	if v.TerminalReward == nil {
		return nil
	}
	return &Verdict{
		Reward: *v.TerminalReward, Score: *v.Score, Progress: *cmp.Or(v.Progress, new(float64)),
		Outcome: *v.Outcome, FailureCode: *cmp.Or(v.FailureCode, new(string)),
	}
}

// Fault is a failure of infrastructure. Its episode is void, and has no verdict.
type Fault struct {
	Code    FaultCode
	Message string
	cause   error
}

func (f *Fault) Error() string { return string(f.Code) + ": " + f.Message }

// Unwrap returns the cause, such as an agent's error or the context's.
func (f *Fault) Unwrap() error { return f.cause }

// FaultCode says which part failed. docs/rewards.md explains each.
type FaultCode string

// The codes.
const (
	DeviceLost         = FaultCode(fault.DeviceLost)
	InputUncertain     = FaultCode(fault.InputUncertain)
	AppCrashed         = FaultCode(fault.AppCrashed)
	AppStopped         = FaultCode(fault.AppStopped)
	ScreenUnreadable   = FaultCode(fault.ScreenUnreadable)
	DatabaseUnreadable = FaultCode(fault.DatabaseUnreadable)
	NotSettled         = FaultCode(fault.NotSettled)
	ResetFailed        = FaultCode(fault.ResetFailed)
	BackendFailed      = FaultCode(fault.BackendFailed)
	ProfileMismatch    = FaultCode(fault.ProfileMismatch)
	ForkMismatch       = FaultCode(fault.ForkMismatch)
	RecordFailed       = FaultCode(fault.RecordFailed)
	AgentFailed        = FaultCode(fault.AgentFailed)
	LeaseExpired       = FaultCode(fault.LeaseExpired)
	Released           = FaultCode(fault.Released)
	Interrupted        = FaultCode(fault.Interrupted)
	Internal           = FaultCode(fault.Internal)
)

func exportFault(f *fault.Fault) *Fault {
	if f == nil {
		return nil
	}
	return &Fault{Code: FaultCode(f.Code), Message: f.Message, cause: f.Unwrap()}
}

func exportError(err error) error {
	if f, ok := errors.AsType[*fault.Fault](err); ok {
		return exportFault(f)
	}
	return err
}
