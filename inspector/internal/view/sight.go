package view

import (
	"cmp"
	"image/color"
	"math/bits"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A sight is the part of a moment that is in view. It is kept for as long as the same is asked for.
type sight struct {
	isCurrent bool
	sightKey
	bodies     []body
	contacts   []contact
	knockbacks []knockback
	ignored    []knockback
	hits       []hitMark
	dropped    details

	found    []*world.Entity
	reported []*world.Contact
	measured []world.Measurement
}

type sightKey struct {
	area              plane.Bounds
	selected, hovered value.ID
}

func (k *sightKey) inFocus(id value.ID) bool { return id == k.selected || id == k.hovered }

type bodyKind uint8

// The kinds, from the back to the front.
const (
	solidBody bodyKind = iota
	pointBody
	movingBody
	projectileBody
	bodyKinds
)

var kindColors = [bodyKinds]color.NRGBA{solidColor, pointColor, bodyColor, projectileColor}

type body struct {
	*world.Entity
	// The rest is read when it is first drawn, since most bodies of a crowd never are.
	inferred bool
	tint     color.NRGBA
	label    string
}

func kindOf(b *world.Body) bodyKind {
	switch {
	case b.Collider == nil:
		return pointBody
	case b.Projectile:
		return projectileBody
	case b.Solid:
		return solidBody
	}
	return movingBody
}

func sideOf(b *world.Body) float64 {
	if b.Collider == nil {
		return 0
	}
	return b.Side
}

func (s *Stage) tint(b *body) color.NRGBA {
	if b.tint.A == 0 {
		b.tint = kindColors[kindOf(&b.Body)]
		if hex, ok := s.world.Lens.RGB(s.cursor.State(), b.Slot); ok {
			b.tint = legible(rgb(hex))
		} else if owner := s.world.OwnerOf(b.Entity); !owner.Solid && (b.IsPart || kindOf(&b.Body) == movingBody && s.world.Lens.HasIdentities()) {
			b.tint = s.colorOfOwner(owner)
		}
	}
	return b.tint
}

// colorOfOwner keeps the usual colour for the player.
func (s *Stage) colorOfOwner(owner *world.Entity) color.NRGBA {
	if hex, ok := s.world.Lens.RGB(s.cursor.State(), owner.Slot); ok {
		return legible(rgb(hex))
	}
	if s.world.IsNamed(owner, roles.PlayerNoun) {
		return ownerColors[0]
	}
	// Owners with equally many parts have evenly spaced ids, which a plain remainder would give one colour.
	const goldenRatio = 0x9E3779B97F4A7C15
	others := ownerColors[1:]
	place, _ := bits.Mul64(uint64(owner.ID)*goldenRatio, uint64(len(others)))
	return others[place]
}

const inferredMark = "~"

func (s *Stage) label(b *body) string {
	const longest = 28
	if b.label == "" {
		b.label = printable(s.world.Lens.OwnLabel(s.cursor.State(), b.Slot), longest)
		b.inferred = b.label == ""
		if b.inferred {
			b.label = inferredMark + s.world.Lens.Describe(s.cursor.State(), b.Slot)
		}
	}
	return b.label
}

func (s *Stage) look(key sightKey) {
	v := &s.sight
	if v.isCurrent && key == v.sightKey {
		return
	}
	v.isCurrent, v.sightKey, v.dropped, v.bodies = true, key, 0, v.bodies[:0]
	v.found = s.world.In(key.area, v.found[:0])
	if len(v.found) <= maxDetailedBodies {
		slices.SortFunc(v.found, func(a, b *world.Entity) int { return cmp.Compare(a.Slot, b.Slot) })
	}
	for _, e := range v.found {
		if e.Area().Touches(key.area) {
			v.bodies = append(v.bodies, body{Entity: e})
		}
	}
	s.lookAtContacts()
	s.lookAtKnockbacks()
	s.lookAtHits()
}

// thinned keeps at most so many items, evenly spread, and those in focus.
func thinned[T any](v *sight, items []T, most int, inFocus func(T) bool) []T {
	stride, kept := (len(items)-1)/most+1, items[:0]
	for i, item := range items {
		if i%stride == 0 || inFocus(item) && len(kept) < 2*most {
			kept = append(kept, item)
		}
	}
	if len(kept) < len(items) {
		v.dropped |= someArrows
	}
	return kept
}

func (s *Stage) lookAtContacts() {
	v, w := &s.sight, s.world
	v.reported, v.measured, v.contacts = v.reported[:0], v.measured[:0], v.contacts[:0]
	if !s.moment.reportsCollisions {
		movers := slices.DeleteFunc(v.found, func(e *world.Entity) bool { return e.Solid })
		among := thinned(v, append(movers, w.Died...), maxDetailedBodies, func(e *world.Entity) bool { return v.inFocus(e.ID) })
		var done bool
		v.measured, done = w.ComputeOverlaps(among, maxDetailedBodies, v.measured)
		if !done {
			v.dropped |= someOverlaps
		}
		v.measured = thinned(v, v.measured, maxArrows, func(m world.Measurement) bool { return v.inFocus(m.A.ID) || v.inFocus(m.B.ID) })
	}
	for i := 0; i < len(w.Contacts) && !s.isQuiet(); i++ {
		if c := &w.Contacts[i]; c.A.Placed && c.B.Placed && (c.A.SweptArea().Touches(v.area) || c.B.SweptArea().Touches(v.area)) {
			v.reported = append(v.reported, c)
		}
	}
	for _, c := range thinned(v, v.reported, maxArrows, func(c *world.Contact) bool { return v.inFocus(c.A.ID) || v.inFocus(c.B.ID) }) {
		v.measured = append(v.measured, w.Measure(c))
	}
	w.FindShares(v.measured)
	s.lookAtPushOuts()
	for i := range v.measured {
		if m := &v.measured[i]; world.InWorld(m.A.Position) && world.InWorld(m.B.Position) {
			v.contacts = append(v.contacts, contact{Measurement: m})
		}
	}
}

// lookAtPushOuts adds those that were told from moves, in place of a computed overlap that says less.
func (s *Stage) lookAtPushOuts() {
	v, w := &s.sight, s.world
	if s.isQuiet() || len(v.bodies) > maxDetailedBodies || !world.MayInfer(w.Lens, roles.Collision) {
		return
	}
	for i := range v.bodies {
		for _, p := range w.PushOutsOf(v.bodies[i].Entity) {
			isSamePair := func(m world.Measurement) bool {
				return m.Contact == nil && (m.A.ID == p.Inside.ID && m.B.ID == p.Other.ID || m.B.ID == p.Inside.ID && m.A.ID == p.Other.ID)
			}
			known := slices.IndexFunc(v.measured, isSamePair)
			if known < 0 && len(v.measured) < 2*maxArrows {
				v.measured = append(v.measured, p.Measurement())
			} else if known >= 0 && !p.Shortest && !p.Foreseen {
				v.measured[known] = p.Measurement()
			}
		}
	}
}

// glance is the time, in seconds, that an arrow stands for when nothing sets its end.
const glance = 0.1

type knockback struct {
	*world.Entity
	world.Landing
	velocity      vec
	title, detail string
}

func (s *Stage) landingOf(e *world.Entity) world.Landing {
	if e.Knock.Timed {
		return s.world.LandingOf(e)
	}
	return world.Landing{Reach: e.Knock.Velocity.Scale(glance)}
}

func (s *Stage) lookAtKnockbacks() {
	v, w := &s.sight, s.world
	v.knockbacks, v.ignored = v.knockbacks[:0], v.ignored[:0]
	for e := range w.Knocked() {
		furthest := e.Area().Moved(e.Knock.Velocity.Scale(max(e.Knock.Left+w.Dt, glance)))
		if e.Placed && including(e.Area(), furthest).Touches(v.area) {
			v.knockbacks = append(v.knockbacks, knockback{Entity: e, velocity: e.Knock.Velocity})
		}
	}
	for event := range s.cursor.FrameEvents().All() {
		if w.Lens.Kind(event) != roles.KnockbackIgnored {
			continue
		}
		if e := s.Entity(w.Lens.Subject(event)); e != nil && e.Area().Touches(v.area) {
			x, y, _ := event.Fields().Member("velocity").Vector()
			v.ignored = append(v.ignored, knockback{Entity: e, velocity: xy(x, y)})
		}
	}
	inFocus := func(k knockback) bool { return v.inFocus(k.ID) }
	v.knockbacks, v.ignored = thinned(v, v.knockbacks, maxArrows, inFocus), thinned(v, v.ignored, maxArrows, inFocus)
	for i := range v.knockbacks {
		v.knockbacks[i].Landing = s.landingOf(v.knockbacks[i].Entity)
	}
}
