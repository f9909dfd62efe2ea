package shell

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

// flow says why statements are being skipped.
type flow int

const (
	onward flow = iota
	breaking
	continuing
	returning
	failing // an error that ends any shell but an interactive one
	exiting
)

// runner is one shell or subshell.
type runner struct {
	Process
	name   string
	params []string
	pid    int

	ownsVars  bool
	shadowed  variables // what the running function's locals hide
	functions map[string]*syntax.Stmt
	onExit    string
	jobs      []*job
	extra     map[int]stream // descriptors above 2; replaced, never changed
	kept      []func()       // closes the files that exec opened

	errExit, noUnset, noGlob, pipeFail bool

	status      int
	substituted int // the status of the last command substitution
	flow        flow
	loops       int // how many enclose the running statement
	levels      int // how many of them a break or continue has yet to leave
	conditions  int // how many tests enclose it; set -e spares those

	expansion *expand.Config
}

// subshell makes a copy whose changes stay its own.
func (r *runner) subshell() *runner {
	r.ownsVars = false
	sub := *r
	sub.shadowed, sub.onExit, sub.jobs, sub.kept, sub.expansion = nil, "", nil, nil, nil
	sub.loops = 0
	return &sub
}

// finish ends a shell.
func (r *runner) finish(status int) int {
	if trap := r.onExit; trap != "" {
		r.onExit, r.flow, r.status = "", onward, status
		if code := r.eval(trap); r.flow == exiting {
			status = code
		}
	}
	for _, release := range r.kept {
		release()
	}
	return status
}

func (r *runner) errorf(format string, args ...any) int {
	fmt.Fprintf(r.Stderr, "%s: %s\n", r.name, fmt.Sprintf(format, args...))
	return 1
}

func (r *runner) fatal(err error) int {
	r.flow = failing
	return r.errorf("%v", err)
}

func (r *runner) config() *expand.Config {
	if r.expansion == nil {
		r.expansion = &expand.Config{Env: r, CmdSubst: r.substitute, ReadDir2: r.readDir, NoUnset: r.noUnset}
		if r.noGlob {
			r.expansion.ReadDir2 = nil
		}
	}
	return r.expansion
}

func (r *runner) readDir(name string) ([]fs.DirEntry, error) {
	infos, err := r.Machine.Files.ReadDir(r.User, r.Path(name))
	if errors.Is(err, fs.ErrPermission) {
		return nil, nil // a pattern that cannot be matched stays as it is
	}
	entries := make([]fs.DirEntry, len(infos))
	for i, info := range infos {
		entries[i] = fs.FileInfoToDirEntry(info)
	}
	return entries, err
}

func (r *runner) list(stmts []*syntax.Stmt) int {
	status := 0
	for _, stmt := range stmts {
		if status = r.stmt(stmt); r.flow != onward {
			break
		}
	}
	return status
}

func (r *runner) stmt(s *syntax.Stmt) int {
	r.depth++
	defer func() { r.depth-- }()
	switch {
	case r.Ctx.Err() != nil:
		r.flow, r.status = exiting, r.interrupted()
	case r.depth >= maxDepth:
		r.status = r.fatal(errors.New("recursion is too deep"))
	case s.Background:
		r.status = r.background(s)
	case s.Negated:
		r.conditions++
		r.status = r.redirected(s)
		r.conditions--
		if r.flow == onward {
			r.status = falsehood(r.status != 0)
		}
	default:
		r.status = r.redirected(s)
		if r.errExit && r.status != 0 && r.conditions == 0 && r.flow == onward && isChecked(s.Cmd) {
			r.flow = exiting
		}
	}
	return r.status
}

// isChecked reports whether set -e looks at the command itself, and not only at its parts.
func isChecked(cmd syntax.Command) bool {
	switch cmd := cmd.(type) {
	case *syntax.BinaryCmd:
		return cmd.Op == syntax.Pipe
	case *syntax.CallExpr, *syntax.Subshell, *syntax.TestClause, *syntax.ArithmCmd:
		return true
	}
	return false
}

// falsehood turns a truth into an exit code.
func falsehood(truth bool) int {
	if truth {
		return 0
	}
	return 1
}

func (r *runner) condition(stmts ...*syntax.Stmt) bool {
	r.conditions++
	defer func() { r.conditions-- }()
	return r.list(stmts) == 0
}

