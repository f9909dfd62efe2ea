package shell

import (
	"fmt"
	"io"
	"maps"
	"os"
	"strconv"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/cartproof/cartproof/internal/sim/vfs"
)

// redirected runs a statement's command with its redirections in force.
func (r *runner) redirected(s *syntax.Stmt) int {
	if len(s.Redirs) == 0 {
		return r.command(s.Cmd)
	}
	stdin, stdout, stderr, extra := r.Stdin, r.Stdout, r.Stderr, r.extra
	var opened []vfs.File
	release := func() {
		for _, file := range opened {
			file.Close()
		}
	}
	if call, ok := s.Cmd.(*syntax.CallExpr); ok && len(call.Args) == 1 && call.Args[0].Lit() == "exec" {
		r.kept = append(r.kept, release)
	} else {
		defer func() {
			r.Stdin, r.Stdout, r.Stderr, r.extra = stdin, stdout, stderr, extra
			release()
		}()
	}
	for _, redirect := range s.Redirs {
		file, err := r.redirect(redirect)
		if err != nil {
			return r.errorf("%v", err)
		}
		if file != nil {
			opened = append(opened, file)
		}
	}
	return r.command(s.Cmd)
}

func descriptor(rd *syntax.Redirect) int {
	switch {
	case rd.N != nil:
		fd, _ := strconv.Atoi(rd.N.Value) // the parser has seen only digits
		return fd
	case rd.Op.String()[0] == '<':
		return 0
	}
	return 1
}

// redirect applies one redirection, and returns the file that it opened, if any.
func (r *runner) redirect(rd *syntax.Redirect) (vfs.File, error) {
	fd := descriptor(rd)
	if rd.Op == syntax.Hdoc || rd.Op == syntax.DashHdoc {
		body, err := r.document(rd)
		r.setDescriptor(fd, stream{reader: strings.NewReader(body)})
		return nil, err
	}
	word, err := expand.Literal(r.config(), rd.Word)
	if err != nil {
		return nil, err
	}
	flag, verb := os.O_WRONLY|os.O_CREATE|os.O_TRUNC, "create"
	switch rd.Op {
	case syntax.WordHdoc:
		r.setDescriptor(fd, stream{reader: strings.NewReader(word + "\n")})
		return nil, nil
	case syntax.DplIn, syntax.DplOut:
		return nil, r.duplicate(fd, word)
	case syntax.RdrIn:
		flag, verb = os.O_RDONLY, "open"
	case syntax.RdrInOut:
		flag, verb = os.O_RDWR|os.O_CREATE, "open"
	case syntax.AppOut, syntax.AppAll:
		flag = os.O_WRONLY | os.O_CREATE | os.O_APPEND
	}
	file, err := r.Open(word, flag)
	if err != nil {
		return nil, fmt.Errorf("can't %s %s: %s", verb, word, vfs.Reason(err))
	}
	r.setDescriptor(fd, stream{file, file})
	if rd.Op == syntax.RdrAll || rd.Op == syntax.AppAll {
		r.Stderr = file
	}
	return file, nil
}

func (r *runner) document(rd *syntax.Redirect) (string, error) {
	if rd.Hdoc == nil {
		return "", nil
	}
	body := rd.Hdoc.Lit()
	if delimiter := rd.Word.Lit(); delimiter != "" && !strings.Contains(delimiter, `\`) {
		var err error
		if body, err = expand.Document(r.config(), rd.Hdoc); err != nil {
			return "", err
		}
	}
	if rd.Op == syntax.Hdoc {
		return body, nil
	}
	var stripped strings.Builder
	for line := range strings.Lines(body) {
		stripped.WriteString(strings.TrimLeft(line, "\t"))
	}
	return stripped.String(), nil
}

func (r *runner) duplicate(fd int, word string) error {
	var source stream
	switch word {
	case "-":
	case "0":
		source.reader = r.Stdin
	case "1":
		source.writer = r.Stdout
	case "2":
		source.writer = r.Stderr
	default:
		n, _ := strconv.Atoi(word)
		if source = r.extra[n]; source.reader == nil && source.writer == nil {
			return fmt.Errorf("%d>&%s: bad file descriptor", fd, word)
		}
	}
	r.setDescriptor(fd, source)
	return nil
}

func (r *runner) setDescriptor(fd int, s stream) {
	var reader io.Reader = s
	var writer io.Writer = s
	if s.reader != nil {
		reader = s.reader
	}
	if s.writer != nil {
		writer = s.writer
	}
	switch fd {
	case 0:
		r.Stdin = reader
	case 1:
		r.Stdout = writer
	case 2:
		r.Stderr = writer
	default:
		extra := map[int]stream{}
		maps.Copy(extra, r.extra)
		extra[fd] = s
		r.extra = extra
	}
}

// capture is the output of a command substitution. Several jobs may write to it.
type capture struct {
	mu  sync.Mutex
	out io.Writer
}

func (c *capture) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.out != nil {
		if n, err := c.out.Write(p); err == nil {
			return n, nil
		}
	}
	return 0, io.ErrClosedPipe
}

func (c *capture) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.out = nil
}
