package shell

import (
	"maps"

	"mvdan.cc/sh/v3/syntax"

	"github.com/cartproof/cartproof/internal/sim/vfs"
)

// call runs a simple command.
func (r *runner) call(call *syntax.CallExpr) int {
	r.substituted = 0
	args, err := r.fields(call.Args)
	if err != nil {
		return r.fatal(err)
	}
	// Assignments before a command are exported to it alone.
	temporary := len(args) > 0
	if temporary && len(call.Assigns) > 0 {
		saved := variables{}
		for _, a := range call.Assigns {
			saved[a.Name.Value] = r.vars[a.Name.Value]
		}
		defer r.restore(saved)
	}
	for _, a := range call.Assigns {
		if err := r.assign(a, temporary); err != nil {
			r.fatal(err)
			return 2
		}
	}
	if len(args) == 0 {
		return r.substituted
	}
	if body := r.functions[args[0]]; body != nil {
		return r.function(body, args[1:])
	}
	return r.run(args)
}

// run runs a builtin or a program.
func (r *runner) run(args []string) int {
	if builtin := findBuiltin(args[0]); builtin != nil {
		return builtin(r, args)
	}
	r.ownsVars = false // a job that the program leaves behind may still read them
	status, err := r.Exec(args...)
	switch {
	case err != nil && status == ExitNotFound:
		r.errorf("%s: inaccessible or not found", args[0])
	case err != nil:
		r.errorf("%s: can't execute: %s", args[0], vfs.Reason(err))
	}
	return status
}

// define adds a function, or removes it if body is nil. Subshells share the old table.
func (r *runner) define(name string, body *syntax.Stmt) {
	functions := map[string]*syntax.Stmt{}
	maps.Copy(functions, r.functions)
	functions[name] = body
	r.functions = functions
}

func (r *runner) function(body *syntax.Stmt, args []string) int {
	params, shadowed, loops := r.params, r.shadowed, r.loops
	r.params, r.shadowed, r.loops = args, variables{}, 0
	status := r.stmt(body)
	r.restore(r.shadowed)
	r.params, r.shadowed, r.loops = params, shadowed, loops
	if r.flow == returning {
		r.flow = onward
	}
	return status
}
