package world

import (
	"math"
	"slices"
)

// An Approach is how two bodies lay when they were nearest, or deepest in each other.
type Approach struct {
	Gap
	First, Second Body
	// Passing is set if that was on the way from one step to the next. The first then moved by Own, and by Move against the second.
	Passing   bool
	Own, Move Vec
	// Paths holds where the middle of each was at those two steps.
	Paths [2][2]Vec
}

// Approach finds it for the frame so far. It fails if no shapes are chosen.
func (w *World) Approach(a, b *Entity, choose Choice) (best Approach, ok bool) {
	for atA, atB := range w.Looks(a, b) {
		if g, found := Nearest(&atA, &atB, math.Inf(1), choose); found && (!ok || g.Distance <= best.Distance) {
			best, ok = Approach{Gap: g, First: atA, Second: atB}, true
		}
	}
	legs := w.LegsTogether(a, b)
	if !ok || len(legs) == 0 || a.Jumped == w.Tick || b.Jumped == w.Tick || best.Depth() > w.Slop(&a.Body, &b.Body) {
		return best, ok
	}
	// Bodies that different steps move are both under way for the whole frame.
	if first, last := legs[0], legs[len(legs)-1]; !a.Solid && !b.Solid && len(a.Moves) == 1 && len(b.Moves) == 1 {
		legs = append(legs, Leg{Write{first.Step, first.From, last.To}, a.Travel()})
	}
	for _, leg := range legs {
		pass, found := Closest(&a.Body, leg.From, leg.To, &b.Body, max(best.Distance, 0), choose)
		if slop := w.Slop(&a.Body, &b.Body); found && pass.Distance < min(best.Distance, pass.at(leg.From).Distance)-slop {
			first, second, its := a.Before(leg.Step), b.Before(leg.Step), leg.Own.Sub(leg.By())
			paths := [2][2]Vec{{first.Middle(), first.Middle().Add(leg.Own)}, {second.Middle(), second.Middle().Add(its)}}
			best = Approach{pass.Gap, first.Moved(leg.Own.Scale(pass.Time)), second.Moved(its.Scale(pass.Time)), true, leg.Own, leg.By(), paths}
		}
	}
	return best, ok
}

// at measures the same fixtures with their bodies at another offset.
func (g Gap) at(offset Vec) Gap {
	g.measure(offset)
	return g
}

// IsOpenTo reports whether a fixture of a solid is one-way and lets a body by.
func (w *World) IsOpenTo(e, solid *Entity, f Fixture) bool {
	return !f.OneWay.IsZero() && slices.ContainsFunc(w.EncounterOf(e).Walls, func(x Wall) bool { return x.Solid == solid && x.B == f && x.Open })
}

// Headings lists the ways that an entity's velocities and its knockback have pointed in this frame, as moves. Those too slow to move it are left out.
func (w *World) Headings(e *Entity) []Vec {
	_, knocked := w.Drift(e)
	all := []Vec{knocked, e.VelocityBefore(0).Scale(w.Dt)}
	for _, steer := range e.Steers {
		all = append(all, steer.To.Scale(w.Dt))
	}
	return slices.DeleteFunc(all, func(v Vec) bool { return !v.Finite() || v.Len() <= FloatNoise(&e.Body)+w.Still(&e.Body)/10 })
}

// A Stop is a face that a body lies against.
type Stop struct {
	By      *Entity
	Fixture Fixture
	// Normal points out of the face, and Face is the stretch of it that is near the body.
	Normal Vec
	Face   [2]Vec
	// Depth is how far the body is inside a solid, if that is further than bodies sink.
	Depth float64
	// Contact is the game's report of it, or nil.
	Contact *Contact
	// Hidden is set for a face that the body has only caught by sinking in a little, as at a seam.
	Hidden bool
}

