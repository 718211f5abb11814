package hunt

import (
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/hitstop-go/hitstop/inspector/internal/lab"
	"github.com/hitstop-go/hitstop/inspector/internal/link"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
)

// BenchmarkSpeed times whole hunts of a small LÖVE game, as multiples of a run of as many frames with no input.
func BenchmarkSpeed(b *testing.B) {
	const frames, seeds = 10_000, 5
	if _, err := exec.LookPath("love"); err != nil {
		b.Skip("it needs love")
	}
	dir := b.TempDir()
	for _, from := range []string{"testdata/dash", "../../../adapters/love"} {
		if err := os.CopyFS(dir, os.DirFS(from)); err != nil {
			b.Fatal(err)
		}
	}
	healthy, buggy := &link.Launcher{Command: []string{"love", dir}}, &link.Launcher{Command: []string{"love", dir, "thin"}}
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
