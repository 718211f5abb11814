package replay

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/hitstop-go/hitstop/internal/clock"
	"github.com/hitstop-go/hitstop/internal/tape"
)

const (
	defaultBudget = 0.1
	// patience is how many frames in a row must exceed the budget, so that one slow frame on a busy machine says nothing.
	patience = 20
	// heavyField is the number of values for each entity and frame above which a field is the cause, and not the number of entities.
	heavyField = 64
)

// A budget watches how much of each frame the recorder takes.
type budget struct {
	frame, allowed time.Duration
	// spent is for this frame, and total for all of framesOver.
	spent, total time.Duration
	framesOver   int
	lastEnd      time.Time
	// silent is set once there is nothing more to say.
	silent bool
}

func newBudget(options Options, meta tape.Meta) budget {
	frame := float64(time.Second) / meta.Rate()
	return budget{frame: time.Duration(frame), allowed: time.Duration(frame * cmp.Or(options.Budget, defaultBudget)), silent: !(options.Budget >= 0)}
}

// waitFor hands a frame to the encoder. A game that runs faster than real time, as a test does,
// is bound to wait there, so the wait counts only if the frame is late.
func (b *budget) waitFor(handOver func()) {
	began := clock.Now()
	handOver()
	end := clock.Now()
	if end.Sub(b.lastEnd) > b.frame {
		b.spent += end.Sub(began)
	}
	b.lastEnd = end
}

// judgeCost ends a frame's account. The trackers are timed from the first frame that is over.
func (r *Recorder) judgeCost() {
	b := &r.budget
	spent := b.spent
	b.spent = 0
	if b.silent || spent <= b.allowed || len(r.trackers) == 0 && r.pictures.every <= 0 {
		b.framesOver = 0
		return
	}
	b.total += spent
	switch b.framesOver++; {
	case b.framesOver == 1:
		b.total = 0
		for _, k := range r.trackers {
			k.took = 0
			for _, p := range k.plans {
				p.ForgetWork()
			}
		}
	case b.framesOver > patience:
		mean := b.total / patience
		r.warn("recording takes %.2g ms a frame, %.0f%% of it. %s", mean.Seconds()*1000, 100*mean.Seconds()/b.frame.Seconds(), r.causeOfCost())
		b.silent, b.framesOver = true, 0
	}
}

func (r *Recorder) causeOfCost() string {
	var reading time.Duration
	for _, k := range r.trackers {
		reading += k.took
	}
	if r.pictures.every > 0 && reading <= r.budget.total/2 {
		return "The cause is the game's picture: raise Options.PictureEvery"
	}
	k := slices.MaxFunc(r.trackers, func(a, b *tracker) int { return cmp.Compare(a.took, b.took) })
	var field string
	var most int
	for _, p := range k.plans {
		if path, work := p.Costliest(); work > most {
			field, most = path, work
		}
	}
	static := fmt.Sprintf("If %s does not change, add %q to Options.Static", k.component, k.component)
	if most > heavyField*patience*k.count && field != k.component {
		return fmt.Sprintf("The cause is the field %s: tag it `hitstop:\"-\"`, or add %q to Options.Omit. %s", field, field, static)
	}
	return fmt.Sprintf("The cause is %s, with %d entities. %s; otherwise track fewer, or mark fewer systems, since each reads them all", k.what, k.count, static)
}
