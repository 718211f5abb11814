package check

import (
	"cmp"
	"iter"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/checks"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/value"
	"github.com/hitstop-go/hitstop/replay"
)

// A World is the game just after one step, as the built-in checks see it: read by its roles,
// whatever its components are called and whatever shapes its colliders have.
type World checks.Sealed

func (w *World) inner() *world.World { return (*checks.Sealed)(w).Open() }

// Moment returns the same step as plain data, for what no role covers.
func (w *World) Moment() *replay.Moment { return (*replay.Moment)(w.inner().Cursor) }

// Name returns what the built-in checks call an entity, as in "hero (#1)".
func (w *World) Name(id replay.ID) string { return w.inner().Name(value.ID(id)) }

// A Body is an entity that has a position.
type Body struct {
	ID replay.ID
	// Position is as the game states it. Velocity is in units a second, or zero if it has none.
	Position, Velocity replay.Vec
	// Min and Max are the corners of the collider's bounds. With no collider, both are the position.
	Min, Max replay.Vec

	Solid, Sensor, Projectile, Grounded bool
}

// Bodies yields every body.
func (w *World) Bodies() iter.Seq[Body] {
	return func(yield func(Body) bool) {
		for e := range w.inner().All() {
			if e.Placed && !yield(w.body(e)) {
				return
			}
		}
	}
}

// Body returns an entity's body, if it has one. One that was destroyed in this frame is as it last was.
func (w *World) Body(id replay.ID) (Body, bool) {
	if e := w.inner().Entity(value.ID(id)); e != nil && e.Placed {
		return w.body(e), true
	}
	return Body{}, false
}

func (w *World) body(e *world.Entity) Body {
	bounds := e.Area()
	return Body{
		ID: replay.ID(e.ID), Position: e.Position, Velocity: e.Velocity, Min: bounds.Min, Max: bounds.Max,
		Solid: e.Solid, Sensor: e.Collider != nil && e.IsSensor(), Projectile: e.Projectile, Grounded: w.inner().Value(roles.Grounded, e).Truthy(),
	}
}

// A Contact is a pair that the game says it has found: a Collision event, or an engine's Contact.
type Contact struct {
	A, B replay.ID
	// Normal is the unit direction that moves A off B, and MTV is the move that parts them.
	// Either is zero if the game did not say, and an engine's Contact never has an MTV.
	Normal, MTV replay.Vec
}

// Contacts returns those of this step.
func (w *World) Contacts() (contacts []Contact) {
	inner := w.inner()
	for i := len(inner.Contacts) - 1; i >= 0 && int(inner.Contacts[i].Step) == inner.StepNow(); i-- {
		c := &inner.Contacts[i]
		contact := Contact{A: replay.ID(c.A.ID), B: replay.ID(c.B.ID), Normal: c.MTV.Unit()}
		if !c.Engine {
			contact.MTV = c.MTV
		}
		contacts = append(contacts, contact)
	}
	slices.Reverse(contacts)
	return contacts
}

// A Gap is how a body lies to another, as measured from their colliders.
type Gap struct {
	Other replay.ID
	// Distance is below zero by the depth of an overlap. For a collider of several parts, such as a tile map, it is that of the nearest.
	Distance float64
	// Normal is the unit direction that moves the body off the other.
	Normal replay.Vec
}

// Near returns the bodies within a distance of one, nearest first, if its layers, mask and group let it meet them.
func (w *World) Near(id replay.ID, distance float64) (gaps []Gap) {
	inner := w.inner()
	e := inner.Entity(value.ID(id))
	if e == nil || e.Collider == nil {
		return nil
	}
	for _, other := range inner.In(e.Area().Grown(max(distance, 0)), nil) {
		if other == e {
			continue
		}
		if g, ok := world.Nearest(&e.Body, &other.Body, max(distance, 0), inner.Rule.Meet); ok && g.Distance <= distance {
			gaps = append(gaps, Gap{replay.ID(other.ID), g.Distance, g.Normal})
		}
	}
	slices.SortFunc(gaps, func(a, b Gap) int { return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.Other, b.Other)) })
	return gaps
}
