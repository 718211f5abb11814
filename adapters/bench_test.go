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
			plain, added := today.perFrame()
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(plain/float64(time.Millisecond), "game-ms/frame")
			b.ReportMetric(added/float64(time.Millisecond), "adapter-ms/frame")
			b.ReportMetric(100*added/float64(frame), "%-of-60Hz")
			if released != nil {
				_, baseline := released.perFrame()
				b.ReportMetric(baseline/float64(time.Millisecond), "released-ms/frame")
				b.ReportMetric(added/baseline, "x-released")
			}
		})
	}
}

// A run of shortRun frames is mostly start-up, and is taken from one of longRun.
const shortRun, longRun = 20, 620

// A crowdCost gathers the processor times of a game's runs.
type crowdCost struct {
	game  game
	env   []string
	times map[crowdRun][]time.Duration
}

type crowdRun struct {
	frames   int
	isTraced bool
}

func (c *crowdCost) measure() {
	if c.times == nil {
		c.times = map[crowdRun][]time.Duration{}
	}
	for _, run := range []crowdRun{{shortRun, false}, {longRun, false}, {shortRun, true}, {longRun, true}} {
		c.times[run] = append(c.times[run], c.timeOf(run))
	}
}

func (c *crowdCost) timeOf(run crowdRun) time.Duration {
	trace := c.game.path("crowd.jsonl")
	_ = os.Remove(trace)
	env := append([]string{"CROWD_FRAMES=" + strconv.Itoa(run.frames)}, c.env...)
	if run.isTraced {
		env = append(env, "HITSTOP_TRACE="+trace)
	}
	cmd := c.game.process(c.game.command, env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		c.game.tb.Fatalf("%v: %s", err, out)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

// perFrame returns the nanoseconds that a frame takes without a trace, and what a trace adds.
// It goes by the quickest of each kind of run, since whatever else the machine does can only slow one down.
func (c *crowdCost) perFrame() (plain, added float64) {
	frameOf := func(isTraced bool) float64 {
		return float64(slices.Min(c.times[crowdRun{longRun, isTraced}])-slices.Min(c.times[crowdRun{shortRun, isTraced}])) / (longRun - shortRun)
	}
	return frameOf(false), frameOf(true) - frameOf(false)
}