func (r *runner) command(cmd syntax.Command) int {
	switch cmd := cmd.(type) {
	case nil:
		return 0
	case *syntax.CallExpr:
		return r.call(cmd)
	case *syntax.Block:
		return r.list(cmd.Stmts)
	case *syntax.Subshell:
		sub := r.subshell()
		return sub.finish(sub.list(cmd.Stmts))
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.Pipe {
			return r.pipeline(cmd)
		}
		if r.condition(cmd.X) != (cmd.Op == syntax.AndStmt) || r.flow != onward {
			return r.status
		}
		return r.stmt(cmd.Y)
	case *syntax.IfClause:
		return r.ifClause(cmd)
	case *syntax.WhileClause:
		return r.loop(cmd.Do, func() bool { return r.condition(cmd.Cond...) != cmd.Until })
	case *syntax.ForClause:
		return r.forClause(cmd)
	case *syntax.CaseClause:
		return r.caseClause(cmd)
	case *syntax.FuncDecl:
		if cmd.Name != nil { // The parser takes zsh's nameless functions too.
			r.define(cmd.Name.Value, cmd.Body)
			return 0
		}
	case *syntax.DeclClause:
		return r.declare(cmd)
	case *syntax.ArithmCmd:
		return r.arithmetic(cmd.X)
	case *syntax.LetClause:
		return r.arithmetic(cmd.Exprs...)
	case *syntax.TestClause:
		truth, err := r.testExpr(cmd.X)
		if err != nil {
			return r.fatal(err)
		}
		return falsehood(truth)
	case *syntax.TimeClause:
		start, status := time.Now(), 0
		if cmd.Stmt != nil {
			status = r.stmt(cmd.Stmt)
		}
		fmt.Fprintf(r.Stderr, "%8.2fs real\n", time.Since(start).Seconds())
		return status
	}
	return r.fatal(errors.New("syntax error: this construct is not supported"))
}

func (r *runner) ifClause(clause *syntax.IfClause) int {
	for ; clause != nil; clause = clause.Else {
		truth := r.condition(clause.Cond...)
		if r.flow != onward {
			return r.status
		}
		if truth {
			return r.list(clause.Then)
		}
	}
	return 0
}

func (r *runner) loop(body []*syntax.Stmt, again func() bool) int {
	r.loops++
	defer func() { r.loops-- }()
	status := 0
	for {
		more := again()
		if r.flow == onward {
			if !more {
				return status
			}
			status = r.list(body)
		}
		switch r.flow {
		case onward:
		case breaking, continuing:
			if r.levels--; r.levels > 0 {
				return 0
			}
			leave := r.flow == breaking
			if r.flow = onward; leave {
				return 0
			}
		default:
			return r.status
		}
	}
}

func (r *runner) forClause(clause *syntax.ForClause) int {
	iter, ok := clause.Loop.(*syntax.WordIter)
	if !ok || clause.Select {
		return r.fatal(errors.New("syntax error: this loop is not supported"))
	}
	items := slices.Clone(r.params)
	if iter.InPos.IsValid() {
		var err error
		if items, err = expand.Fields(r.config(), iter.Items...); err != nil {
			return r.fatal(err)
		}
	}
	return r.loop(clause.Do, func() bool {
		if len(items) == 0 {
			return false
		}
		if err := r.Set(iter.Name.Value, text(items[0], false)); err != nil {
			r.status = r.fatal(err)
		}
		items = items[1:]
		return true
	})
}

func (r *runner) caseClause(clause *syntax.CaseClause) int {
	subject, err := expand.Literal(r.config(), clause.Word)
	if err != nil {
		return r.fatal(err)
	}
	status, fallen := 0, false
	for _, item := range clause.Items {
		matched := fallen
		for i := 0; !matched && i < len(item.Patterns); i++ {
			if matched, err = r.matches(item.Patterns[i], subject); err != nil {
				return r.fatal(err)
			}
		}
		if !matched {
			continue
		}
		if status = r.list(item.Stmts); item.Op == syntax.Break || r.flow != onward {
			break
		}
		fallen = item.Op == syntax.Fallthrough
	}
	return status
}

func (r *runner) matches(word *syntax.Word, subject string) (bool, error) {
	glob, err := expand.Pattern(r.config(), word)
	if err != nil {
		return false, err
	}
	return Match(glob, subject), nil
}

// Match reports whether a shell pattern matches all of subject.
func Match(glob, subject string) bool {
	// Most patterns are a word or a prefix, and compiling costs more than a whole command.
	if prefix, open := strings.CutSuffix(glob, "*"); !strings.ContainsAny(prefix, `*?[\`) {
		return subject == prefix || open && strings.HasPrefix(subject, prefix)
	}
	expr, err := pattern.Regexp(glob, pattern.EntireString)
	if err != nil {
		return glob == subject
	}
	matched, _ := regexp.MatchString(expr, subject)
	return matched
}

func (r *runner) arithmetic(exprs ...syntax.ArithmExpr) int {
	value := 0
	for _, expr := range exprs {
		var err error
		if value, err = expand.Arithm(r.config(), expr); err != nil {
			return r.errorf("%v", err)
		}
	}
	return falsehood(value != 0)
}
