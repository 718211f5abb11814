package hunt

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/lab"
	"github.com/hitstop-go/hitstop/inspector/internal/link"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
)

// BenchmarkSpeed times whole hunts of a small game, as multiples of a run of as many frames with no input.
func BenchmarkSpeed(b *testing.B) {
	b.Run("love", func(b *testing.B) {
		benchmarkSpeed(b, "love", installed(b, "testdata/dash", "love", "."))
	})
	b.Run("godot3", func(b *testing.B) {
		benchmarkSpeed(b, "godot3-server", "--path", installed(b, "testdata/dash-godot3", "godot3", "addons/hitstop_adapter"))
	})
}

// installed returns a folder with a game, and an adapter in a folder of that.
func installed(b *testing.B, game, adapter, adapterFolder string) string {
	dir := b.TempDir()
	err := errors.Join(os.CopyFS(dir, os.DirFS(game)), os.CopyFS(filepath.Join(dir, adapterFolder), os.DirFS("../../../adapters/"+adapter)))
	if err != nil {
		b.Fatal(err)
	}
	return dir
}

func benchmarkSpeed(b *testing.B, command ...string) {
	const frames, seeds = 10_000, 5
	if _, err := exec.LookPath(command[0]); err != nil {
		b.Skip("it needs " + command[0])
	}
	healthy, buggy := &link.Launcher{Command: command}, &link.Launcher{Command: append(slices.Clone(command), "--thin")}
	defer healthy.Close()
	defer buggy.Close()
	timeHunt := func(game target.Target, seed int64, bugs int) time.Duration {
		s := hunted(b, game, Options{Frames: frames, Seed: seed})
		if len(s.Bugs) != bugs {
			b.Fatalf("seed %d: %s", seed, s.Summary())
		}
		return s.Elapsed
	}
	var run, noBug, oneBug time.Duration
	for b.Loop() {
		for seed := range int64(seeds) {
			began := time.Now()
			idle := target.Script{Frames: frames, Input: func(int64) target.Input { return target.Input{} }}
			if err := lab.Play(b.Context(), healthy, target.Start{}, idle, io.Discard, nil); err != nil {
				b.Fatal(err)
			}
			run += time.Since(began)
			noBug += timeHunt(healthy, seed, 0)
			oneBug += timeHunt(buggy, seed, 1)
		}
	}
	b.ReportMetric(noBug.Seconds()/run.Seconds(), "runs/no-bug")
	b.ReportMetric(oneBug.Seconds()/run.Seconds(), "runs/one-bug")
}
