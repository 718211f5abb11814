package debugger

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/hitstop-go/hitstop/internal/tape"
)

// recoverableSpool keeps a branch in a file named after this process. If that
// cannot be made, the branch still works, but would not outlive a crash.
func recoverableSpool(dir string) (spool *tape.Spool, path string) {
	if dir != "" && os.MkdirAll(dir, 0o700) == nil {
		if file, err := os.CreateTemp(dir, fmt.Sprintf("%d-*.hsr", os.Getpid())); err == nil {
			return tape.SpoolTo(file), file.Name()
		}
	}
	return tape.NewSpool(), ""
}

// An Orphan is an unsaved recording whose window ended without asking the user.
type Orphan struct {
	Path     string
	Size     int64
	Modified time.Time
}

// Orphans lists those that earlier sessions left, newest first.
func (s *Session) Orphans() (orphans []Orphan) {
	entries, _ := os.ReadDir(s.recoveryDir) // no folder, no orphans
	for _, entry := range entries {
		owner, _, _ := strings.Cut(entry.Name(), "-")
		pid, notPID := strconv.Atoi(owner)
		info, gone := entry.Info()
		if notPID == nil && gone == nil && info.Size() > 0 && (pid == os.Getpid() || !isRunning(pid)) {
			orphans = append(orphans, Orphan{filepath.Join(s.recoveryDir, entry.Name()), info.Size(), info.ModTime()})
		}
	}
	slices.SortFunc(orphans, func(a, b Orphan) int { return cmp.Or(b.Modified.Compare(a.Modified), cmp.Compare(a.Path, b.Path)) })
	return orphans
}

func isRunning(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer process.Release() //nolint:errcheck // it only frees a handle
	// Windows finds only running processes. Elsewhere, signal 0 asks without sending anything.
	return runtime.GOOS == "windows" || !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

// Recover opens an orphan as an unsaved branch, in place of all others. Its file goes when the branch does.
func (s *Session) Recover(o Orphan) {
	// Taking the file over keeps a second window from offering it too.
	_, rest, _ := strings.Cut(filepath.Base(o.Path), "-")
	path := filepath.Join(s.recoveryDir, fmt.Sprintf("%d-%s", os.Getpid(), rest))
	if !s.Check(os.Rename(o.Path, path)) {
		return
	}
	s.Open(Source{Path: path, At: "end"}, func() {
		b := s.branch
		b.Name, b.Path, b.recoveryFile, b.Unsaved = "recovered", "", path, true
		s.Notice = "This is the recording that was not saved. Save it to keep it."
	})
}
