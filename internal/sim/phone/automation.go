package phone

import (
	"context"

	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/sim/hierarchy"
)

// Deliver calls inject, which calls Touch or Keys once. Like Android's synchronous injection,
// it waits until a window has handled those events, and reports whether one has.
func (p *Phone) Deliver(ctx context.Context, inject func()) bool {
	front, dialog := p.top()
	before, hasWindow := p.routed.Load(), !p.hasOrphan()
	inject()
	routed := make(chan struct{})
	p.inputs.post(func() { close(routed) })
	select {
	case <-routed:
	case <-ctx.Done():
		return false
	}
	if p.routed.Load() == before {
		return false
	}
	if dialog != nil {
		return true
	}
	// An app that dies of an input has had it. One that hangs has not.
	err := front.call(ctx, func() error { return nil })
	return hasWindow && (err == nil || front.ctx.Err() != nil)
}

// EditFocused replaces the text of the field that has the focus, as accessibility can,
// and reports whether one took it or refused it. An empty field holds "", whatever its hint.
func (p *Phone) EditFocused(ctx context.Context, edit func(held string) string) (edited, refused bool) {
	front, dialog := p.top()
	if dialog != nil || p.Failures.Fires(failures.LostInput) || app.Sleep(ctx, p.Failures.Delays().Input) != nil {
		return false, false
	}
	err := front.call(ctx, func() error {
		editor, isEditor := front.app.(app.Editor)
		root, err := front.app.Tree()
		if err != nil || root == nil {
			return err
		}
		for view := range root.All() {
			if view.Focused && view.Class == "android.widget.EditText" {
				held := view.Text
				if held == view.Hint {
					held = ""
				}
				if edited, refused = isEditor, !isEditor; refused {
					return nil
				}
				return editor.SetText(view, edit(held))
			}
		}
		return nil
	})
	return err == nil && edited, err == nil && refused
}

// ReadWindow is ActiveWindow for a client that stays connected, with the failures of a
// dump that are not the dumper's own. It last read previous, which may be zero.
func (p *Phone) ReadWindow(ctx context.Context, previous hierarchy.Window) (hierarchy.Window, error) {
	active, err := p.ActiveWindow(ctx)
	if err != nil || p.Failures.Fires(failures.DumpNullRoot) {
		return hierarchy.Window{}, ErrNullRoot
	}
	if previous.Root != nil && p.Failures.Fires(failures.DumpStale) {
		active = previous
	}
	if p.Failures.Fires(failures.MisleadingLabels) {
		active = withLabels(active, "Killed", "ERROR: could not get idle state.", "UI hierchary dumped to: /dev/tty")
	}
	if p.Failures.Fires(failures.IllegalLabel) {
		active = withLabels(active, "\U0001F600", "\x00")
	}
	return active, nil
}
