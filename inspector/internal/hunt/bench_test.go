package hunt

import (
	"context"
	"flag"
	"math"
	"slices"
	"testing"

	"github.com/hitstop-go/hitstop/inspector/internal/target"
)

var (
	benchLevels = flag.Uint64("levels", 12, "how many levels of each genre BenchmarkHunt generates")
	benchSeed   = flag.Uint64("first-level", 0, "the seed of BenchmarkHunt's first level; tune on others than the manual reports")
)

const benchFrames = 8000

// A strategy is a set of tactics to measure.
type strategy struct {
	name    string
	tactics []tactic
}

// playAtRandom holds random inputs, and never goes back.
func playAtRandom(x *explorer, ctx context.Context) error { //nolint:revive // it has the form of a method
	x.dullAt, x.endAt, x.outsideAt = math.MaxInt64, math.MaxInt64, math.MaxInt64
	return x.wander(ctx)
}

func strategies() []strategy {
	all := []strategy{
		{"hunt", allTactics()},
		{"random", []tactic{{name: "random", play: playAtRandom}}},
		{"go-explore", []tactic{{name: "wander", play: (*explorer).wander}}},
	}
	for _, left := range allTactics() {
		all = append(all, strategy{"no-" + left.name, slices.DeleteFunc(allTactics(), func(t tactic) bool { return t.name == left.name })})
	}
	return all
}

// searched is a hunt with no shrinking.
func searched(tb testing.TB, game target.Target, options Options, tactics []tactic) *Hunt {
	tb.Helper()
	h, err := New(game, options)
	if err != nil {
		tb.Fatal(err)
	}
	h.tactics = tactics
	if err := h.search(tb.Context()); err != nil {
		tb.Fatal(err)
	}
	return h
}

// BenchmarkHunt counts the planted bugs that each strategy finds in generated levels, and the part of their space that it reaches.
// Each level is played as a game that can be restored, and as one that must be replayed.
func BenchmarkHunt(b *testing.B) {
	for _, g := range genres {
		for _, s := range strategies() {
			b.Run(string(g)+"/"+s.name, func(b *testing.B) {
				for b.Loop() {
					measureStrategy(b, g, s)
				}
			})
		}
	}
}

func measureStrategy(b *testing.B, g genre, s strategy) {
	var planted, found, soon, space, reached float64
	for seed := *benchSeed; seed < *benchSeed+*benchLevels; seed++ {
		l := generate(g, seed)
		for _, game := range []target.Target{l.target(), replayed{l.target()}} {
			h := searched(b, game, Options{Frames: benchFrames, Seed: int64(seed), Checks: l.checks()}, s.tactics)
			for _, bug := range h.Status().Bugs {
				found++
				if bug.FoundAfter <= benchFrames/2 {
					soon++
				}
			}
			covered := h.Covered()
			planted += float64(len(l.planted))
			space += float64(covered.Space)
			reached += float64(covered.SpaceReached)
		}
	}
	b.ReportMetric(100*found/planted, "%bugs")
	b.ReportMetric(100*soon/planted, "%bugs-by-half")
	b.ReportMetric(100*reached/space, "%space")
}
