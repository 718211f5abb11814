package capture

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/hitstop-go/hitstop/internal/value"
)

// A real game's entities point at their world, their grid cells and their sprites. Such a
// reference is found by what it holds, and is then left out of that field for the rest of the
// recording, for every entity, so that it costs nothing and does not come and go.

// Weights are counts of values.
const (
	// largeWeight is the most that is always recorded, shared or not.
	largeWeight = 128
	// bulkyWeight is the most that is recorded beside a way back to the entity, where it is likely to be the level.
	bulkyWeight = 4096
	// linkWeight makes a list of more than a few entities large.
	linkWeight = 8
	// bytesPerWeight is how much of a string counts as one value.
	bytesPerWeight = 8

	// A field is first given firstLimit, which is mostly enough to see a tangle, and then limitGrowth times more until it fits.
	firstLimit  = 1 << 14
	limitGrowth = 8
)

// A reference is the pointers, slices or maps of one type at one site.
type reference struct {
	t    reflect.Type
	site *site
	// leftOut, if it exists, is recorded in place of what they hold.
	leftOut value.Value
	// suspect is set on a pointer that has led back to its entity through something large. If it is shared as well, it is a container.
	suspect bool
}

func (r *reference) isPointer() bool { return r.t.Kind() == reflect.Pointer }

func (w *walk) leaveOut(ref *reference, why string) {
	if !ref.site.keep && !ref.site.needed {
		ref.leftOut = value.OfOpaque(fmt.Sprintf("left out: this %s %s. To record it, add %q to Options.Keep", ref.t, why, ref.site.name()))
		w.cut = true
	}
}

// judge is called on leaving a large reference, with the large ones that were within it.
func (w *walk) judge(f finished, within []finished) {
	if f.isPointer() && f.pointersAbove == 0 && f.knotted && f.weight > largeWeight {
		f.suspect = true
		w.untangle(f, within)
	}
	if w.exhausted && w.limit == math.MaxInt && !w.cut && f.weight > w.weight/2 {
		f.leftOut, w.cut = value.OfOpaque(tooMuch), true
	}
	if !f.site.keep && !f.site.needed {
		w.large = append(w.large, f)
	}
}

// untangle trims a pointer that leads back to its entity. It may be the entity's own physics
// body, whose plain fields matter, so its large fields go first, and it goes itself only if that is no help.
func (w *walk) untangle(f finished, within []finished) {
	const why = "leads to the rest of the game"
	for _, inner := range within {
		if inner.pointersAbove == 1 && inner.site != f.site && (inner.knotted || inner.weight > bulkyWeight) {
			w.leaveOut(inner.reference, why)
		}
	}
	if !w.cut && f.weight > bulkyWeight {
		w.leaveOut(f.reference, why)
	}
}

// A claim is one large thing that one field holds.
type claim struct {
	*reference
	at unsafe.Pointer
}

// cutShared notes who holds these large things in this look. If another holds one too, it
// leaves out a container, or failing that the innermost field, and returns true.
func (p *Planner) cutShared(large []finished, holder value.ID) bool {
	var shared []finished
	for _, f := range large {
		if other, held := p.claims[claim{f.reference, f.at}]; !held {
			p.claims[claim{f.reference, f.at}] = holder
		} else if other != holder {
			shared = append(shared, f)
		}
	}
	if len(shared) == 0 {
		return false
	}
	chosen := shared[max(slices.IndexFunc(shared, func(f finished) bool { return f.suspect }), 0)]
	for _, f := range shared {
		if f.site == chosen.site {
			p.walk.leaveOut(f.reference, "is shared")
		}
	}
	p.generation++
	return true
}

// encode returns the blob of a field, valid until the next call, having left out what it should.
func (p *Planner) encode(m *blobField, at unsafe.Pointer, from root, into *reading) []byte {
	w := &p.walk
	if m.encoder.site.pruning == nil {
		return w.whole(m.encoder, at, from)
	}
	for {
		if into != nil {
			into.reset()
		}
		w.start(from, m.limit, into)
		m.encoder.run(w, at)
		m.encoder.site.work += w.weight
		switch {
		case w.cut:
			p.generation++
		case w.exhausted && m.limit < largestValue:
			m.limit *= limitGrowth
		case w.exhausted && m.limit < math.MaxInt:
			m.limit = math.MaxInt
		case len(w.large) == 0 || !p.cutShared(w.large, from.entity):
			return w.blob
		}
	}
}

// StartLook forgets who held what, since something that passes from one entity to another is not shared.
func (p *Planner) StartLook() {
	if p.claims == nil {
		p.claims = map[claim]value.ID{}
	}
	clear(p.claims)
	p.looks++
}

// Generation changes when rows that were written earlier would now be written differently.
func (p *Planner) Generation() int { return p.generation }

// OwnersMoved says that Owner may now answer differently for an address.
func (p *Planner) OwnersMoved() { p.moves++ }

// OwnersAdded says that Owner may now know a type that it did not.
func (p *Planner) OwnersAdded() { p.generation++ }
