package hunt

import (
	"fmt"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
)

// BenchmarkHunt sets a hunt beside random held inputs. One that finds no bug reports no frames to the first.
func BenchmarkHunt(b *testing.B) {
	const frames = 10_000
	measure := func(level string, game target.Target) {
		for _, way := range []string{"hunt", "random"} {
			b.Run(level+"/"+way, func(b *testing.B) {
				var s Status
				for b.Loop() {
					s = hunted(b, game, Options{Frames: frames, blind: way == "random", unshrunk: true})
				}
				if b.ReportMetric(float64(s.Places), "places"); len(s.Bugs) > 0 {
					b.ReportMetric(float64(s.Bugs[0].FoundAfter), "frames-to-bug")
				}
			})
		}
	}
	for i, m := range mazes {
		measure(fmt.Sprint("maze", i+1), m.target())
	}
	measure("platformer", cliffs())
	measure("linked", vault(b, dashes))
}
