package adapters_test

import (
	"strconv"
	"testing"
	"time"
)

// BenchmarkCrowd measures what an adapter adds to a frame of 200 moving bodies on 10,000 tiles.
// It takes the game's own processor time with and without a trace, less that of a short run, which is mostly start-up.
func BenchmarkCrowd(b *testing.B) {
	const short, long = 20, 620
	const frame = time.Second / 60
	for _, e := range engines {
		b.Run(e.name, func(b *testing.B) {
			if reason, lacks := e.lacks["benchmark"]; lacks {
				b.Skip(reason)
			}
			g := e.crowd(b)
			timeOf := func(frames int, env []string) time.Duration {
				cmd := g.process(g.command, append(env, "CROWD_FRAMES="+strconv.Itoa(frames))...)
				if out, err := cmd.CombinedOutput(); err != nil {
					b.Fatalf("%v: %s", err, out)
				}
				return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
			}
			perFrame := func(env ...string) float64 {
				return float64(timeOf(long, env)-timeOf(short, env)) / (long - short)
			}
			var plain, traced float64
			for b.Loop() {
				plain += perFrame()
				traced += perFrame("HITSTOP_TRACE=" + g.path("crowd.jsonl"))
			}
			runs := float64(b.N)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(plain/runs/float64(time.Millisecond), "game-ms/frame")
			b.ReportMetric((traced-plain)/runs/float64(time.Millisecond), "adapter-ms/frame")
			b.ReportMetric(100*(traced-plain)/runs/float64(frame), "%-of-60Hz")
		})
	}
}
