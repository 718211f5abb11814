//go:build !unix

package link

import (
	"os"
	"os/exec"
	"strconv"
)

func startAsGroup(*exec.Cmd) {}

func groupIsAlive(*os.Process) bool { return false }

// endGroup takes the whole tree at once, since Windows finds children only through a parent that lives.
func endGroup(leader *os.Process, force bool) {
	if force {
		_ = leader.Kill() // it fails only if it has gone
	} else if leader.WithHandle(func(uintptr) {}) == nil {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
	}
}
