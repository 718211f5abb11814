package replay_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/replay"
)

func TestATesterSavesTheRunSoFar(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	if r := replay.Connect(replay.Options{}); r != nil || r.SaveKey(true) != "" {
		t.Fatal("a game that has not opted in is recorded")
	}
	r := replay.Connect(replay.Options{LetTestersSave: true})
	r.Seed(7)
	for frame := 1; frame <= 9; frame++ {
		r.Button("right", frame >= 3)
		r.SaveKey(frame >= 5)
		r.EndFrame()
	}
	var notice string
	for deadline := time.Now().Add(time.Minute); notice == "" && time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		notice = r.SaveKey(true)
	}
	check(t, r.Close())

	files, err := os.ReadDir(home)
	check(t, err)
	if len(files) != 1 || !strings.Contains(notice, filepath.Join(home, files[0].Name())) {
		t.Fatalf("the home folder has %v, and the notice is %q", files, notice)
	}
	path := filepath.Join(home, files[0].Name())
	file, err := os.Open(path)
	check(t, err)
	info, err := file.Stat()
	check(t, err)
	run, err := tape.Open(file, info.Size())
	check(t, err)
	defer func() { check(t, run.Close()) }()
	frames, _ := run.Frames()
	marked := slices.ContainsFunc(run.Meta().Bookmarks, func(b tape.Bookmark) bool { return b.Frame == 5 })
	if frames != (tape.Range{From: 0, To: 5}) || !marked || run.Damage().Any() {
		t.Errorf("the run has the frames %v, the bookmarks %v and the damage %v", frames, run.Meta().Bookmarks, run.Damage())
	}

	c := run.Cursor()
	check(t, c.SeekText("5"))
	for field, want := range map[string]string{"Setup.seed": "7", "Controls.hold": `["right"]`} {
		if got := c.Get(value.World, field).AppendJSON(nil); string(got) != want {
			t.Errorf("%s is %s", field, got)
		}
	}
}
