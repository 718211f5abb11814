//go:build unix

package link

import (
	"os"
	"os/exec"
	"syscall"
)

// startAsGroup makes the game the leader of a process group, which its children join.
func startAsGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func groupIsAlive(leader *os.Process) bool { return syscall.Kill(-leader.Pid, 0) == nil }

func endGroup(leader *os.Process, force bool) {
	signal := syscall.SIGTERM
	if force {
		signal = syscall.SIGKILL
		_ = leader.Kill() // it may have left its group
	}
	_ = syscall.Kill(-leader.Pid, signal) // it fails only if all have gone
}
