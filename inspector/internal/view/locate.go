package view

import (
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/value"
)

// BoundsOf returns what holds those of the entities that have a place.
func (s *Stage) BoundsOf(ids ...value.ID) (plane.Bounds, bool) {
	s.catchUp()
	all := plane.Nowhere
	for _, id := range ids {
		if e := s.Entity(id); e != nil {
			all = including(all, e.Area())
		}
	}
	return all, all.Exists()
}

// CloseUp returns what to fit to see what is happening to some entities: they, the movers
// that they touched this frame, where their knockbacks end, and room for captions.
func (s *Stage) CloseUp(ids ...value.ID) (plane.Bounds, bool) {
	s.catchUp()
	cast := s.withPartners(ids)
	all, ok := s.BoundsOf(cast...)
	if !ok {
		return all, false
	}
	if all.LongerSide() == 0 {
		whole, _ := s.Bounds()
		return all.Grown(max(whole.LongerSide(), 0) / 8), true
	}
	limit, smallest := all.Grown(10*all.LongerSide()), all.LongerSide()
	for _, id := range cast {
		if e := s.Entity(id); e != nil {
			smallest = min(smallest, sideOf(&e.Body))
			if e.IsKnocked() {
				all = including(all, e.Area().Moved(s.landingOf(e).Reach)).Within(limit)
			}
		}
	}
	// A lone body needs some of its surroundings to mean anything.
	room := 1.6
	if len(cast) > 1 {
		room = 0.6
	}
	return all.Grown(room * smallest).Union(all.Grown(all.LongerSide() / 12)), true
}

// withPartners adds the movers that the entities touched this frame.
func (s *Stage) withPartners(ids []value.ID) []value.ID {
	cast := slices.Clone(ids)
	add := func(b *world.Body) {
		if !b.Solid && len(cast) < len(ids)+maxArrows && !slices.Contains(cast, b.ID) {
			cast = append(cast, b.ID)
		}
	}
	for _, id := range ids {
		e := s.world.Entity(id)
		if e == nil {
			continue
		}
		for c := range s.world.ContactsOf(e) {
			add(&c.Other(e).Body)
		}
		overlaps, _ := s.world.ComputeOverlaps([]*world.Entity{e}, maxArrows, nil)
		for i := range overlaps {
			add(&overlaps[i].A)
			add(&overlaps[i].B)
		}
	}
	return cast
}

// Pick returns the smallest body under a pixel, or else the nearest within a few pixels.
func (s *Stage) Pick(camera Camera, pixel plane.Vec) (value.ID, bool) {
	const slack = 6
	s.catchUp()
	camera = camera.sound()
	pointer, reach := world.Dot(camera.ToWorld(pixel), 0), slack/camera.Zoom
	best, bestGap, bestSize := value.None, reach, math.Inf(1)
	for _, e := range s.world.In(pointer.Area().Grown(reach), nil) {
		gap, size := e.Position.Sub(pointer.Position).Len(), e.Area().Size().Len()
		if e.Collider != nil {
			g, near := world.Nearest(&pointer, &e.Body, reach, nil)
			gap = max(g.Distance, 0)
			if !near {
				continue
			}
		}
		// What is too small to point at exactly counts as under the pointer when near it.
		if gap == 0 || gap <= reach && size < 2*reach {
			if bestGap > 0 || size+gap < bestSize {
				best, bestGap, bestSize = e.ID, 0, size+gap
			}
		} else if gap < bestGap {
			best, bestGap = e.ID, gap
		}
	}
	return best, best != value.None
}
