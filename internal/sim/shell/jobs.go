package shell

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"github.com/cartproof/cartproof/internal/sim/panics"
	"github.com/cartproof/cartproof/internal/sim/vfs"
)

var errCannotFork = errors.New("can't fork - try again")

type job struct {
	pid    int
	done   chan struct{}
	status int
	// redirected says that its standard output is not the shell's.
	redirected bool
}

// interrupted is the status of a process whose context has ended.
func (p *Process) interrupted() int {
	if errors.Is(context.Cause(p.Ctx), errKilled) {
		return ExitKilled
	}
	return ExitHangUp
}

func (r *runner) pipeline(cmd *syntax.BinaryCmd) int {
	reader, writer := io.Pipe()
	left, right := r.subshell(), r.subshell()
	left.Stdout, right.Stdin = writer, reader
	first := make(chan int, 1)
	started := r.Machine.fork(func() {
		defer writer.Close()
		defer panics.Recover(func(error) { close(first) })
		first <- left.finish(left.stmt(cmd.X))
	})
	if !started {
		return r.fatal(errCannotFork)
	}
	defer reader.Close() // A panic on the right must not leave the left writing for ever.
	status := right.finish(right.stmt(cmd.Y))
	reader.Close()
	earlier, finished := <-first
	if !finished {
		return r.fatal(errors.New("a stage of the pipeline panicked"))
	}
	if r.pipeFail && status == 0 {
		return earlier
	}
	return status
}

func (r *runner) background(s *syntax.Stmt) int {
	sub, foreground := r.subshell(), *s
	foreground.Background = false
	sub.Stdin = vfs.Null()
	pid, stop := sub.Daemonize("sh")
	started := &job{pid: pid, done: make(chan struct{}), redirected: slices.ContainsFunc(s.Redirs, isOfStdout)}
	ok := r.Machine.fork(func() {
		defer close(started.done)
		defer stop()
		defer panics.Recover(func(error) { started.status = ExitKilled })
		started.status = sub.finish(sub.stmt(&foreground))
	})
	if !ok {
		stop()
		return r.fatal(errCannotFork)
	}
	r.jobs = append(r.jobs[max(0, len(r.jobs)-maxJobs):], started)
	return 0
}

func isOfStdout(rd *syntax.Redirect) bool { return descriptor(rd) == 1 }

func (r *runner) wait(args []string) int {
	status := 0
	for _, waited := range r.jobs {
		named := slices.Contains(args[1:], strconv.Itoa(waited.pid))
		if !named && len(args) > 1 {
			continue
		}
		select {
		case <-waited.done:
		case <-r.Ctx.Done():
			return r.interrupted()
		}
		if named {
			status = waited.status
		}
	}
	return status
}

// substitute runs $(...), and $(<file).
func (r *runner) substitute(out io.Writer, cmd *syntax.CmdSubst) error {
	stmts := cmd.Stmts
	if len(stmts) == 1 && stmts[0].Cmd == nil {
		cat := *stmts[0]
		cat.Cmd = &syntax.CallExpr{Args: []*syntax.Word{{Parts: []syntax.WordPart{&syntax.Lit{Value: "cat"}}}}}
		stmts = []*syntax.Stmt{&cat}
	}
	sub := r.subshell()
	captured := &capture{out: out}
	sub.Stdout = captured
	r.substituted = sub.finish(sub.list(stmts))
	// A background job holds the output open for as long as it runs.
	sub.jobs = slices.DeleteFunc(sub.jobs, func(j *job) bool { return j.redirected })
	sub.wait([]string{"wait"})
	captured.close()
	return nil
}
