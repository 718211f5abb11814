package bench

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/hitstop-go/hitstop/ecs"
	"github.com/hitstop-go/hitstop/inspector/internal/live"
	"github.com/hitstop-go/hitstop/inspector/internal/target"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/testkit/workload"
	"github.com/hitstop-go/hitstop/systems"
)

// warmUp is how many frames a crowd runs before it is measured. By then its
// bodies press on each other, and bullets hit and kill.
const warmUp = 120

// measured returns how many frames are measured after the warm-up: always several chunks.
func measured(n int) int {
	if n > 10000 {
		return 72
	}
	return 240
}

func check(tb testing.TB, err error) {
	if err != nil {
		tb.Helper()
		tb.Fatal(err)
	}
}

// eachSize runs a benchmark for each number of entities.
func eachSize(b *testing.B, run func(b *testing.B, n int)) {
	for _, n := range []int{1000, 10000, 100000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) { run(b, n) })
	}
}

// A crowd is workload.Level, run as the debugger runs it.
type crowd struct {
	target.World
	script target.Script
	ecs    *ecs.World
}

func warmCrowd(tb testing.TB, n int) *crowd {
	c := new(crowd)
	g := ecs.Game{Name: systems.Game().Name, Setup: func(w *ecs.World) { c.ecs = w; systems.Setup(w) }}
	var err error
	c.World, c.script, err = live.New(g).Load("crowd", workload.Level(n))
	check(tb, err)
	c.run(tb, warmUp)
	return c
}

func (c *crowd) run(tb testing.TB, frames int) {
	for range frames {
		check(tb, target.RunFrame(c, c.script.Input(c.Frame()+1)))
	}
}

// recordTo starts recording, and waits until the state that it starts from is written.
func (c *crowd) recordTo(tb testing.TB, sink tape.Sink) {
	check(tb, c.Record(sink, c.Frame(), ""))
	check(tb, c.Sync())
}

func create(tb testing.TB) *os.File {
	file, err := os.Create(filepath.Join(tb.TempDir(), "bench.hsr"))
	check(tb, err)
	tb.Cleanup(func() { check(tb, file.Close()) })
	return file
}

// open reads a file that its creator will close.
func open(tb testing.TB, file *os.File) *tape.Recording {
	info, err := file.Stat()
	check(tb, err)
	r, err := tape.Open(file, info.Size())
	check(tb, err)
	return r
}
