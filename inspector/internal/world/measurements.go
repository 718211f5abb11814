package world

import (
	"iter"
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A Measurement is a pair as it was when found to touch, earlier in the frame or now.
type Measurement struct {
	A, B Body
	// Gap is between their nearest fixtures. It has none if either lacks a collider.
	Gap Gap
	// Contact is the game's report. Without one the overlap was computed here.
	Contact *Contact
	// MTV parts the pair when added to A. For an engine's contact it is the unit normal, and for a sensor zero.
	MTV Vec
	// Push is the move that Parted them, of which A took the part Share.
	Push   Vec
	Share  float64
	Parted bool
	// Inferred is set for a push-out that was told from a move.
	Inferred bool
	// Point and Source are those of an engine's contact, if it gives them.
	Point    Vec
	HasPoint bool
	Source   string
}

// EventOf returns the event that reported a contact of this frame.
func (w *World) EventOf(c *Contact) tape.Event {
	return w.Cursor.EventsOf(w.Steps[c.Step].Pos.Step).At(int(c.Event))
}

// Measure places a contact where the game measured it.
func (w *World) Measure(c *Contact) Measurement {
	m := Measurement{Contact: c, MTV: c.MTV}
	m.A, m.B = c.Measured()
	var meets bool
	m.Gap, meets = Nearest(&m.A, &m.B, max(m.A.side(), m.B.side()), w.Rule.Block)
	if !meets {
		m.Gap, _ = Nearest(&m.A, &m.B, math.Inf(1), nil)
	}
	if c.Engine {
		fields := w.EventOf(c).Fields()
		m.Point, m.HasPoint = pointOf(fields, "point")
		m.Source = textOf(fields, "source")
	} else if !c.HasMTV {
		m.MTV = m.Gap.MTV()
	}
	return m
}

// LegsTogether is Legs for the part of the frame in which both were alive.
func (w *World) LegsTogether(a, b *Entity) []Leg {
	return slices.DeleteFunc(Legs(a, b, nil), func(l Leg) bool { return !w.livesIn(a, l.Step) || !w.livesIn(b, l.Step) })
}

func (w *World) livesIn(e *Entity, step int) bool {
	return (e.Born != w.Tick || e.BirthStep < step) && (e.Death == nil || step < e.Death.Step)
}

// Looks yields a pair wherever the game could have tested it in this frame: after each step that made or moved either, or else as it stands.
func (w *World) Looks(a, b *Entity) iter.Seq2[Body, Body] {
	return func(yield func(Body, Body) bool) {
		legs := w.LegsTogether(a, b)
		if len(legs) == 0 {
			yield(a.Body, b.Body)
			return
		}
		if (a.Born == w.Tick || b.Born == w.Tick) && !yield(a.Before(legs[0].Step), b.Before(legs[0].Step)) {
			return
		}
		for _, leg := range legs {
			if !yield(a.Before(leg.Step+1), b.Before(leg.Step+1)) {
				return
			}
		}
	}
}

// ComputeOverlaps appends, for a game that reports none, the deepest overlap in this frame of each
// of some entities with each body that it meets. It stops at a limit, and says whether it was done.
func (w *World) ComputeOverlaps(among []*Entity, limit int, all []Measurement) (_ []Measurement, done bool) {
	const triesForEach = 32 // bounds the work on a heap of bodies that do not meet
	w.Piles()
	var near []*Entity
	tried := map[[2]*Entity]bool{}
	for _, e := range among {
		if e.Collider == nil || e.Piled || e.Solid && !e.Dead {
			continue
		}
		near = w.In(e.SweptArea(), near[:0])
		for _, other := range near {
			if len(all) >= limit || len(tried) >= triesForEach*limit {
				return all, false
			}
			pair := [2]*Entity{e, other}
			if !other.Solid && (e.Solid || other.Slot < e.Slot) {
				pair = [2]*Entity{other, e}
			}
			if other != e && !Related(&e.Body, &other.Body) && other.Collider != nil && !other.Piled && !tried[pair] {
				tried[pair] = true
				if m, overlap := w.deepest(pair[0], pair[1]); overlap {
					all = append(all, m)
				}
			}
		}
	}
	return all, true
}

func (w *World) deepest(a, b *Entity) (m Measurement, overlap bool) {
	least := w.Slop(&a.Body, &b.Body)
	for range w.Between(a, b) {
		least = max(least, min(w.Skin(&a.Body), w.Skin(&b.Body))) // an engine lets a resting body sink that far
	}
	start := a.PositionBefore(0).Sub(b.PositionBefore(0))
	for atA, atB := range w.Looks(a, b) {
		for g := range Gaps(&atA, &atB, 0, w.Rule.Meet) {
			// A sensor that a body carries, such as one for its feet, is in the scenery all the time.
			carried := g.A.Shape.Sensor && (!a.IsSensor() || a.IsPart) && b.Solid
			if g.Depth() > least && !carried && (g.B.OneWay.IsZero() || w.IsOnBlockingSide(&atA, g, start)) {
				m, least = Measurement{A: atA, B: atB, Gap: g}, g.Depth()
			}
		}
	}
	overlap = m.Gap.A.Part != nil
	if overlap && !m.Gap.A.Shape.Sensor && !m.Gap.B.Shape.Sensor {
		m.MTV = m.Gap.MTV()
	}
	return m, overlap
}

// FindShares says how each pair was parted: as a Separated event has it, or else as the two have since moved, if that fits the MTV.
func (w *World) FindShares(all []Measurement) {
	byEvent, byPair := map[value.EventID]*Measurement{}, map[[2]value.ID]*Measurement{}
	for i := range all {
		m := &all[i]
		if m.Contact != nil && (m.Contact.Engine || m.Contact.Swept) {
			continue
		}
		w.inferShare(m)
		if m.Contact != nil {
			byEvent[w.EventOf(m.Contact).ID()] = m
		}
		byPair[[2]value.ID{m.A.ID, m.B.ID}], byPair[[2]value.ID{m.B.ID, m.A.ID}] = m, m
	}
	if len(byPair) == 0 || !w.Lens.KnowsEvent(roles.Separated) {
		return
	}
	for e := range w.Cursor.FrameEvents().All() {
		if w.Lens.Kind(e) != roles.Separated {
			continue
		}
		s, _ := w.Lens.Contact(e)
		m := byPair[[2]value.ID{s.A, s.B}]
		if m != nil && e.Cause() != 0 {
			m = byEvent[e.Cause()]
		}
		if m == nil || !s.HasShare || !(s.Share >= 0 && s.Share <= 1) {
			continue
		}
		if s.A != m.A.ID {
			s.MTV, s.Share = s.MTV.Neg(), 1-s.Share
		}
		m.Parted, m.Push, m.Share = true, m.MTV, s.Share
		if s.HasMTV {
			m.Push = s.MTV
		}
	}
}

func (w *World) inferShare(m *Measurement) {
	const fit = 0.02 // of the MTV
	a, b, depth := w.Entity(m.A.ID), w.Entity(m.B.ID), m.MTV.Len()
	if a == nil || b == nil || depth == 0 {
		return
	}
	movedA, movedB := a.Position.Sub(m.A.Position), b.Position.Sub(m.B.Position)
	share := max(0, min(movedA.Dot(m.MTV)/depth/depth, 1))
	if movedA.Sub(m.MTV.Scale(share)).Len()+movedB.Sub(m.MTV.Scale(share-1)).Len() <= fit*depth {
		m.Parted, m.Push, m.Share = true, m.MTV, share
	}
}

// SkipTo passes on to a later frame in which nothing happened. Do not CatchUp afterwards.
func (w *World) SkipTo(frame int64) {
	if frame > w.Frame {
		w.nextFrame(frame)
	}
}

// Ends returns where each of a gap's fixtures comes nearest to the other, given the bodies that it was measured between.
func (g Gap) Ends(a, b *Body) (onA, onB Vec) {
	const rounds = 8 // of going back and forth, which settles at once unless faces are nearly parallel
	offset := g.between(a.Position.Sub(b.Position))
	onA = g.A.Middle()
	if g.B.Bounds.LongerSide() < g.A.Bounds.LongerSide() {
		onA = g.A.Nearest(g.B.Middle().Sub(offset))
	}
	for range rounds {
		onB = g.B.Nearest(onA.Add(offset))
		onA = g.A.Nearest(onB.Sub(offset))
	}
	return a.Position.Add(g.A.Offset).Add(onA), b.Position.Add(g.B.Offset).Add(onB)
}
