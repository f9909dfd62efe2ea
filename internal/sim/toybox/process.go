package toybox

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cartproof/cartproof/internal/sim/shell"
)

const exitTimedOut = 124

func seconds(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if err != nil {
		d, err = time.ParseDuration(text + "s")
	}
	return d, err
}

func sleep(c *call) int {
	d, err := seconds(c.operands[0])
	if err != nil {
		return c.Failf("Not a number '%s'", c.operands[0])
	}
	if !c.Sleep(d) {
		return shell.ExitKilled
	}
	return 0
}

func timeout(c *call) int {
	d, err := seconds(c.operands[0])
	if err != nil {
		return c.Failf("Not a number '%s'", c.operands[0])
	}
	ctx, cancel := context.WithTimeout(c.Ctx, d)
	defer cancel()
	c.Ctx = ctx
	status := execute(c.Process, c.operands[1:])
	if ctx.Err() != nil {
		return exitTimedOut
	}
	return status
}

func nohup(c *call) int {
	defer c.Detach()()
	return execute(c.Process, c.operands)
}

func env(c *call) int {
	args := c.operands
	for ; len(args) > 0 && strings.Contains(args[0], "="); args = args[1:] {
		c.Setenv(args[0])
	}
	if len(args) > 0 {
		return execute(c.Process, args)
	}
	return c.Printf("%s\n", strings.Join(c.Environ(), "\n"))
}

// kill takes every signal but 0 to be fatal.
func kill(p *shell.Process) int {
	args, fatal, status := p.Args[1:], true, 0
	if len(args) > 0 && strings.HasPrefix(args[0], "-") {
		signal := strings.TrimPrefix(args[0][1:], "SIG")
		if !slices.Contains([]string{"0", "1", "2", "9", "15", "HUP", "INT", "KILL", "TERM"}, signal) {
			return p.Failf("Unknown signal '%s'", signal)
		}
		args, fatal = args[1:], signal != "0"
	}
	if len(args) == 0 {
		return p.Failf("missing argument")
	}
	for _, arg := range args {
		pid, _ := strconv.Atoi(arg) // no task has the id 0
		status = max(status, p.Check(arg, p.Machine.Signal(p.User, pid, fatal)))
	}
	return status
}

func pidof(c *call) int {
	var pids []string
	for _, task := range c.Machine.Tasks() {
		if slices.Contains(c.operands, task.Name) && (len(pids) == 0 || !c.has("s")) {
			pids = append(pids, strconv.Itoa(task.PID))
		}
	}
	if len(pids) == 0 {
		return 1
	}
	return c.Printf("%s\n", strings.Join(pids, " "))
}

func ps(c *call) int {
	const layout = "%-12s %6v %6v %10v %6v %-18v %5v %s %s\n"
	table := fmt.Sprintf(layout, "USER", "PID", "PPID", "VSZ", "RSS", "WCHAN", "ADDR", "S", "NAME")
	for _, task := range c.Machine.Tasks() {
		if c.has("Ae") || task.User == c.User {
			table += fmt.Sprintf(layout, task.User.Name, task.PID, 1, 0, 0, 0, 0, "S", task.Name)
		}
	}
	return c.Printf("%s", table)
}

func which(c *call) int {
	status := 0
	for _, name := range c.operands {
		if file, found := c.Which(name); found {
			c.Printf("%s\n", file)
		} else {
			status = 1
		}
	}
	return status
}

func id(c *call) int {
	switch {
	case c.has("n"):
		return whoami(c)
	case c.has("u"):
		return c.Printf("%d\n", c.User.ID)
	}
	return c.Printf("uid=%d(%s) gid=%[1]d(%[2]s) groups=%[1]d(%[2]s)\n", c.User.ID, c.User.Name)
}

func whoami(c *call) int { return c.Printf("%s\n", c.User.Name) }

func uname(c *call) int { return c.Printf("Linux\n") }

// date shows the host's clock, in UTC.
func date(c *call) int {
	now := time.Now().UTC()
	if len(c.operands) == 0 {
		return c.Printf("%s\n", now.Format(time.UnixDate))
	}
	layout, isLayout := strings.CutPrefix(c.operands[0], "+")
	if !isLayout {
		return c.Failf("cannot set date: Operation not permitted")
	}
	fields := strings.NewReplacer("%%", "%",
		"%s", strconv.FormatInt(now.Unix(), 10), "%N", fmt.Sprintf("%09d", now.Nanosecond()),
		"%Y", now.Format("2006"), "%m", now.Format("01"), "%d", now.Format("02"), "%F", now.Format(time.DateOnly),
		"%H", now.Format("15"), "%M", now.Format("04"), "%S", now.Format("05"), "%T", now.Format(time.TimeOnly),
		"%z", "+0000", "%Z", "UTC")
	return c.Printf("%s\n", fields.Replace(layout))
}
