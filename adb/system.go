package adb

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
)

// WaitForBoot returns once the device is reachable and Android has booted.
// It waits through "not found", "offline" and "unauthorized", so give ctx a deadline.
func (d *Device) WaitForBoot(ctx context.Context) error {
	return poll(ctx, func() (bool, error) {
		out, err := d.Run(ctx, "getprop sys.boot_completed")
		if err == nil && string(bytes.TrimSpace(out.Stdout)) != "1" {
			return false, fmt.Errorf("%s is still booting", d.serial)
		}
		return !isTransient(err), err
	})
}

// isTransient reports whether err is what a device returns while it or its adbd restarts.
func isTransient(err error) bool {
	return (isAbsent(err) && !errors.Is(err, ErrNoServer)) || errors.Is(err, ErrTruncated) || errors.Is(err, errServiceClosed)
}

// Root restarts adbd as root, and returns once the new adbd answers, with reverse tunnels restored.
// A production build returns [ErrRefused]. Open shells reopen by themselves. Give ctx a deadline.
func (d *Device) Root(ctx context.Context) error {
	return d.restart(ctx, "root", "adbd is already running as root")
}

// Unroot undoes [Device.Root], in the same way.
func (d *Device) Unroot(ctx context.Context) error {
	return d.restart(ctx, "unroot", "adbd not running as root")
}

// restart asks until adbd says that there is nothing to do. The old adbd goes on answering for a
// moment after it has promised to restart, so no other sign proves that the new one is there.
func (d *Device) restart(ctx context.Context, op, settled string) error {
	asked := false
	return poll(ctx, func() (bool, error) {
		var answer string
		err := d.call(ctx, op, op+":", func(s *stream) error {
			text, err := io.ReadAll(io.LimitReader(s, 1024))
			if !bytes.HasSuffix(text, []byte("\n")) {
				return truncated(errors.Join(err, io.ErrUnexpectedEOF))
			}
			answer = strings.TrimSpace(string(text))
			if answer != settled && !strings.HasPrefix(answer, "restarting") {
				return fmt.Errorf("%w: %s", ErrRefused, excerpt(text))
			}
			return nil
		})
		if err != nil {
			asked = asked || isUnsure(err)
			return !asked || !isTransient(err), err
		}
		if answer != settled {
			asked = true
			d.tunnels.drop()
		}
		return answer == settled, nil
	})
}

// Screenshot returns the screen as a PNG file.
func Screenshot(ctx context.Context, r Runner) ([]byte, error) {
	out, err := r.Run(ctx, "screencap -p")
	if err != nil {
		return nil, fmt.Errorf("screenshot: %w", err)
	}
	return extractPNG(out)
}
