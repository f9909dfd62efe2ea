package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
)

// echoed is what echo prints. The shell's own expands backslashes unless told
// not to, which mangles careless scripts on Android too; toybox's does not.
func echoed(args []string, escapes bool) string {
	letters, end := "neE", "\n"
	isPrint := args[0] == "print"
	if isPrint {
		letters = "nr-"
	}
	for args = args[1:]; len(args) > 0; args = args[1:] {
		flags, isFlag := strings.CutPrefix(args[0], "-")
		if !isFlag || flags == "" || strings.Trim(flags, letters) != "" {
			break
		}
		if flags == "-" {
			args = args[1:]
			break
		}
		for _, flag := range flags {
			if flag == 'n' {
				end = ""
			} else {
				escapes = flag == 'e'
			}
		}
	}
	line := strings.Join(args, " ") + end
	if escapes && strings.Contains(line, `\`) {
		line, _, _ = expand.Format(nil, "%b", []string{line}) // %b cannot fail
	}
	return line
}

func echo(p *Process) int { return p.Printf("%s", echoed(p.Args, false)) }

func printf(p *Process) int {
	if len(p.Args) < 2 {
		return p.Failf("Needs 1 argument")
	}
	for args := p.Args[2:]; ; {
		out, used, err := expand.Format(nil, p.Args[1], args)
		if err != nil {
			return p.Failf("%v", err)
		}
		args = args[used:]
		if status := p.Printf("%s", out); status != 0 || used == 0 || len(args) == 0 {
			return status
		}
	}
}
