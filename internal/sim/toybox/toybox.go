// Package toybox holds the simulated phone's file, text and process commands.
// Each has a subset of the options of Android's toybox, with the same output,
// and rejects any other option.
package toybox

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cartproof/cartproof/internal/sim/shell"
)

// command is a program and what it accepts.
type command struct {
	// options lists letters; one that a colon follows takes a value. A leading
	// plus ends the options at the first operand.
	options string
	// least and most bound the operands; most is -1 for any number.
	least, most int
	run         func(*call) int
}

// call is one run of a command.
type call struct {
	*shell.Process
	options  map[byte]string
	operands []string
}

func commands() map[string]command {
	return map[string]command{
		"base64": {"dw:", 0, -1, base64Command}, "basename": {"", 1, 2, basename},
		"cat": {"u", 0, -1, cat}, "chmod": {"", 2, -1, chmod}, "cmp": {"s", 2, 2, cmpCommand},
		"cp": {"frR", 2, -1, cp}, "cut": {"d:f:", 0, -1, cut}, "date": {"u", 0, 1, date},
		"dd": {"", 0, -1, dd}, "dirname": {"", 1, 1, dirname}, "env": {"+", 0, -1, env},
		"false": {"", 0, -1, func(*call) int { return 1 }}, "grep": {"EFcivqom:e:", 0, -1, grep},
		"head": {"c:n:", 0, -1, head}, "id": {"nu", 0, 0, id},
		"ls": {"1Aadl", 0, -1, ls}, "md5sum": {"b", 0, -1, checksum}, "mkdir": {"p", 1, -1, mkdir},
		"mv": {"f", 2, -1, mv}, "nohup": {"+", 1, -1, nohup}, "pidof": {"s", 1, -1, pidof},
		"ps": {"Aef", 0, 0, ps}, "rm": {"frR", 0, -1, rm}, "rmdir": {"", 1, -1, rmdir},
		"seq": {"", 1, 2, seq}, "sha1sum": {"b", 0, -1, checksum}, "sha256sum": {"b", 0, -1, checksum},
		"sleep": {"", 1, 1, sleep}, "sort": {"ru", 0, -1, sortCommand}, "stat": {"Lc:", 1, -1, stat},
		"tail": {"c:n:", 0, -1, tail}, "tee": {"a", 0, -1, tee}, "timeout": {"+", 2, -1, timeout},
		"touch": {"", 1, -1, touch}, "true": {"", 0, -1, func(*call) int { return 0 }},
		"truncate": {"s:", 1, -1, truncate}, "uname": {"", 0, 0, uname}, "wc": {"clw", 0, -1, wc},
		"which": {"", 1, -1, which}, "whoami": {"", 0, 0, whoami}, "yes": {"", 0, -1, yes},
	}
}

// Programs returns the commands by name.
func Programs() map[string]shell.Program {
	programs := map[string]shell.Program{"kill": kill}
	for name, cmd := range commands() {
		programs[name] = cmd.main
	}
	names := append(slices.Collect(maps.Keys(programs)), "echo", "printf", "test")
	slices.Sort(names)
	programs["toybox"] = func(p *shell.Process) int {
		if len(p.Args) == 1 {
			return p.Printf("%s\n", strings.Join(names, " "))
		}
		if !slices.Contains(names, p.Args[1]) {
			p.Failf("Unknown command %s (see \"toybox --help\")", p.Args[1])
			return shell.ExitNotFound
		}
		return execute(p, p.Args[1:])
	}
	return programs
}

func (cmd command) main(p *shell.Process) int {
	c := &call{Process: p, options: map[byte]string{}}
	invalid := c.parse(cmd.options)
	switch {
	case invalid != "":
	case len(c.operands) < cmd.least && cmd.least == 1:
		invalid = "Needs 1 argument"
	case len(c.operands) < cmd.least:
		invalid = fmt.Sprintf("Need %d arguments", cmd.least)
	case cmd.most >= 0 && len(c.operands) > cmd.most:
		invalid = fmt.Sprintf("Max %d arguments", cmd.most)
	}
	if invalid != "" {
		return p.Failf("%s (see \"%s --help\")", invalid, c.name())
	}
	return cmd.run(c)
}

