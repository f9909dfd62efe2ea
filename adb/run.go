package adb

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/cartproof/cartproof/adb/transport"
)

// Limits on what is kept in memory for one script.
const (
	// MaxOutput is the most stdout that Run collects; more is [ErrTooLarge]. Stream has no limit.
	MaxOutput = 64 << 20
	// MaxStderr is how much stderr is kept; the rest is dropped.
	MaxStderr = 1 << 20
	// MaxScript is the longest script; a longer one is [ErrTooLarge].
	MaxScript = 1 << 20
)

const shellService = "shell,v2,raw:"

// Runner runs scripts in the device's shell, with an empty stdin. [*Device] opens a stream for each;
// [*Shell] keeps one open. Build scripts with [Quote].
//
// A script that exits with a code other than zero gives its Output and an [*ExitError]. Any other
// error is an [*Error], with no Output: a reply that was cut is never returned as a whole one.
// Nothing is ever sent twice.
type Runner interface {
	// Run collects the script's output.
	Run(ctx context.Context, script string) (Output, error)
	// Stream copies the script's stdout as it comes. After an [*Error], stdout has had only a part.
	Stream(ctx context.Context, script string, stdout io.Writer) (Output, error)
}

// Output is what a script printed, byte for byte, and how it ended.
type Output struct {
	Stdout, Stderr []byte
	ExitCode       int
}

// Run runs a script in a new shell. See [Runner].
func (d *Device) Run(ctx context.Context, script string) (Output, error) {
	return collect(ctx, d, script)
}

// Stream runs a script in a new shell. See [Runner]. Cancelling ctx hangs up on it.
func (d *Device) Stream(ctx context.Context, script string, stdout io.Writer) (Output, error) {
	if err := checkScript(script); err != nil {
		return Output{}, d.fail(ctx, "shell", false, err)
	}
	service, input := shellService+script, []byte(nil)
	if len(service) > maxService {
		service, input = shellService, appendInput(nil, append(appendIsolated(nil, script), '\n'))
	}
	input = transport.AppendShellPacket(input, transport.ShellCloseStdin, nil)
	var stderr stderrBuffer
	var code int
	err := d.call(ctx, "shell", service, func(s *stream) (err error) {
		_, _ = s.Write(input) // the script may be over already; a real failure shows in the reply
		r := bufio.NewReaderSize(s, 32<<10)
		for exited := false; !exited && err == nil; {
			code, exited, err = readPacket(r, stdout, &stderr)
		}
		return err
	})
	if err != nil {
		return Output{}, d.explainRefusal(ctx, err)
	}
	return finished(code, stderr)
}

// stdoutBuffers let a reply that comes in many packets cost one allocation, of its own size.
var stdoutBuffers = sync.Pool{New: func() any { return new(stdoutBuffer) }}

// maxReused is the size past which a buffer is handed to the caller instead.
const maxReused = 1 << 20

func collect(ctx context.Context, r Runner, script string) (Output, error) {
	stdout := stdoutBuffers.Get().(*stdoutBuffer)
	out, err := r.Stream(ctx, script, stdout)
	gathered := []byte(*stdout)
	if cap(gathered) <= maxReused {
		gathered = append([]byte(nil), gathered...)
		*stdout = (*stdout)[:0]
		stdoutBuffers.Put(stdout)
	}
	if err == nil || out.ExitCode != 0 {
		out.Stdout = gathered
	}
	return out, err
}

func finished(code int, stderr []byte) (Output, error) {
	out := Output{Stderr: stderr, ExitCode: code}
	if code != 0 {
		return out, &ExitError{ExitCode: code, Stderr: stderr}
	}
	return out, nil
}

func checkScript(script string) error {
	if len(script) > MaxScript {
		return fmt.Errorf("%w: a script of %d bytes (limit %d)", ErrTooLarge, len(script), MaxScript)
	}
	if strings.IndexByte(script, 0) >= 0 {
		return fmt.Errorf("%w: a script cannot hold a NUL byte", ErrRefused)
	}
	return nil
}

// explainRefusal says why a device would not open a shell: it is too old, or it lost the request.
func (d *Device) explainRefusal(ctx context.Context, err error) error {
	if !errors.Is(err, ErrRefused) {
		return err
	}
	if features, failure := d.Features(ctx); failure == nil && !slices.Contains(features, "shell_v2") {
		return d.fail(ctx, "shell", false, fmt.Errorf("%w: the shell protocol needs Android 7 (API 24) or later", ErrRefused))
	}
	if errors.Is(err, errServiceClosed) {
		return d.fail(ctx, "shell", true, fmt.Errorf("%w: the device closed the stream", ErrTruncated))
	}
	return err
}

// appendInput encodes text as packets for a shell's stdin.
func appendInput(buf, text []byte) []byte {
	for data := range slices.Chunk(text, transport.MaxChunk) {
		buf = transport.AppendShellPacket(buf, transport.ShellStdin, data)
	}
	return buf
}

// readPacket passes one packet of a shell v2 stream to the writer that it is for.
func readPacket(r *bufio.Reader, stdout, stderr io.Writer) (code int, exited bool, err error) {
	kind, size, err := transport.ReadShellHeader(r)
	switch {
	case errors.Is(err, ErrProtocol):
		return 0, false, err
	case err != nil:
		return 0, false, truncated(err)
	case kind == transport.ShellStdout:
		return 0, false, copyExactly(stdout, r, size)
	case kind == transport.ShellStderr:
		return 0, false, copyExactly(stderr, r, size)
	case kind == transport.ShellExit && size == 1:
		status, err := r.ReadByte()
		if err != nil {
			return 0, false, truncated(err)
		}
		return int(status), true, nil
	default:
		return 0, false, fmt.Errorf("%w: a shell packet of kind %d and %d bytes", ErrProtocol, kind, size)
	}
}

// copyExactly copies size bytes straight from r's buffer. A failure to read is ErrTruncated.
func copyExactly(w io.Writer, r *bufio.Reader, size int) error {
	for size > 0 {
		if _, err := r.Peek(1); err != nil {
			return truncated(err)
		}
		data, _ := r.Peek(min(size, r.Buffered()))
		if _, err := w.Write(data); err != nil {
			return err
		}
		n, _ := r.Discard(len(data))
		size -= n
	}
	return nil
}

type stdoutBuffer []byte

func (b *stdoutBuffer) Write(p []byte) (int, error) {
	if len(*b)+len(p) > MaxOutput {
		return 0, fmt.Errorf("%w: more than %d MiB of output; use Stream", ErrTooLarge, MaxOutput>>20)
	}
	if len(*b)+len(p) > cap(*b) {
		*b = slices.Grow(*b, max(len(p), len(*b)))
	}
	*b = append(*b, p...)
	return len(p), nil
}

type stderrBuffer []byte

func (b *stderrBuffer) Write(p []byte) (int, error) {
	*b = append(*b, p[:min(len(p), MaxStderr-len(*b))]...)
	return len(p), nil
}

// words is all that a command said, for commands that report failure on either stream.
func (o Output) words() []byte { return bytes.Join([][]byte{o.Stdout, o.Stderr}, []byte("\n")) }
