//go:build interop

package browser

import (
	"context"

	"github.com/cartproof/cartproof/internal/device/browser/cdp"
)

func Arguments(dir string) []string { return arguments(dir) }

func (b *Browser) Evaluate(ctx context.Context, expression string, result any) error {
	return b.page.evaluate(ctx, expression, result)
}

func (b *Browser) Call(ctx context.Context, method string, params cdp.Params, result any) error {
	return b.page.call(ctx, method, params, result)
}

func (b *Browser) Conn() *cdp.Conn { return b.page.link.Conn }

// PID is also the id of the browser's process group.
func (b *Browser) PID() int { return b.page.link.process.cmd.Process.Pid }
