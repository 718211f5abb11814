package cli

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"
)

// BenchmarkHuntSpeed times the command hunt on a small game, as a multiple of the command run for as many frames with no input.
func BenchmarkHuntSpeed(b *testing.B) {
	b.Run("love", func(b *testing.B) {
		benchmarkHuntSpeed(b, "love", installed(b, "dash", "love", "."))
	})
	b.Run("godot3", func(b *testing.B) {
		benchmarkHuntSpeed(b, "godot3-server", "--path", installed(b, "dash-godot3", "godot3", "addons/hitstop_adapter"))
	})
}

// installed returns a folder with a game, and an adapter in a folder of that.
func installed(b *testing.B, game, adapter, adapterFolder string) string {
	dir := b.TempDir()
	err := errors.Join(os.CopyFS(dir, os.DirFS("testdata/speed/"+game)), os.CopyFS(filepath.Join(dir, adapterFolder), os.DirFS("../../../adapters/"+adapter)))
	if err != nil {
		b.Fatal(err)
	}
	return dir
}

func benchmarkHuntSpeed(b *testing.B, game ...string) {
	const frames, seeds = "10000", 10
	if _, err := exec.LookPath(game[0]); err != nil {
		b.Skip("it needs " + game[0])
	}
	var run, noBug, oneBug time.Duration
	for b.Loop() {
		for seed := range seeds {
			rest := slices.Concat([]string{"--frames", frames, "--seed", strconv.Itoa(seed), "--"}, game)
			run += timeCommand(b, 0, slices.Concat([]string{"run", "-o", filepath.Join(b.TempDir(), "run.hsr")}, rest))
			noBug += timeCommand(b, 0, slices.Concat([]string{"hunt", "-o", b.TempDir()}, rest))
			oneBug += timeCommand(b, statusFound, slices.Concat([]string{"hunt", "-o", b.TempDir()}, rest, []string{"--thin"}))
		}
	}
	b.ReportMetric(noBug.Seconds()/run.Seconds(), "runs/no-bug")
	b.ReportMetric(oneBug.Seconds()/run.Seconds(), "runs/one-bug")
}

func timeCommand(b *testing.B, wantedStatus int, args []string) time.Duration {
	var output bytes.Buffer
	began := time.Now()
	status := Main(bundled(), noDisplay, args, &output, &output)
	if status != wantedStatus {
		b.Fatalf("%v: exit status %d, with %s", args, status, &output)
	}
	return time.Since(began)
}
