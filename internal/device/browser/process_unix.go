//go:build unix

package browser

import (
	"os/exec"
	"syscall"
)

// setProcessGroup gives the browser a process group of its own, so that Ctrl-C leaves it
// running for the episodes that are being drained.
func setProcessGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func killAll(cmd *exec.Cmd) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // It may have ended already.
}
