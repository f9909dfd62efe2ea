//go:build !unix

package browser

import "os/exec"

func setProcessGroup(*exec.Cmd) {}

func killAll(cmd *exec.Cmd) {
	_ = cmd.Process.Kill() // It may have ended already.
}
