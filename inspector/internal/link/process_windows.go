package link

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// prepare hides a headless game's first window, and quotes the arguments of a batch file.
func prepare(cmd *exec.Cmd, headless bool) (err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{HideWindow: headless}
	if ext := strings.ToLower(filepath.Ext(cmd.Path)); ext == ".cmd" || ext == ".bat" {
		cmd.SysProcAttr.CmdLine, err = batchLine(append([]string{cmd.Path}, cmd.Args[1:]...))
		cmd.Path = filepath.Join(os.Getenv("SystemRoot"), "System32", "cmd.exe")
	}
	return err
}

func groupIsAlive(*os.Process) bool { return false }

// endGroup takes the whole tree at once, since Windows finds children only through a parent that lives.
func endGroup(leader *os.Process, force bool) {
	if force {
		_ = leader.Kill() // it fails only if it has gone
	} else if leader.WithHandle(func(uintptr) {}) == nil {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
	}
}

func isAlive(pid int) bool {
	found, err := os.FindProcess(pid)
	return err == nil && found.Release() == nil
}

// removeWhenFree allows for a process that has been ended, but whose files Windows has yet to close.
func removeWhenFree(path string) {
	for deadline := time.Now().Add(graceToQuit); time.Now().Before(deadline); time.Sleep(pollEvery) {
		if err := os.Remove(path); err == nil || errors.Is(err, fs.ErrNotExist) {
			return
		}
	}
}
