package adapters_test

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// lastRelease is the commit whose adapters users have in their games.
const lastRelease = "ccbc81b"

// buildRelease unpacks the last release and builds its inspector, once for each machine. It returns the folder with both.
var buildRelease = sync.OnceValues(func() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(cache, "hitstop", "release-"+lastRelease)
	if _, err := os.Stat(folder); err == nil {
		return folder, nil
	}
	if err := os.MkdirAll(filepath.Dir(folder), 0o777); err != nil {
		return "", err
	}
	unfinished, err := os.MkdirTemp(filepath.Dir(folder), "unfinished")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(unfinished) }()
	archive := filepath.Join(scratch, "release.tar")
	for _, command := range [][]string{
		{"git", "-C", "..", "archive", "-o", archive, lastRelease},
		{"tar", "-C", unfinished, "-xf", archive},
		{"go", "-C", unfinished, "build", "-buildvcs=false", "-o", "bin/", "./cmd/inspector"},
	} {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
		if out, err := cmd.CombinedOutput(); err != nil {
			return "", fmt.Errorf("%v: %w: %s", command, err, out)
		}
	}
	// This fails only if another run of the tests has just put the same there.
	_ = os.Rename(unfinished, folder)
	return folder, nil
})

// hasRelease is false in a copy of the project that lacks its history.
func hasRelease() bool {
	return exec.Command("git", "cat-file", "-e", lastRelease+"^{commit}").Run() == nil
}

// released copies one of the last release's games, and installs that release's adapter in it.
func (e engine) released(tb testing.TB, games string) game {
	tb.Helper()
	need(tb, e.needs...)
	release := must(buildRelease())
	g := e.copyOf(tb, filepath.Join(release, games, e.name))
	if out, err := g.process([]string{filepath.Join(release, "bin", "inspector"), "init"}).CombinedOutput(); err != nil {
		tb.Fatalf("%v: %s", err, out)
	}
	g.build()
	return g
}

func TestAReleasedAdapterWorksBeforeAndAfterItsUpgrade(t *testing.T) {
	if !hasRelease() {
		t.Skip("this copy lacks the commit " + lastRelease)
	}
	const frames = 60
	for _, e := range engines {
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			if reason, lacks := e.lacks["repeats"]; lacks {
				t.Skip(reason)
			}
			g := e.released(t, "examples")
			walk := func(file string) [2]float64 {
				g.play(file, frames, 1, []held{{1, frames, []string{cmp.Or(e.right, "right")}}})
				g.inspector(0, "check", file)
				run := g.readTrace(file)
				from, to := g.position(run, 1, "player"), g.position(run, frames, "player")
				if to[0] <= from[0] {
					t.Errorf("in %s the player went from %v to %v", file, from, to)
				}
				return to
			}
			before := walk("before.jsonl")
			g.inspector(0, "init")
			g.build()
			if after := walk("after.jsonl"); math.Hypot(after[0]-before[0], after[1]-before[1]) > 0.01 {
				t.Errorf("the player walked to %v before the upgrade, and to %v after it", before, after)
			}
			g.linked(0, "test", "before.jsonl")
		})
	}
}

// The release moved the position for a setOffset, and destroyed a body that was switched off.
func TestAReleasedPhaserRecordingWithAnOffsetAndADisabledBodyVerifies(t *testing.T) {
	if !hasRelease() {
		t.Skip("this copy lacks the commit " + lastRelease)
	}
	t.Parallel()
	g := phaser.released(t, "examples")
	g.write("game.js", must(os.ReadFile(filepath.Join("testdata", "fight", "phaser", "game.js"))))
	g.edit("game.js", "    this.frames++;", "    this.frames++;\n    if (this.frames === 22) this.player.sword.body.setOffset(2.3, 0);")
	g.play("before.jsonl", 30, 1, nil)
	g.inspector(0, "init")
	g.linked(0, "verify", "before.jsonl")
}
