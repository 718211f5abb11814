package adapters_test

import (
	"os"
	"slices"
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
			plain, added := median(today.plain), median(today.added)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(plain/float64(time.Millisecond), "game-ms/frame")
			b.ReportMetric(added/float64(time.Millisecond), "adapter-ms/frame")
			b.ReportMetric(100*added/float64(frame), "%-of-60Hz")
			if released != nil {
				baseline := median(released.added)
				b.ReportMetric(baseline/float64(time.Millisecond), "released-ms/frame")
				b.ReportMetric(added/baseline, "x-released")
			}
		})
	}
}

// A crowdCost has, for each round, the nanoseconds that a frame takes without a trace, and what a trace adds.
type crowdCost struct {
	game         game
	env          []string
	plain, added []float64
}

func (c *crowdCost) measure() {
	plain := c.perFrame()
	c.plain = append(c.plain, plain)
	c.added = append(c.added, c.perFrame("HITSTOP_TRACE="+c.game.path("crowd.jsonl"))-plain)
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

// median leaves out a round that something else on the machine disturbed, which for a slow game can outweigh all that the adapter adds.
func median(rounds []float64) float64 {
	sorted := slices.Sorted(slices.Values(rounds))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}
