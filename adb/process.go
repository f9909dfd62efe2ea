package adb

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/cartproof/cartproof/adb/transport"
)

// Process is a program on the device that answers requests over its stdin and stdout. It
// lives as long as its stream, so it ends even if we are killed. It is not for concurrent use.
type Process struct {
	device *Device
	stream *stream
	output processOutput
	ended  bool
}

// Start runs a script, and leaves its stdin open. As with a dialer, ctx bounds the start only.
func (d *Device) Start(ctx context.Context, script string) (*Process, error) {
	if err := checkScript(script); err != nil {
		return nil, d.fail(ctx, "shell", false, err)
	}
	s, err := d.open(ctx, "shell", shellService+script)
	if err != nil {
		return nil, d.explainRefusal(ctx, err)
	}
	return &Process{device: d, stream: s}, nil
}

// Ready reports, without waiting, whether the process still runs and has said nothing unasked.
// Asking before a request keeps an old break from making its outcome unknown.
func (p *Process) Ready() bool { return !p.ended && p.stream.quiet() }

// Exchange writes a request, unless it is empty, and lets read take the reply from stdout.
// An error hangs up on the process. It is an [*ExitError] if the process had ended by itself,
// and otherwise an [*Error].
func (p *Process) Exchange(ctx context.Context, request []byte, read func(stdout io.Reader) error) error {
	d := p.device
	if p.ended {
		return d.fail(ctx, "shell", false, ErrClosed)
	}
	if err := ctx.Err(); err != nil {
		return d.fail(ctx, "shell", false, err)
	}
	stop := context.AfterFunc(ctx, p.stream.abort)
	err := p.exchange(request, read)
	if !stop() || err != nil {
		p.hangUp()
	}
	if exit, ok := errors.AsType[*ExitError](err); ok {
		return exit
	}
	return d.fail(ctx, "shell", true, err)
}

func (p *Process) exchange(request []byte, read func(io.Reader) error) error {
	if len(request) > 0 {
		p.device.roundTrips.Add(1)
		if _, err := p.stream.Write(appendInput(nil, request)); err != nil {
			return truncated(err)
		}
	}
	r := readers.Get().(*bufio.Reader)
	defer readers.Put(r)
	r.Reset(p.stream)
	defer r.Reset(nil)
	p.output.packets = r
	err := read(&p.output)
	if p.output.left > 0 || r.Buffered() > 0 {
		p.hangUp() // The next reply could not be told from what followed this one.
	}
	return err
}

// Stop closes the process's stdin, waits until it has ended or ctx does, and hangs up.
func (p *Process) Stop(ctx context.Context) {
	if p.ended {
		return
	}
	defer p.hangUp()
	defer context.AfterFunc(ctx, p.stream.abort)()
	if _, err := p.stream.Write(transport.AppendShellPacket(nil, transport.ShellCloseStdin, nil)); err == nil {
		_, _ = io.Copy(io.Discard, p.stream) // However it ends, the stream is over.
	}
}

func (p *Process) hangUp() {
	p.ended = true
	p.stream.discard()
}

// processOutput reads stdout from a shell stream's packets, and keeps stderr for the exit.
type processOutput struct {
	packets *bufio.Reader
	// left is what has not been read of the current packet of stdout.
	left   int
	stderr stderrBuffer
}

func (o *processOutput) Read(p []byte) (int, error) {
	for o.left == 0 {
		kind, err := o.packets.Peek(1)
		if err != nil {
			return 0, truncated(err)
		}
		if kind[0] == transport.ShellStdout {
			if _, o.left, err = transport.ReadShellHeader(o.packets); err != nil {
				return 0, truncated(err)
			}
			continue
		}
		code, exited, err := readPacket(o.packets, io.Discard, &o.stderr)
		if err != nil {
			return 0, err
		}
		if exited {
			return 0, &ExitError{ExitCode: code, Stderr: o.stderr}
		}
	}
	n, err := o.packets.Read(p[:min(len(p), o.left)])
	if o.left -= n; err != nil {
		return n, truncated(err)
	}
	return n, nil
}