// Stops lists what an entity lies against: first as the game's contacts have it, and then as the shapes do. No two face the same way.
func (w *World) Stops(e *Entity) (stops []Stop) {
	if e.Collider == nil || e.Solid {
		return nil
	}
	skin := w.Skin(&e.Body)
	add := func(s Stop) {
		if !s.Normal.IsZero() && !slices.ContainsFunc(stops, func(o Stop) bool { return o.Normal.Dot(s.Normal) > Parallel }) {
			if g, _ := Nearest(&e.Body, new(s.By.Only(s.Fixture)), 0, w.Rule.Block); g.Depth() > w.Tolerances.Penetration*e.Side && !s.Hidden {
				s.Depth = g.Depth()
				if !s.By.Solid {
					return // games let such bodies lie in each other
				}
			}
			s.Face = s.faceNear(&e.Body)
			stops = append(stops, s)
		}
	}
	for c := range w.ContactsOf(e) {
		if s, ok := w.stopAlong(e, c.Other(e), c.MTVOf(e).Unit()); ok {
			s.Contact = c
			add(s)
		}
	}
	var hidden []Stop
	for _, other := range w.In(e.Area().Grown(skin), nil) {
		for g := range Gaps(&e.Body, &other.Body, skin, w.Rule.Block) {
			if other == e || w.IsOpenTo(e, other, g.B) {
				continue
			}
			if g.Distance <= 0 || w.isSquareOn(e, other, g) {
				add(Stop{By: other, Fixture: g.B, Normal: g.Normal})
			}
			for _, face := range g.B.Faces {
				if clear := g.clearAlong(face.Normal, e.Position.Sub(other.Position)); other.Solid && g.Depth() > 0 && math.Abs(clear) <= skin {
					hidden = append(hidden, Stop{By: other, Fixture: g.B, Normal: face.Normal, Hidden: true})
				}
			}
		}
	}
	for _, s := range hidden {
		add(s)
	}
	return stops
}

// isSquareOn tells a gap to a face from one to the corner of a neighbouring tile, which the body would slide past.
func (w *World) isSquareOn(e, other *Entity, g Gap) bool {
	face, ok := g.B.FaceTowards(g.Normal)
	if !ok || face.Normal.Dot(g.Normal) > Parallel {
		return true
	}
	_, covered := w.Cover(e, &Wall{Gap: g, Solid: other}, g.Normal, e.Position.Sub(other.Position))
	return !covered && g.A.Radius > w.Skin(&e.Body)
}

// stopAlong finds the fixture of another body whose side, looking along a normal, is nearest to the entity.
func (w *World) stopAlong(e, other *Entity, normal Vec) (s Stop, ok bool) {
	least := math.Inf(1)
	for g := range Gaps(&e.Body, &other.Body, w.Skin(&e.Body), w.Rule.Block) {
		if off := math.Abs(g.clearAlong(normal, e.Position.Sub(other.Position))) + max(g.Distance, 0); off < least {
			s, ok, least = Stop{By: other, Fixture: g.B, Normal: normal}, true, off
		}
	}
	return s, ok
}

// clearAlong returns the gap between the two fixtures as seen along one normal of B.
func (g Gap) clearAlong(normal, offset Vec) float64 {
	return g.between(offset).Dot(normal) - g.A.Reach(normal.Neg()) - g.B.Reach(normal)
}

func (s *Stop) faceNear(b *Body) [2]Vec {
	origin, along, reach := s.By.Position.Add(s.Fixture.Offset), s.Normal.Perp(), b.Bounds.LongerSide()
	middle := b.Middle().Sub(origin)
	face, flat := s.Fixture.FaceTowards(s.Normal)
	if !flat || face.Normal.Dot(s.Normal) < Parallel || face.From == face.To {
		at := origin.Add(s.Fixture.Nearest(middle))
		return [2]Vec{at.Sub(along.Scale(reach / 4)), at.Add(along.Scale(reach / 4))}
	}
	origin = origin.Add(face.Normal.Scale(s.Fixture.Radius))
	return [2]Vec{origin.Add(face.Nearest(middle.Sub(along.Scale(reach)))), origin.Add(face.Nearest(middle.Add(along.Scale(reach))))}
}
