package view

import (
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/value"
)

// Bounds returns what holds the bodies, if there are any. It leaves out a runaway
// so far off, or so large, that the others would shrink to nothing beside it.
func (s *Stage) Bounds() (Bounds, bool) {
	const farthest = 1000
	s.catchUp()
	middle, reach := heartland(s.bodyIndex.boxes)
	home, all := spot(middle).Grown(farthest*reach), nowhere
	for _, b := range s.bodyIndex.boxes {
		if home.holds(b) {
			all = all.including(b)
		}
	}
	return all, all.exists()
}

// BoundsOf returns what holds those of the entities that have a place.
func (s *Stage) BoundsOf(ids ...value.ID) (Bounds, bool) {
	s.catchUp()
	all := nowhere
	for _, id := range ids {
		if b := s.body(id); b != nil {
			all = all.including(b.bounds())
		}
	}
	return all, all.exists()
}

// CloseUp returns what to fit to see what is happening to some entities: they, the movers
// that they touched this frame, where their knockbacks end, and room for captions.
func (s *Stage) CloseUp(ids ...value.ID) (Bounds, bool) {
	s.catchUp()
	cast := s.withPartners(ids)
	all, ok := s.BoundsOf(cast...)
	if !ok {
		return all, false
	}
	if all.longerSide() == 0 {
		world, _ := s.Bounds()
		return all.Grown(max(world.longerSide(), 0) / 8), true
	}
	limit := all.Grown(10 * all.longerSide())
	for _, k := range s.knockbacks.running {
		if b := &s.bodies[k.body]; slices.Contains(cast, b.id) {
			all = all.including(b.bounds().moved(k.reach)).within(limit)
		}
	}
	// A lone body needs some of its surroundings to mean anything.
	room := 1.6
	if len(cast) > 1 {
		room = 0.6
	}
	return all.Grown(room * s.smallestSide(cast)).Union(all.Grown(all.longerSide() / 12)), true
}

// withPartners adds the movers that the entities touched this frame.
func (s *Stage) withPartners(ids []value.ID) []value.ID {
	cast := slices.Clone(ids)
	for i := range s.contacts.all {
		c := &s.contacts.all[i]
		if !slices.ContainsFunc(ids, c.involves) {
			continue
		}
		for _, b := range [...]*roles.Body{&c.a, &c.b} {
			if !b.Solid && !slices.Contains(cast, b.ID) {
				cast = append(cast, b.ID)
			}
		}
	}
	return cast
}

func (s *Stage) smallestSide(ids []value.ID) float64 {
	smallest := worldLimit
	for _, id := range ids {
		if b := s.body(id); b != nil {
			smallest = min(smallest, b.smallerSide())
		}
	}
	return smallest
}

// Pick returns the smallest body under a pixel, or else the nearest within a few pixels.
func (s *Stage) Pick(camera Camera, pixel roles.Vec) (value.ID, bool) {
	const slack = 6
	s.catchUp()
	camera = camera.sound()
	at, reach := camera.ToWorld(pixel), slack/camera.Zoom
	best, bestGap, bestArea := value.None, reach, math.Inf(1)
	s.found = s.bodyIndex.find(spot(at).Grown(reach), s.found)
	for _, i := range s.found {
		b := &s.bodies[i]
		gap := b.nearest(at).Sub(at).Len()
		// What is too small to point at exactly counts as under the pointer when near it.
		if gap*camera.Zoom < 0.01 || gap <= reach && b.smallerSide() < reach && b.bounds().longerSide() < 2*reach {
			if area := b.area() + gap*gap; bestGap > 0 || area < bestArea {
				best, bestGap, bestArea = b.id, 0, area
			}
		} else if gap < bestGap {
			best, bestGap = b.id, gap
		}
	}
	return best, best != value.None
}
