package shell

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

const (
	shellPath  = Bin + "/sh"
	defaultIFS = " \t\n"
	// maxStatement bounds one statement that is read from standard input.
	maxStatement = 16 << 20
)

// Shell runs a script as "sh -c" does or, if it is empty, the commands of standard input.
func (p *Process) Shell(script string) int {
	p.Args = []string{shellPath}
	if script != "" {
		return runScript(p, script, p.Args)
	}
	r := newRunner(p, p.Args)
	// A person at a terminal may make mistakes and carry on.
	return r.finish(r.readCommands(p.TTY != nil))
}

func sh(p *Process) int {
	r := newRunner(p, p.Args[:1])
	args, inline := p.Args[1:], false
	for ; len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-'; args = args[1:] {
		for _, letter := range args[0][1:] {
			if letter == 'c' {
				inline = true
			} else if letter != '-' && letter != 's' && !r.setOption(string(letter), true) {
				return p.Failf("-%c: unknown option", letter)
			}
		}
	}
	switch {
	case inline && len(args) == 0:
		return p.Failf("-c requires an argument")
	case inline:
		if len(args) > 1 {
			r.name, r.params = args[1], args[2:]
		}
		return r.finish(r.eval(args[0]))
	case len(args) == 0:
		return r.finish(r.readCommands(false))
	}
	script, err := p.ReadFile(args[0])
	if err != nil {
		p.Check(args[0], err)
		return ExitNotFound
	}
	r.name, r.params = args[0], args[1:]
	return r.finish(r.eval(string(script)))
}

func runScript(p *Process, script string, args []string) int {
	r := newRunner(p, args)
	return r.finish(r.eval(script))
}

func newRunner(p *Process, args []string) *runner {
	r := &runner{Process: *p, name: args[0], params: args[1:], pid: p.Machine.NewPID(), ownsVars: true}
	r.vars = maps.Clone(p.vars)
	maps.DeleteFunc(r.vars, func(_ string, v expand.Variable) bool { return !v.Exported })
	r.vars["IFS"] = text(defaultIFS, false)
	return r
}

func newParser() *syntax.Parser { return syntax.NewParser(syntax.Variant(syntax.LangMirBSDKorn)) }

// longScript is the length from which a script's tree is worth sharing.
const longScript = 1 << 10

// longTrees has those of the latest long scripts. Phones that are all sent the same functions
// would otherwise each keep a copy, for the garbage collector to go through.
var longTrees, _ = lru.New[string, *syntax.File](8) // It fails only for a size below 1.

var parsers = sync.Pool{New: func() any { return newParser() }}

func parse(script string) (*syntax.File, error) {
	shared := len(script) >= longScript && len(script) <= 16*longScript
	if shared {
		if tree, found := longTrees.Get(script); found {
			return tree, nil
		}
	}
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	tree, err := parser.Parse(strings.NewReader(script), "")
	if err == nil && shared {
		longTrees.Add(script, tree)
	}
	return tree, err
}

// eval runs a script in this shell.
func (r *runner) eval(script string) int {
	file, err := parse(script)
	if err != nil {
		return r.fatal(fmt.Errorf("syntax error: %w", err))
	}
	return r.list(file.Stmts)
}

// readCommands runs each line of standard input as soon as it is complete.
func (r *runner) readCommands(forgiving bool) int {
	lines := &lineReader{in: bufio.NewReaderSize(r.Stdin, 512)} // Every phone keeps two shells.
	r.Stdin = lines.in
	for {
		r.status = r.readUntilError(lines)
		if r.flow != failing || !forgiving || lines.err != nil {
			return r.status
		}
		r.flow = onward
	}
}

func (r *runner) readUntilError(lines *lineReader) int {
	parser := newParser()
	for stmts, err := range parser.InteractiveSeq(lines) {
		if err != nil {
			return r.fatal(fmt.Errorf("syntax error: %w", err))
		}
		if parser.Incomplete() {
			continue
		}
		lines.count = 0
		if r.list(stmts); r.flow != onward {
			break
		}
	}
	return r.status
}

// lineReader never reads past a newline, so that what follows a command's line
// is still there for that command to read.
type lineReader struct {
	in    *bufio.Reader
	count int // the bytes of the statement so far
	err   error
}

func (l *lineReader) Read(p []byte) (int, error) {
	if l.count > maxStatement {
		l.err = errors.New("statement is too long")
	} else {
		_, l.err = l.in.Peek(1)
	}
	if l.err != nil {
		return 0, l.err
	}
	ready, _ := l.in.Peek(min(len(p), l.in.Buffered()))
	if end := bytes.IndexByte(ready, '\n'); end >= 0 {
		ready = ready[:end+1]
	}
	l.count += len(ready)
	return io.ReadFull(l.in, p[:len(ready)])
}
