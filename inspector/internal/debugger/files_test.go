package debugger_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/debugger"
	"github.com/hitstop-go/hitstop/inspector/internal/program"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/tape/tapetest"
)

func viewer(t *testing.T) *debugger.Session {
	s := debugger.New(program.Program{}, "", func() {})
	t.Cleanup(func() { s.Close(false) })
	return s
}

func put(t *testing.T, path, contents string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(contents), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func tickUntil(t *testing.T, s *debugger.Session, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if s.Tick(0, target.Input{}); time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s; the failure is %v", what, s.Failure)
		}
	}
}

func TestARunStaysWholeWhenItsFileIsWrittenAgain(t *testing.T) {
	first, _ := tapetest.Record(t, tapetest.Options{Seed: 3, Frames: 200, Crowd: 2})
	second, _ := tapetest.Record(t, tapetest.Options{Seed: 4, Frames: 300, Crowd: 3})
	s, path := viewer(t), put(t, filepath.Join(t.TempDir(), "game.hsr"), string(first))
	s.Open(debugger.Source{Path: path}, nil)
	drain(s)
	old := s.Branch()
	before, _ := old.Recording.Frames()
	put(t, path, string(second))
	tickUntil(t, s, "the offer", func() bool { return old.Outdated })
	s.OpenNewRun(old)
	drain(s)
	if now, _ := s.Branch().Recording.Frames(); now.To <= before.To || len(s.Branches()) != 2 || old.Outdated || s.Failure != nil {
		t.Errorf("the new run has %v, among %d branches; the failure is %v", now, len(s.Branches()), s.Failure)
	}
	if err := old.Recording.Verify(); err != nil || old.Recording.Damage().Any() || old.Recording.Cursor().Seek(tape.EndOf(before.To)) != nil {
		t.Errorf("the old run is not whole: %v, %+v", err, old.Recording.Damage())
	}
}

const shortRun = `{"frame": 0, "set": {"1": {"Transform": {"position": [0, 0]}}}}` + "\n" + `{"frame": 1}` + "\n"

func TestEachRunInAFileIsABranch(t *testing.T) {
	s := viewer(t)
	s.Open(debugger.Source{Path: put(t, filepath.Join(t.TempDir(), "log.jsonl"), strings.Repeat(shortRun, 3))}, nil)
	if drain(s); len(s.Branches()) != 3 || s.Branch().Name != "log.jsonl, run 3" || s.Failure != nil {
		t.Errorf("there are %d branches, and the failure is %v", len(s.Branches()), s.Failure)
	}
}

func TestACleanRestartClearsAFollowedFilesError(t *testing.T) {
	path := put(t, filepath.Join(t.TempDir(), "log.jsonl"), shortRun+`{"frame": 2, "set": 5}`+"\n")
	s := viewer(t) // made last, so that it lets go of the file before the folder is cleared
	s.Follow(path)
	tickUntil(t, s, "the error", func() bool { return s.Failure != nil })
	put(t, path, shortRun)
	if tickUntil(t, s, "the second run", func() bool { return len(s.Branches()) == 2 }); s.Failure != nil {
		t.Errorf("it still says %v", s.Failure)
	}
}
