package view

import (
	"slices"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

const (
	// maxPairTests and maxComputed bound the work on a pile of bodies, whose pairs grow as its square.
	maxPairTests = 1 << 20
	maxComputed  = 1 << 15
	// restingDepth is the part of a body's size below which an overlap is only rounding.
	restingDepth = 1e-4
)

// An overlapFinder is the broad phase for a game that reports no contacts.
type overlapFinder struct {
	bodies []roles.Body
	index  index
	near   []int
	tests  int
}

// computeContacts measures every overlap after each step of the frame that moved something.
func (s *Stage) computeContacts() {
	s.contacts.finder.tests = 0
	last := s.cursor.Pos().Step
	first := min(0, last)
	if s.moment.frame != s.moment.pos.Frame {
		first = last
	}
	measured := false
	s.replay(first, func() {
		step := s.cursor.Step()
		if s.movesBodies(step) || !measured && step.Step == last {
			s.measureOverlaps(s.cursor.State())
			measured = true
		}
	})
}

func (s *Stage) movesBodies(step *tape.Step) bool {
	return slices.ContainsFunc(step.Changes, func(c tape.Change) bool { return s.lens.PlayedBy(c.Layout)&roles.BodyRoles != 0 })
}

func (s *Stage) measureOverlaps(state *tape.State) {
	k, f := &s.contacts, &s.contacts.finder
	f.load(s.lens, state)
	for i := range f.bodies {
		a := &f.bodies[i]
		if a.Solid {
			continue
		}
		if f.tests > maxPairTests || len(k.all) > maxComputed {
			k.incomplete = true
			return
		}
		f.near = f.index.find(f.index.boxes[i], f.near)
		f.tests += len(f.near)
		for _, j := range f.near {
			if b := &f.bodies[j]; (j > i || b.Solid) && a.Meets(b) {
				k.keepDeepest(a, b)
			}
		}
	}
}

func (f *overlapFinder) load(lens *roles.Lens, state *tape.State) {
	f.bodies = f.bodies[:0]
	f.index.reset()
	for slot, id := range state.IDs {
		if id == value.None {
			continue
		}
		b, placed := lens.Body(state, tape.Slot(slot))
		if outline, ok := shapeOf(&b); placed && ok && !outline.isPoint() {
			f.bodies = append(f.bodies, b)
			f.index.add(outline.bounds())
		}
	}
}

func (k *contacts) keepDeepest(a, b *roles.Body) {
	mtv, overlap := a.MTV(b)
	if !overlap || mtv.Len() <= restingDepth*min(a.SmallerSide(), b.SmallerSide()) {
		return
	}
	c, key := contact{a: *a, b: *b, mtv: mtv, computed: true}, pairOf(a.ID, b.ID)
	if i, seen := k.byPair[key]; !seen {
		k.byPair[key] = len(k.all)
		k.all = append(k.all, c)
	} else if mtv.Len() > k.all[i].mtv.Len() {
		k.all[i] = c
	}
}
