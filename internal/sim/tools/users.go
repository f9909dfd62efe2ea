package tools

import (
	"strconv"

	"github.com/cartproof/cartproof/internal/sim/failures"
	"github.com/cartproof/cartproof/internal/sim/shell"
	"github.com/cartproof/cartproof/internal/sim/vfs"
)

func isPrivileged(p *shell.Process) bool { return p.User == vfs.Shell() || p.User == vfs.Root() }

func (t *tools) runAs(p *shell.Process) int {
	if len(p.Args) < 2 {
		return p.Failf("usage: run-as <package-name> [--user <uid>] <command> [<args>]")
	}
	name, args := p.Args[1], p.Args[2:]
	pkg, found := t.phone.Package(name)
	switch {
	case !isPrivileged(p):
		return p.Failf("only 'shell' or 'root' users can run this program")
	case !found || t.phone.Failures.Fires(failures.RunAsUnknown):
		return p.Failf("unknown package: %s", name)
	case pkg.System:
		return p.Failf("package not an application: %s", name)
	case !pkg.Debuggable:
		return p.Failf("package not debuggable: %s", name)
	}
	user := "0"
	if len(args) >= 2 && args[0] == "--user" {
		user, args = args[1], args[2:]
	}
	p.Dir = "/data/user/" + user + "/" + name
	if user != "0" && user != strconv.Itoa(t.phone.CurrentUser()) {
		return p.Failf("couldn't stat %s: No such file or directory", p.Dir)
	}
	p.Setenv("HOME=" + p.Dir)
	return become(p, pkg.User, args)
}

// su has Android's syntax, "su 0 COMMAND", and so no -c.
func su(p *shell.Process) int {
	args, user := p.Args[1:], vfs.Root()
	if !isPrivileged(p) {
		return p.Failf("not allowed")
	}
	if len(args) > 0 {
		switch args[0] {
		case "0", "root":
		case "2000", "shell":
			user = vfs.Shell()
		default:
			return p.Failf("invalid uid/gid '%s'", args[0])
		}
		args = args[1:]
	}
	return become(p, user, args)
}

// become runs a program as another user, with no shell between; or a shell, if there are no args.
func become(p *shell.Process, user vfs.User, args []string) int {
	p.User = user
	p.Setenv("USER=" + user.Name)
	if len(args) == 0 {
		return p.Shell("")
	}
	status, err := p.Exec(args...)
	if err != nil {
		return p.Failf("exec failed for %s: %s", args[0], vfs.Reason(err))
	}
	return status
}
