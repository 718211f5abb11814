package xtest

import (
	"os/exec"
	"syscall"
)

// endWithParent covers the test that panics or times out, and so runs no clean-up.
func endWithParent(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
