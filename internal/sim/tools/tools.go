// Package tools holds the commands that only Android has, such as am, pm, input
// and uiautomator, as the phone's API level words them. They share its bad habits: several
// report a failure and exit 0.
package tools

import (
	"fmt"
	"strings"

	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/sim/phone"
	"github.com/cartproof/cartproof/internal/sim/shell"
)

// exitException is the exit code of a service's command that threw or is unknown.
const exitException = 255

type tools struct {
	phone     *phone.Phone
	userdebug bool
}

// Programs returns a phone's commands by name. A userdebug build has su.
func Programs(p *phone.Phone, userdebug bool) map[string]shell.Program {
	t := &tools{p, userdebug}
	programs := map[string]shell.Program{
		"am": t.am, "cmd": t.cmd, "dumpsys": t.dumpsys, "getprop": t.getprop, "input": t.input,
		"logcat": t.logcat, "monkey": t.monkey, "pm": t.pm, "run-as": t.runAs, "screencap": t.screencap,
		"settings": t.settings, "uiautomator": t.uiautomator, "wm": t.wm,
	}
	if userdebug {
		programs["su"] = su
	}
	return programs
}

func (t *tools) cmd(p *shell.Process) int {
	if len(p.Args) < 2 {
		p.Failf("No service specified")
		return 20
	}
	services := map[string]shell.Program{
		"activity": t.am, "input": t.input, "package": t.pm, "settings": t.settings, "statusbar": statusbar, "window": t.wm,
	}
	if t.phone.API() < 31 {
		delete(services, "input") // It is a Java program there.
	}
	service := services[p.Args[1]]
	if service == nil {
		p.Failf("Can't find service: %s", p.Args[1])
		return 20
	}
	p.Args = p.Args[1:]
	return service(p)
}

// statusbar can only close the notification shade, which on this phone never opens.
func statusbar(p *shell.Process) int {
	if w := newWords(p); w.verb != "collapse" {
		return w.unknownCommand()
	}
	return 0
}

func (t *tools) logcat(p *shell.Process) int {
	if t.phone.Failures.Fires(failures.UnreadableLog) {
		return p.Failf("Unexpected EOF!")
	}
	return t.phone.Log.Logcat(p)
}

// words are a service command's arguments, read from the left.
type words struct {
	*shell.Process
	verb string
	rest []string
	// user is what --user gave.
	user string
}

func newWords(p *shell.Process) *words {
	w := &words{Process: p, rest: p.Args[1:]}
	w.verb = w.next()
	return w
}

// next returns the next word, or "" after the last.
func (w *words) next() string {
	if len(w.rest) == 0 {
		return ""
	}
	word := w.rest[0]
	w.rest = w.rest[1:]
	return word
}

// option returns the next word if it is an option, and otherwise "". It takes --user itself.
func (w *words) option() string {
	if len(w.rest) == 0 || len(w.rest[0]) < 2 || w.rest[0][0] != '-' {
		return ""
	}
	if option := w.next(); option != "--user" {
		return option
	}
	w.user = w.next()
	return w.option()
}

// operand returns the one word of a command that has no options of its own, or an exit code.
func (w *words) operand() (string, int) {
	if option := w.option(); option != "" {
		return "", w.unknownOption(option)
	}
	if len(w.rest) == 0 {
		return "", w.illegal("Argument expected after %q", w.verb)
	}
	return w.next(), 0
}

func (w *words) throw(exception string) int {
	fmt.Fprintf(w.Stderr, "\nException occurred while executing '%s':\n%s\n", w.verb, exception)
	return exitException
}

func (w *words) illegal(format string, args ...any) int {
	return w.throw("java.lang.IllegalArgumentException: " + fmt.Sprintf(format, args...))
}

func (w *words) unknownOption(option string) int { return w.illegal("Unknown option: %s", option) }

func (w *words) unknownCommand() int {
	w.Printf("Unknown command: %s\n", w.verb)
	return exitException
}

func lines(p *shell.Process, all []string) int {
	if len(all) == 0 {
		return 0
	}
	return p.Printf("%s\n", strings.Join(all, "\n"))
}
