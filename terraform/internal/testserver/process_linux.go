package testserver

import (
	"os/exec"
	"syscall"
)

// dieWithParent covers a test binary that panics or times out, which runs no clean-ups.
func dieWithParent(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
