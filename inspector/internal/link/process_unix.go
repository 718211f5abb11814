//go:build unix

package link

import (
	"os"
	"os/exec"
	"syscall"
)

// prepare makes the game the leader of a process group, which its children join.
func prepare(cmd *exec.Cmd, _ bool) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return nil
}

func isAlive(pid int) bool { return syscall.Kill(pid, 0) == nil }

// removeWhenFree has nothing to do, since a file can be removed here while it is open, and has been.
func removeWhenFree(string) {}

func groupIsAlive(leader *os.Process) bool { return syscall.Kill(-leader.Pid, 0) == nil }

func endGroup(leader *os.Process, force bool) {
	signal := syscall.SIGTERM
	if force {
		signal = syscall.SIGKILL
		_ = leader.Kill() // it may have left its group
	}
	_ = syscall.Kill(-leader.Pid, signal) // it fails only if all have gone
}
