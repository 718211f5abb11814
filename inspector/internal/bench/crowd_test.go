package bench

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/game"
	"github.com/hitstop-go/hitstop/inspector/internal/live"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/workload"
	"github.com/hitstop-go/hitstop/systems"
)

const (
	// warmUp is how many frames a crowd runs before it is measured. By then its
	// bodies press on each other, and bullets hit and kill.
	warmUp = 120
	// measured is how many frames are measured after that.
	measured = 240
)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// eachSize runs a benchmark for each number of entities.
func eachSize(b *testing.B, run func(b *testing.B, n int)) {
	for _, n := range []int{1000, 10000, 100000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) { run(b, n) })
	}
}

// A crowd is workload.Crowd, run as the debugger runs it.
type crowd struct {
	game.World
	script game.Script
}

func warmCrowd(tb testing.TB, n int) crowd {
	w, script, err := live.New(systems.Game()).Load("crowd", workload.Crowd(n))
	check(tb, err)
	c := crowd{w, script}
	c.run(tb, warmUp)
	return c
}

func (c crowd) run(tb testing.TB, frames int) {
	for range frames {
		if err := game.RunFrame(c, c.script.Input(c.Frame()+1)); err != nil {
			tb.Fatal(err)
		}
	}
}

func create(tb testing.TB) *os.File {
	file, err := os.Create(filepath.Join(tb.TempDir(), "crowd.hsr"))
	check(tb, err)
	tb.Cleanup(func() { check(tb, file.Close()) })
	return file
}

// recordCrowd returns the path of a recording of the frames that follow the warm-up.
func recordCrowd(tb testing.TB, n, frames int) string {
	c, file := warmCrowd(tb, n), create(tb)
	check(tb, c.Record(tape.ToFile(file), c.Frame(), ""))
	c.run(tb, frames)
	check(tb, c.Close())
	return file.Name()
}

func sizeOf(tb testing.TB, path string) int64 {
	info, err := os.Stat(path)
	check(tb, err)
	return info.Size()
}

// open returns a recording that the caller must close.
func open(tb testing.TB, path string) *tape.Recording {
	file, err := os.Open(path)
	check(tb, err)
	r, err := tape.Open(file, sizeOf(tb, path))
	check(tb, err)
	return r
}
