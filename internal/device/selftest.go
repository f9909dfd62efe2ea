package device

import (
	"context"
	"errors"
	"fmt"

	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/rollout/fault"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/internal/rollout/settle"
	"github.com/cartproof/cartproof/uitree"
)

var errNoMarker = errors.New("its self-test needs the marker, which the app does not show when it is started with no session")

// Driver returns the name of the driver in use, which is empty before the first reset.
// If that is stock only because the builtin one failed its self-test, fallback says why.
func (b *Bridge) Driver() (name string, fallback error) {
	if b.driver == nil {
		return "", nil
	}
	return b.driver.Name(), b.fallback
}

// selfTest settles the driver of a bridge that was left to choose. It starts the app with no
// session, and ends before an episode clears it, so that nothing of it is left in one.
func (b *Bridge) selfTest(ctx context.Context, p *profile.Profile) error {
	last := b.profile
	defer func() { b.profile, b.expected = last, expectation{} }()
	b.profile, b.expected = p, expectation{launched: true}
	if err := b.clear(ctx); err != nil {
		return err
	}
	if err := b.start(ctx, nil); err != nil {
		return err
	}
	server := driver.NewBuiltin(b.device, b.options.ServerJar, b.options.WrapServer)
	seen, unfit, err := b.compareTrees(ctx, server)
	if err == nil && unfit == nil && p.CountsInputs() {
		if unfit = b.tryInput(ctx, server, seen); unreachable(unfit) {
			err = unfit
		}
	}
	if err == nil && unfit == nil {
		b.closeDriver()
		b.useServer(server)
		b.fallback = nil
		return nil
	}
	_ = server.Close() // It has no error.
	switch {
	case unreachable(err) || ctx.Err() != nil:
		return errors.Join(err, ctx.Err())
	case err != nil:
		// That says nothing of the server, so the test is made again when the device is next prepared.
		b.fallback = fmt.Errorf("its self-test could not be made: %w", err)
	case !p.CountsInputs():
		b.fallback = unfit // The reset is refused, and the next makes the test again.
	default:
		b.fallback, b.choice = unfit, driver.StockName
	}
	if p.CountsInputs() {
		b.options.Notify(fmt.Sprintf("%s uses the stock driver in place of the builtin one: %v", b.Name(), b.fallback))
	}
	return nil
}

// compareTrees waits for the app's screen, and has both drivers read it.
func (b *Bridge) compareTrees(ctx context.Context, server *driver.Builtin) (seen screenState, unfit, err error) {
	var failure error
	// A comparison takes seconds on a real device, so the deadline ends only the repeats.
	_ = settle.Poll(ctx, b.profile.Settle.Deadline/3, func(context.Context, int) error { // Its error is failure's.
		var c driver.Comparison
		if c, failure = driver.Compare(ctx, server, b.driver); failure == nil {
			seen, unfit = b.recognise(c.Stock), c.Unfit
			switch {
			case seen.place != inApp && (seen.place != underRequest || b.profile.CountsInputs()):
				failure = fmt.Errorf("%s is in front, not the app", seen.pkg)
			case b.profile.CountsInputs() && !seen.marker.found:
				failure = errNoMarker
			default:
				return nil
			}
		}
		if unreachable(failure) {
			return failure
		}
		if err := b.mustRunOrRelaunch(ctx); fault.Is(err, fault.AppStopped) {
			return err
		}
		return settle.Lag("%w", failure)
	})
	switch {
	case failure == nil:
		return seen, unfit, nil
	case errors.Is(failure, errNoMarker):
		return seen, failure, nil
	default:
		return seen, nil, failure
	}
}

// tryInput makes inputs that mean nothing to the app, and waits for its marker to count them.
func (b *Bridge) tryInput(ctx context.Context, server *driver.Builtin, seen screenState) error {
	b.lastRun = seen.marker.run
	b.noteMarker(seen)
	sent, err := server.Key(ctx, driver.Unassigned)
	if x, y, found := deadSpace(seen.front, server.Frames()); err == nil && found {
		_, err = server.Tap(ctx, x, y)
		sent++
	}
	if err != nil {
		return err
	}
	return settle.Poll(ctx, b.profile.Settle.Deadline/3, func(ctx context.Context, _ int) error {
		tree, err := server.Tree(ctx)
		if err != nil {
			return settle.Lag("%w", err)
		}
		if now := b.recognise(tree).marker; now.run != seen.marker.run || now.inputs != seen.marker.inputs+sent {
			return settle.Lag("the app has counted %d of the self-test's %d inputs", now.inputs-seen.marker.inputs, sent)
		}
		return nil
	})
}

// deadSpace returns a point of the app's window at which a tap does nothing.
func deadSpace(front *uitree.Tree, frames driver.Frames) (x, y int, found bool) {
	window := front.Roots[0].Bounds.Intersect(frames.Usable).Without(frames.Keyboard)
	x, y = window.Center()
	acts := func(n *uitree.Node) bool {
		return (n.Clickable || n.Checkable || n.Editable()) && n.Bounds.Contains(x, y)
	}
	return x, y, !window.Empty() && front.First(uitree.Selector{Where: acts}) == nil
}
