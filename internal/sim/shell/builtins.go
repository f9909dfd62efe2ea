package shell

import (
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"mvdan.cc/sh/v3/expand"

	"github.com/cartproof/cartproof/internal/sim/vfs"
)

type builtin func(r *runner, args []string) int

func findBuiltin(name string) builtin {
	switch name {
	case ":", "true":
		return func(*runner, []string) int { return 0 }
	case "false":
		return func(*runner, []string) int { return 1 }
	case "echo", "print":
		return (*runner).echo
	case "[", "test":
		return func(r *runner, args []string) int { return testArgs(&r.Process, args) }
	case "cd":
		return (*runner).cd
	case "pwd":
		return func(r *runner, _ []string) int { return r.write(r.Dir + "\n") }
	case "exit", "return":
		return (*runner).leave
	case "break", "continue":
		return (*runner).leaveLoop
	case "eval":
		return func(r *runner, args []string) int { return r.eval(strings.Join(args[1:], " ")) }
	case ".", "source":
		return (*runner).source
	case "exec":
		return (*runner).exec
	case "command":
		return (*runner).commandBuiltin
	case "set":
		return (*runner).set
	case "unset":
		return (*runner).unset
	case "shift":
		return (*runner).shift
	case "read":
		return (*runner).read
	case "trap":
		return (*runner).trap
	case "umask":
		return (*runner).setUmask
	case "wait":
		return (*runner).wait
	}
	return nil
}

// write prints for a builtin. If nobody reads any more, the shell dies of SIGPIPE.
func (r *runner) write(text string) int {
	_, err := io.WriteString(r.Stdout, text)
	status := r.Check("write", err)
	if status == ExitBrokenPipe {
		r.flow = exiting
	}
	return status
}

func (r *runner) echo(args []string) int { return r.write(echoed(args, true)) }

func (r *runner) cd(args []string) int {
	name := r.Get("HOME").String()
	if len(args) > 1 {
		name = args[len(args)-1]
	}
	dir := path.Clean(r.Path(name))
	info, err := r.Stat(dir)
	switch {
	case err != nil:
	case !info.IsDir():
		err = syscall.ENOTDIR
	case !info.Allows(r.User, vfs.Execute):
		err = syscall.EACCES
	}
	if err != nil {
		r.errorf("cd: %s: %s", dir, vfs.Reason(err))
		return 2
	}
	r.Dir = dir
	return 0
}

// count reads a builtin's optional number.
func (r *runner) count(args []string, otherwise int) (int, bool) {
	if len(args) < 2 {
		return otherwise, true
	}
	n, err := strconv.Atoi(args[1])
	if err != nil {
		r.fatal(fmt.Errorf("%s: %s: bad number", args[0], args[1]))
	}
	return n, err == nil
}

func (r *runner) leave(args []string) int {
	status, ok := r.count(args, r.status)
	if !ok {
		return 1
	}
	r.flow = exiting
	if args[0] == "return" {
		r.flow = returning
	}
	return status & 0xff
}

func (r *runner) leaveLoop(args []string) int {
	levels, ok := r.count(args, 1)
	if !ok {
		return 1
	}
	if r.loops > 0 {
		r.flow, r.levels = breaking, max(1, min(levels, r.loops))
		if args[0] == "continue" {
			r.flow = continuing
		}
	}
	return 0
}

func (r *runner) source(args []string) int {
	if len(args) < 2 {
		return r.fatal(fmt.Errorf("%s: missing argument", args[0]))
	}
	script, err := r.ReadFile(args[1])
	if err != nil {
		return r.fatal(fmt.Errorf("%s: %s: %s", args[0], args[1], vfs.Reason(err)))
	}
	status := r.eval(string(script))
	if r.flow == returning {
		r.flow = onward
	}
	return status
}

func (r *runner) exec(args []string) int {
	if len(args) == 1 {
		return 0
	}
	status := r.run(args[1:])
	r.flow, r.onExit = exiting, ""
	return status
}

func (r *runner) commandBuiltin(args []string) int {
	if len(args) == 1 {
		return 0
	}
	if args[1] != "-v" {
		status := r.run(args[1:])
		if r.flow == failing {
			r.flow = onward // "command eval" survives a syntax error
		}
		return status
	}
	status := 0
	for _, name := range args[2:] {
		if r.functions[name] != nil || findBuiltin(name) != nil {
			r.write(name + "\n")
		} else if file, found := r.Which(name); found {
			r.write(file + "\n")
		} else {
			status = 1
		}
	}
	return status
}

func (r *runner) setOption(name string, on bool) bool {
	switch name {
	case "e", "errexit":
		r.errExit = on
	case "u", "nounset":
		r.noUnset = on
	case "f", "noglob":
		r.noGlob = on
	case "pipefail":
		r.pipeFail = on
	case "U", "utf8-mode":
		return !on // This shell knows only bytes.
	default:
		return false
	}
	r.expansion = nil
	return true
}

func (r *runner) set(args []string) int {
	for args = args[1:]; len(args) > 0; args = args[1:] {
		arg := args[0]
		if arg == "--" {
			r.params = args[1:]
			break
		}
		if len(arg) < 2 || arg[0] != '-' && arg[0] != '+' {
			r.params = args
			break
		}
		for _, letter := range arg[1:] {
			name := string(letter)
			if letter == 'o' && len(args) > 1 {
				name, args = args[1], args[1:]
			}
			if !r.setOption(name, arg[0] == '-') {
				return r.fatal(fmt.Errorf("set: %s: unknown option", name))
			}
		}
	}
	return 0
}

func (r *runner) unset(args []string) int {
	functions := slices.Contains(args, "-f")
	for _, name := range args[1:] {
		if functions {
			r.define(name, nil)
		} else if err := r.Set(name, expand.Variable{}); err != nil {
			return r.errorf("%v", err)
		}
	}
	return 0
}

func (r *runner) shift(args []string) int {
	n, ok := r.count(args, 1)
	if !ok || n < 0 || n > len(r.params) {
		return r.fatal(fmt.Errorf("%s: nothing to shift", args[0]))
	}
	r.params = r.params[n:]
	return 0
}

// trap keeps the action for EXIT. No other signal can be caught here: a hang-up
// and a kill both end the shell.
func (r *runner) trap(args []string) int {
	if len(args) > 2 && (slices.Contains(args[2:], "EXIT") || slices.Contains(args[2:], "0")) {
		r.onExit = args[1]
		if r.onExit == "-" {
			r.onExit = ""
		}
	}
	return 0
}

func (r *runner) setUmask(args []string) int {
	if len(args) == 1 {
		return r.write(fmt.Sprintf("%03o\n", uint32(r.umask)))
	}
	mask, err := strconv.ParseUint(args[1], 8, 9)
	if err != nil {
		return r.errorf("umask: bad number")
	}
	r.umask = fs.FileMode(mask)
	return 0
}
