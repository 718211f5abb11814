package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/tape/tapetest"
)

// A watch polls when the test says so, and not by the clock.
type watch struct {
	*testing.T
	follower
	runs []*File
}

func newWatch(t *testing.T) *watch {
	w := &watch{T: t}
	w.follower = follower{path: filepath.Join(t.TempDir(), "live"), buffer: make([]byte, 256), started: func(f *File) { w.runs = append(w.runs, f) }}
	t.Cleanup(w.endRun)
	return w
}

func (w *watch) write(flag int, data string) {
	w.Helper()
	file, err := os.OpenFile(w.path, os.O_WRONLY|os.O_CREATE|flag, 0o666)
	check(w.T, err)
	_, err = file.WriteString(data)
	check(w.T, errors.Join(err, file.Close()))
}

// expect polls, and compares the frames of each run so far.
func (w *watch) expect(want string) {
	w.Helper()
	_, err := w.poll(w.Context())
	check(w.T, err)
	var runs []string
	for _, run := range w.runs {
		if frames, ok := run.Frames(); ok {
			runs = append(runs, fmt.Sprintf("%d-%d", frames.From, frames.To))
		}
	}
	if got := strings.Join(runs, " "); got != want {
		w.Fatalf("the runs have the frames %q, want %q", got, want)
	}
}

func lines(from, to int) (text string) {
	for frame := from; frame <= to; frame++ {
		text += fmt.Sprintf(`{"frame": %d, "set": {"1": {"X": %d}}}`+"\n", frame, from)
	}
	return text
}

func TestFollowTrace(t *testing.T) {
	w := newWatch(t)
	w.expect("")
	w.write(0, "")
	w.expect("")
	w.write(os.O_APPEND, `{"fra`)
	w.expect("")
	w.write(os.O_APPEND, lines(0, 20)[5:]+`{"frame": 21`)
	w.expect("0-20")
	w.write(os.O_APPEND, "0}\n")
	w.expect("0-210")

	w.write(os.O_TRUNC, lines(0, 3))
	w.expect("0-210 0-3")
	w.write(os.O_TRUNC, lines(1, 30)) // already longer than the last run
	w.expect("0-210 0-3 1-30")
	w.write(os.O_APPEND, `{"frame": 31, "se`+lines(1, 2))
	w.expect("0-210 0-3 1-30 1-2")
	check(t, os.Remove(w.path))
	w.expect("0-210 0-3 1-30 1-2")
	w.write(0, lines(1, 5))
	w.expect("0-210 0-3 1-30 1-2 1-5")
	check(t, os.Rename(save(t, "next", lines(1, 6)), w.path))
	w.expect("0-210 0-3 1-30 1-2 1-5 1-6")
}

func TestFollowGoesOnAfterABadRun(t *testing.T) {
	w := newWatch(t)
	w.write(0, lines(0, 2)+`{"frame": oops}`+"\n"+lines(3, 4))
	if _, err := w.poll(t.Context()); err == nil || !strings.Contains(err.Error(), "live:4:11: the line is not JSON") {
		t.Fatalf("got the error %v", err)
	}
	w.write(os.O_TRUNC, lines(0, 9))
	w.expect("0-2 0-9")
	w.write(os.O_TRUNC, `{"entities": [], "frames": 10}`)
	if _, err := w.poll(t.Context()); err == nil || !strings.Contains(err.Error(), "it is a scene") {
		t.Fatalf("got the error %v", err)
	}
}

func TestFollowRecording(t *testing.T) {
	first, game := tapetest.Record(t, tapetest.Options{Seed: 3, Frames: 70, Crowd: 2, Flushes: 0.3, Calm: true})
	second, sequel := tapetest.Record(t, tapetest.Options{Seed: 6, Frames: 40, Crowd: 3, Calm: true})
	w := newWatch(t)
	for piece := range slices.Chunk(first, 61) {
		w.write(os.O_APPEND, string(piece))
		_, err := w.poll(t.Context())
		check(t, err)
		check(t, game.Match(w.runs[0].Recording, tape.Range{From: 1, To: 0}))
	}
	w.expect("0-69")
	w.write(os.O_APPEND, string(second))
	w.expect("0-69 0-39")
	w.write(os.O_APPEND, string(first[:len(first)-9])+string(second))
	w.expect("0-69 0-39 0-69 0-39")
	w.expect("0-69 0-39 0-69 0-39")
	w.write(os.O_TRUNC, string(second))
	w.expect("0-69 0-39 0-69 0-39 0-39")
	for i, g := range []*tapetest.Game{game, sequel, game, sequel, sequel} {
		check(t, g.Match(w.runs[i].Recording, tape.AllFrames))
	}
}

func TestFollowReportsUntilCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	path := save(t, "live", lines(0, 1))
	var run *File
	var seen []string
	Follow(ctx, path, Options{}, func(f *File) { run = f }, func(err error) {
		frames, _ := run.Frames()
		if seen = append(seen, fmt.Sprint(frames, err != nil)); len(seen) < 3 {
			check(t, os.WriteFile(path, []byte(lines(0, 2)+strings.Repeat(`{"frame": oops}`+"\n", len(seen)-1)), 0o666))
		} else {
			cancel()
		}
	})
	if want := []string{"frames 0 to 1 false", "frames 0 to 2 false", "frames 0 to 2 true"}; !slices.Equal(seen, want) {
		t.Errorf("the reports are %q", seen)
	}
	check(t, run.Close())
}

func TestFollowPassesOnWarnings(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var run *File
	var warning error
	Follow(ctx, save(t, "live", `{"frame": 0, "sets": {"1": {}}}`+"\n"), Options{}, func(f *File) { run = f }, func(err error) {
		warning = cmp.Or(warning, err)
		cancel()
	})
	if warning == nil || !strings.Contains(warning.Error(), `:1: unknown key "sets" (did you mean "set"?)`) {
		t.Errorf("the warning is %v", warning)
	}
	check(t, run.Close())
}
