package device

import (
	"cmp"
	"context"
	"errors"

	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/settle"
)

// requireProof refuses an app that counts no inputs if the bridge has fallen back to the
// stock driver. Nothing would then tell lost or late input from a tap that did nothing.
func (b *Bridge) requireProof(p *profile.Profile) error {
	if b.fallback == nil || p.CountsInputs() {
		return nil
	}
	return fault.New(fault.ResetFailed, "the profile counts no inputs, so only the builtin driver can prove that one arrived, and it cannot be used: %v. "+
		"--driver builtin skips the self-test; --driver stock goes on without proof, and blames the agent for lost or late input", b.fallback)
}

// retestInput keeps a device that has lost an input from passing a reset, and so a
// fleet's probe, until it delivers one. The episode's own launch follows.
func (b *Bridge) retestInput(ctx context.Context) error {
	if !b.lostInput {
		return nil
	}
	if err := b.start(ctx, nil); err != nil {
		return err
	}
	var last error
	err := settle.Poll(ctx, b.profile.Settle.Deadline, func(ctx context.Context, _ int) error {
		if _, last = b.driver.Key(ctx, driver.Unassigned); last != nil {
			return settle.FailedRead(fault.ResetFailed, last)
		}
		return nil
	})
	if errors.Is(last, driver.ErrUndelivered) {
		return fault.New(fault.ResetFailed, "the device still loses input: %w", last)
	}
	b.lostInput = err != nil
	return err
}

// checkProcess voids an episode whose app is not the process that began it. An input, or
// the request or write that it led to, may have died with that one.
func (b *Bridge) checkProcess(ctx context.Context) error {
	pid, err := driver.PID(ctx, b.run, b.profile.App.Package)
	if err != nil {
		return failedRead(fault.DeviceLost, err)
	}
	if pid == "" && b.expected.fresh {
		// The launch was lost, and the screen is left from the last process.
		return cmp.Or(b.mustRunOrRelaunch(ctx), settle.Lag("the app has only just started"))
	}
	if b.firstPID = cmp.Or(b.firstPID, pid); pid != b.firstPID || pid == "" {
		return fault.New(fault.AppStopped, "the app's process has ended or was replaced, so its last input may have been lost")
	}
	return nil
}

// checkNothingLost looks for what an app without a count of inputs, or without an outbox,
// cannot show by itself. It follows the reading of a screen that is otherwise acceptable.
func (b *Bridge) checkNothingLost(ctx context.Context) error {
	if !b.profile.CountsInputs() || b.firstPID == "" {
		if err := b.checkProcess(ctx); err != nil {
			return err
		}
	}
	if !b.losesRequests() {
		return nil
	}
	return b.checkRequests(ctx)
}