func (c *call) parse(spec string) (invalid string) {
	spec, inOrder := strings.CutPrefix(spec, "+")
	for args := c.Args[1:]; len(args) > 0; args = args[1:] {
		arg := args[0]
		switch {
		case arg == "--":
			c.operands = append(c.operands, args[1:]...)
			return ""
		case len(arg) < 2 || arg[0] != '-':
			if inOrder {
				c.operands = args
				return ""
			}
			c.operands = append(c.operands, arg)
			continue
		case strings.Contains(spec, "n:") && '0' <= arg[1] && arg[1] <= '9':
			c.options['n'] = arg[1:] // head -5
			continue
		}
		for rest := arg[1:]; rest != ""; {
			letter := rest[0]
			at := strings.IndexByte(spec, letter)
			if at < 0 || letter == ':' {
				return fmt.Sprintf("Unknown option '%s'", strings.TrimPrefix(rest, "-"))
			}
			c.options[letter], rest = "", rest[1:]
			if !strings.HasPrefix(spec[at+1:], ":") {
				continue
			}
			if rest == "" {
				if args = args[1:]; len(args) == 0 {
					return fmt.Sprintf("Missing argument to -%c", letter)
				}
				rest = args[0]
			}
			c.options[letter], rest = rest, ""
		}
	}
	return ""
}

func (c *call) name() string { return strings.TrimPrefix(c.Args[0], shell.Bin+"/") }

// option returns an option's value, or otherwise if it was not given.
func (c *call) option(letter byte, otherwise string) string {
	if value, given := c.options[letter]; given {
		return value
	}
	return otherwise
}

// has reports whether any of the options was given.
func (c *call) has(letters string) bool {
	return slices.ContainsFunc([]byte(letters), func(letter byte) bool {
		_, given := c.options[letter]
		return given
	})
}

// eachOperand goes on after a failure, and returns the worst exit code.
func (c *call) eachOperand(do func(name string) error) int {
	status := 0
	for _, name := range c.operands {
		status = max(status, c.Check(name, do(name)))
	}
	return status
}

// eachInput reads the files that the operands name, or else standard input.
func (c *call) eachInput(do func(name string, in io.Reader) error) int {
	if len(c.operands) == 0 {
		c.operands = []string{"-"}
	}
	return c.eachOperand(func(name string) error {
		if name == "-" {
			return do(name, c.interruptible(c.Stdin))
		}
		file, err := c.Open(name, os.O_RDONLY)
		if err != nil {
			return err
		}
		defer file.Close()
		return do(name, c.interruptible(file))
	})
}

// input stops with its process, even if it is /dev/zero.
type input struct {
	call *call
	from io.Reader
}

func (c *call) interruptible(from io.Reader) io.Reader { return input{c, from} }

func (in input) Read(p []byte) (int, error) {
	if err := in.call.Ctx.Err(); err != nil {
		return 0, err
	}
	return in.from.Read(p)
}

// skip moves past n bytes, and reports whether it could do so by seeking.
func skip(in io.Reader, n int64) (sought bool, err error) {
	if seeker, ok := in.(input).from.(io.Seeker); ok {
		if _, err := seeker.Seek(n, io.SeekCurrent); err == nil {
			return true, nil
		}
	}
	_, err = transfer(io.Discard, io.LimitReader(in, n))
	return false, err
}

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// transfer is io.Copy without a new buffer for each command.
func transfer(to io.Writer, from io.Reader) (int64, error) {
	buffer := buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buffer)
	return io.CopyBuffer(struct{ io.Writer }{to}, from, buffer[:])
}

// size reads a count of bytes, which may end in k, m or g.
func size(text string) (int64, error) {
	shift := 0
	if text != "" {
		if unit := strings.IndexByte("kmg", text[len(text)-1]|0x20); unit >= 0 {
			text, shift = text[:len(text)-1], 10*(unit+1)
		}
	}
	n, err := strconv.ParseUint(text, 10, 62-shift)
	if err != nil {
		return 0, fmt.Errorf("not integer: %s", text)
	}
	return int64(n) << shift, nil
}

// execute runs another program as exec would, and reports why it could not.
func execute(p *shell.Process, args []string) int {
	status, err := p.Exec(args...)
	p.Check("exec "+args[0], err)
	return status
}
