package adapters_test

import (
	"os"
	"strconv"
	"testing"
	"time"
)

// BenchmarkCrowd measures what an adapter adds to a frame of 200 moving bodies on 10,000 tiles, each with a dozen variables.
// Its baseline is what the last release's adapter adds without the variables, and "x-released" should be at most 1.5.
func BenchmarkCrowd(b *testing.B) {
	const frame = time.Second / 60
	for _, e := range engines {
		b.Run(e.name, func(b *testing.B) {
			if reason, lacks := e.lacks["benchmark"]; lacks {
				b.Skip(reason)
			}
			today := crowdCost{game: e.crowd(b), env: []string{"CROWD_VARS=1"}}
			var released *crowdCost
			if hasRelease() {
				released = &crowdCost{game: e.released(b, "adapters/testdata/crowd")}
			}
			for b.Loop() {
				today.measure()
				if released != nil {
					released.measure()
				}
			}
			runs := float64(b.N)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(today.plain/runs/float64(time.Millisecond), "game-ms/frame")
			b.ReportMetric(today.added/runs/float64(time.Millisecond), "adapter-ms/frame")
			b.ReportMetric(100*today.added/runs/float64(frame), "%-of-60Hz")
			if released != nil {
				b.ReportMetric(released.added/runs/float64(time.Millisecond), "released-ms/frame")
				b.ReportMetric(today.added/released.added, "x-released")
			}
		})
	}
}

// A crowdCost sums the nanoseconds that a frame takes without a trace, and what a trace adds.
type crowdCost struct {
	game         game
	env          []string
	plain, added float64
}

func (c *crowdCost) measure() {
	plain := c.perFrame()
	c.plain += plain
	c.added += c.perFrame("HITSTOP_TRACE="+c.game.path("crowd.jsonl")) - plain
}

// perFrame takes the game's own processor time, less that of a short run, which is mostly start-up.
func (c *crowdCost) perFrame(env ...string) float64 {
	const short, long = 20, 620
	timeOf := func(frames int) time.Duration {
		_ = os.Remove(c.game.path("crowd.jsonl"))
		cmd := c.game.process(c.game.command, append(env, "CROWD_FRAMES="+strconv.Itoa(frames))...)
		cmd.Env = append(cmd.Env, c.env...)
		if out, err := cmd.CombinedOutput(); err != nil {
			c.game.tb.Fatalf("%v: %s", err, out)
		}
		return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	return float64(timeOf(long)-timeOf(short)) / (long - short)
}
