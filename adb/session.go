package adb

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
)

// Session is an open shell that belongs to one caller. See [Device.NewSession].
type Session interface {
	Runner
	io.Closer
}

type sessionSetup struct {
	under   []string
	scripts []string
	done    *stream // the stream that has had the scripts; guarded by the Shell's turn
}

// NewSession returns an open shell for a caller that sends many scripts of its own making.
// It does no I/O. It differs from a [Shell] in three ways:
//
//   - A command such as {"run-as", PKG} or {"su", "0"} may start it, and so runs only once. While that
//     command refuses, no script is sent, and each returns the command's output as stderr, with an [*ExitError].
//   - The setup scripts, which may define functions, run before the first script of each shell that is opened.
//   - Scripts run in the shell itself, which spares a fork. One that exits ends the shell, and is [ErrTruncated].
func (d *Device) NewSession(under []string, setup ...string) Session {
	s := d.Shell()
	s.session = &sessionSetup{under: under, scripts: setup}
	return s
}

// openShellUnder waits for the shell to say that it has started. A script sent sooner could
// cross the command's refusal, and the hang-up would lose its reason.
func (d *Device) openShellUnder(ctx context.Context, command []string) (*stream, error) {
	mark := rand.Text()
	greeting := string(frame([]byte(":"), mark)) + "exec sh"
	conn, err := d.open(ctx, "shell", shellService+Quote(command...)+" "+Quote("sh", "-c", greeting))
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, conn.abort)
	var stdout stderrBuffer
	if _, err = receive(conn, mark, &stdout); stop() && err == nil {
		return conn, nil
	}
	conn.discard()
	if ended, ok := errors.AsType[*shellEnded](err); ok {
		return nil, &ExitError{ExitCode: ended.code, Stderr: append(stdout, ended.stderr...)}
	}
	return nil, d.fail(ctx, "shell", true, cmp.Or(err, ctx.Err()))
}
