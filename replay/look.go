package replay

import (
	"math"
	"math/bits"
	"slices"

	"github.com/hitstop-go/hitstop/internal/capture"
	"github.com/hitstop-go/hitstop/internal/clock"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// tracking is what a recorder knows of the game's state.
type tracking struct {
	trackers []*tracker
	plans    map[planKey]*capture.Plan
	names    names
	// active holds the trackers that are read in this look.
	active      []*tracker
	seen, alive tape.Bits

	static      []string
	auditFrames int64

	// positions are the paths at which a component may have a position.
	positions []string
	// compared holds the pairs of trackers that have been seen to list the same entity.
	compared map[[2]*tracker]bool
}

func newTracking(options Options, meta tape.Meta) tracking {
	t := tracking{
		plans: map[planKey]*capture.Plan{}, compared: map[[2]*tracker]bool{},
		names:  names{ids: map[identity]value.ID{}, identities: map[value.ID]identity{}, counts: map[string]int{}},
		static: slices.Clone(options.Static), auditFrames: int64(math.Ceil(min(auditEvery.Seconds()*meta.Rate(), tape.MaxFrame))),
	}
	switch position := options.Roles.Position; {
	case position == "":
		t.positions = []string{"*.pos"} // the roles are to be given later
	case !roles.IsExpression(position):
		t.positions = roles.Position.Reads(meta.Roles)
	}
	return t
}

// follow has a tracker read at every look.
func (r *Recorder) follow(k *tracker) {
	if r.stopped {
		return
	}
	r.trackers = append(r.trackers, k)
	if r.frame == 0 {
		r.look()
	}
}

func (r *Recorder) trackersOf(component string) []*tracker {
	return slices.DeleteFunc(slices.Clone(r.trackers), func(k *tracker) bool { return !text.SameName(k.component, component) })
}

// look copies every tracked component, and ends the life of entities that have none left.
func (r *Recorder) look() {
	r.planner.StartLook()
	// Every address must be known before any value is read, or a pointer would not be seen as a link.
	r.active = r.active[:0]
	for _, k := range r.trackers {
		if k.isDue() {
			r.active = append(r.active, k)
			k.listed, k.last = k.last, k.listed
			if !k.copies {
				r.timed(k, (*tracker).relist)
			}
		}
	}
	// When one entity shows that a field must be left out, those before it are read again.
	for generation := -1; generation != r.planner.Generation() && !r.stopped; {
		generation = r.planner.Generation()
		for _, k := range r.active {
			r.timed(k, (*tracker).read)
		}
	}
	r.emitPostponed()
	if r.stopped {
		return
	}
	for _, k := range r.active {
		r.noteChanges(k)
	}
	r.bury()
}

func (r *Recorder) timed(k *tracker, work func(*tracker)) {
	if r.budget.framesOver == 0 {
		work(k)
		return
	}
	began := clock.Now()
	work(k)
	k.took += clock.Since(began)
}

// noteChanges deals with the entities that a tracker has begun or ceased to list.
func (r *Recorder) noteChanges(k *tracker) {
	var gained, lost bool
	for i := range max(len(k.listed), len(k.last)) {
		now, before := k.listed.Word(i), k.last.Word(i)
		gained, lost = gained || now&^before != 0, lost || before&^now != 0
		for gone := before &^ now; gone != 0; gone &= gone - 1 {
			r.unlist(k, tape.Slot(i<<6+bits.TrailingZeros64(gone)))
		}
	}
	if gained {
		r.findClashes(k)
	}
	k.settle(gained || lost)
}

// unlist spares a component that has only moved from one tracked list to another.
func (r *Recorder) unlist(k *tracker, slot tape.Slot) {
	if !slices.ContainsFunc(r.trackers, func(other *tracker) bool {
		return other.listed.Has(slot) && text.SameName(other.component, k.component)
	}) {
		for _, p := range k.plans {
			p.Remove(slot)
		}
	}
}

// bury ends the life of the entities that no tracker lists.
func (r *Recorder) bury() {
	clear(r.seen)
	for _, k := range r.trackers {
		for len(r.seen) < len(k.listed) {
			r.seen = append(r.seen, 0)
		}
		for i, word := range k.listed {
			r.seen[i] |= word
		}
	}
	state := r.pipe.State()
	for i, word := range r.alive {
		for gone := word &^ r.seen.Word(i); gone != 0; gone &= gone - 1 {
			slot := tape.Slot(i<<6 + bits.TrailingZeros64(gone))
			r.names.forget(state.ID(slot))
			r.pipe.Destroy(slot)
		}
	}
	r.seen, r.alive = r.alive, r.seen
	for _, id := range r.names.promised {
		if _, alive := state.Slot(id); !alive {
			r.names.forget(id)
		}
	}
	r.names.promised = r.names.promised[:0]
}

// findClashes warns of two collections that give one id to different things. Listing one id under
// several components is how an ECS is tracked, so it takes more than that to be sure.
func (r *Recorder) findClashes(k *tracker) {
	for _, other := range r.trackers {
		if other == k || k.givesIDs || other.givesIDs || r.compared[[2]*tracker{k, other}] {
			continue
		}
		slot, shared := firstShared(k.listed, other.listed)
		if !shared {
			continue
		}
		r.compared[[2]*tracker{k, other}], r.compared[[2]*tracker{other, k}] = true, true
		at := k.addressOf(slot)
		alike := text.SameName(k.component, other.component) || r.listsWholeEntities(k) && r.listsWholeEntities(other)
		if alike && (at == nil || at != other.addressOf(slot)) {
			r.warn("two collections, of %s and of %s, both use the id %v, so they are recorded as one entity. "+
				"If they hold different things, give them different ids, or track one with TrackVar, which makes its own", k.component, other.component, r.pipe.State().ID(slot))
		}
	}
}

func firstShared(a, b tape.Bits) (tape.Slot, bool) {
	for i, word := range a {
		if i == 0 {
			word &^= 1 << tape.WorldSlot
		}
		word &= b.Word(i)
		if word != 0 {
			return tape.Slot(i<<6 + bits.TrailingZeros64(word)), true
		}
	}
	return 0, false
}

// listsWholeEntities reports whether a tracker's values have a position or an id of their own.
func (r *Recorder) listsWholeEntities(k *tracker) bool {
	return slices.ContainsFunc(k.plans, func(p *capture.Plan) bool {
		holds := func(path string) bool { return roles.Position.MayBeAt(p.Layout, path) }
		return p.Layout.Shape.Member("id").Exists() || slices.ContainsFunc(r.positions, holds)
	})
}
