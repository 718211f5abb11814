package query

import (
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A story is the search for what lies behind the move that one step made.
// It gives a reason only if that accounts for the move in both length and direction.
type story struct {
	*world.World
	e *world.Entity
	// was and knockWas are from before the step.
	was      world.Body
	knockWas world.Knock
	step     int
	move     Move
	// tracer follows causes back through the recording, while the world stays at the step.
	tracer *walker
}

// newStory notes the entity as it is before the next step.
func newStory(w *world.World, id value.ID) *story {
	s := &story{World: w}
	if e := w.Entity(id); e != nil && hasPosition(e) {
		if s.e, s.was = e, e.Body; e.Knock != nil {
			s.knockWas = *e.Knock
		}
	}
	return s
}

// explain returns the move that the step has made, if there is one.
func (s *story) explain(tracer *walker) (Move, bool) {
	step := s.Cursor.Step()
	if s.e == nil || step.IsFresh() || !hasPosition(s.e) || sameVec(s.was.Position, s.e.Position) || !tracer.seek(step.Pos) {
		return Move{}, false
	}
	s.tracer, s.step = tracer, s.StepNow()
	s.move = Move{Pos: step.Pos, System: step.System, From: s.was.Middle(), Delta: s.e.Position.Sub(s.was.Position)}
	switch {
	case step.System == tape.StepEdit:
		s.open(ByEdit, "")
	case s.reports(roles.Teleported):
		s.open(ByTeleport, "")
		s.tellEvents()
	case s.byExactPush(), s.byKnockback(), s.byVelocity(), s.byLoosePush(), s.byPlatform(), s.byPartOfVelocity():
	default:
		s.byNothingKnown()
	}
	return s.move, true
}

// open starts the story with the move itself.
func (s *story) open(kind MoveKind, how string) {
	s.move.Kind = kind
	s.link(actor(s.MomentOf(s.step))+" moved it "+direction(s.move.Delta, s.Up)+how, s.move.Pos)
	s.move.Links[0].Sources = world.Sources(s.Lens, s.Cursor.Events(), s.e.ID)
}

// reports tells whether the step emitted an event of this kind about the entity.
func (s *story) reports(kind roles.EventKind) bool {
	for e := range s.Cursor.Events().All() {
		if s.Lens.Kind(e) == kind && s.Lens.Names(e, s.e.ID) {
			return true
		}
	}
	return false
}

func (s *story) is(expected plane.Vec) bool {
	return world.Resembles(s.move.Delta, expected, s.noise(expected))
}

// noise never excuses as much as the move that it is allowed for.
func (s *story) noise(expected plane.Vec) float64 { return min(s.Noise(&s.was), expected.Len()/2) }

// isPartOf reports whether the move could be what is left of a longer one that was stopped or turned aside.
func (s *story) isPartOf(whole plane.Vec) bool {
	return s.move.Delta.Dot(whole) > 0 && (s.move.Delta.Len() <= whole.Len() || s.is(s.move.Delta.Unit().Scale(whole.Len())))
}

// stoppers returns the step's own contacts, with which it may have cut the move short.
func (s *story) stoppers() (all []*world.Contact) {
	for c := range s.ContactsOf(s.e) {
		if int(c.Step) == s.step {
			all = append(all, c)
		}
	}
	return all
}

func (s *story) byKnockback() bool {
	old, carrier := &s.knockWas, s.CarrierOf(s.e, s.step, s.move.Delta)
	if s.e.Knock == nil || !old.Running && s.move.System != tape.StepFrame {
		return false
	}
	// The last step may use only the time left, and some games count velocity by the frame.
	whole := carrier == world.ByKnockback || old.Running && (s.is(old.Velocity.Scale(min(old.Left, s.Dt))) || s.is(old.Velocity.Scale(s.Dt)) || s.is(old.Velocity))
	how := " by its knockback"
	if _, named := tape.CutComponent(s.Lens.Path(roles.KnockbackVelocity), s.move.System); named {
		how = ""
	}
	switch {
	case whole:
		s.open(ByKnockback, how)
	case carrier == world.ByBoth:
		s.open(ByKnockback, " by its knockback and its own velocity")
	case old.Running && len(s.stoppers()) > 0 && s.isPartOf(old.Velocity.Scale(s.Dt)):
		s.open(ByKnockback, how)
		s.tellContacts(s.stoppers(), "")
	case s.hasSpent() && s.move.Delta.Dot(old.Velocity) > 0:
		s.open(ByKnockback, ", of which its knockback accounts for "+direction(old.Velocity.Scale(s.Dt), s.Up))
	default:
		return false
	}
	s.traceKnockback()
	return true
}

// hasSpent reports whether the step ran the knockback down.
func (s *story) hasSpent() bool {
	old, now := &s.knockWas, s.e.Knock
	return old.Running && (!now.Running || now.Left < old.Left || !now.Timed && now.Velocity.Len() < old.Velocity.Len())
}

// tryVelocities asks how the velocity that the step left, or the one that it found, would account for the move.
func (s *story) tryVelocities(how func(velocity plane.Vec) string) bool {
	velocities := []plane.Vec{s.e.VelocityBefore(s.step + 1), s.e.VelocityBefore(s.step)}
	off := func(v plane.Vec) float64 { return v.Scale(s.Dt).Sub(s.move.Delta).Len() }
	if off(velocities[1]) < off(velocities[0]) {
		slices.Reverse(velocities)
	}
	for _, velocity := range velocities {
		if words := how(velocity); words != "" {
			s.open(ByVelocity, words)
			s.tellContacts(s.stoppers(), "")
			s.traceVelocity(velocity)
			return true
		}
	}
	return false
}

func (s *story) byVelocity() bool {
	return s.tryVelocities(func(velocity plane.Vec) string {
		switch whole := velocity.Scale(s.Dt); {
		case s.is(whole):
			return " by its own velocity"
		case s.is(velocity):
			return " by its own velocity, taken as a distance a frame"
		case s.move.Delta.Y == 0 && s.is(plane.Vec{X: whole.X}):
			return " by the x part of its own velocity"
		case s.move.Delta.X == 0 && s.is(plane.Vec{Y: whole.Y}):
			return " by the y part of its own velocity"
		case len(s.stoppers()) > 0 && s.isPartOf(whole):
			return " by part of its own velocity"
		}
		return ""
	})
}

func (s *story) byPartOfVelocity() bool {
	const longestFrame = 0.1 // in seconds, for a game that gives no rate
	by := s.move.Delta
	return s.tryVelocities(func(velocity plane.Vec) string {
		whole, along := velocity.Scale(s.Dt), by.Unit().Dot(velocity.Unit()) > world.Parallel
		switch {
		case roundsTo(by.X, whole.X) && roundsTo(by.Y, whole.Y):
			return " by its own velocity, rounded to whole units"
		case along && !s.Timed && by.Len() <= longestFrame*velocity.Len():
			return " by its own velocity"
		case along && s.isPartOf(whole):
			return " along its own velocity, which would make " + text.Number(whole.Len()) + " in a frame"
		}
		return ""
	})
}

// roundsTo reports whether a move along one axis is none, or another rounded up or down.
func roundsTo(got, exact float64) bool {
	return got == 0 || math.Abs(exact) >= 0.5 && (got == math.Floor(exact) || got == math.Ceil(exact))
}

// byExactPush takes the game's word for a push, or finds collisions whose MTVs make up the move.
func (s *story) byExactPush() bool {
	// A step that is a whole frame has moved the body as well.
	stated, pushes := s.reports(roles.Separated) && s.move.System != tape.StepFrame, s.exactPushes()
	if !stated && len(pushes) == 0 {
		return false
	}
	if s.open(ByPush, ""); !s.tellEvents() {
		s.tellContacts(pushes, "")
	}
	return true
}

func (s *story) exactPushes() (pushes []*world.Contact) {
	var sum plane.Vec
	for c := range s.ContactsOf(s.e) {
		mtv := c.MTVOf(s.e)
		answered := s.e.MovedBy(int(c.Step), s.step-1).Dot(mtv) > 0
		if c.Engine || c.Swept || answered || s.move.Delta.Dot(mtv) <= 0 {
			continue
		}
		// The other body may have taken the rest.
		if s.is(mtv) || s.is(mtv.Add(c.Other(s.e).MovedBy(s.step, s.step))) {
			return []*world.Contact{c}
		}
		sum, pushes = sum.Add(mtv), append(pushes, c)
	}
	if !s.is(sum) {
		return nil
	}
	return pushes
}

// neighbours returns the bodies that the entity may have touched as the step began.
func (s *story) neighbours() []*world.Entity {
	if s.was.Collider == nil {
		return nil
	}
	near := s.In(s.was.Area().Grown(s.Skin(&s.was)), nil)
	return slices.DeleteFunc(near, func(other *world.Entity) bool { return other == s.e || other.Collider == nil })
}

// byLoosePush finds the bodies that it overlapped, and that the move takes it some way out of or sets it against.
func (s *story) byLoosePush() (found bool) {
	// A solver may heal an overlap over several frames, but not by less than this part of it in each.
	const mostTold, leastHealed = 4, 0.02
	way := s.move.Delta.Unit()
	for _, other := range s.neighbours() {
		then := other.Before(s.step)
		before, _ := world.Nearest(&s.was, &then, 0, s.Rule.Block)
		if before.Depth() == 0 || len(s.move.Links) > mostTold {
			continue
		}
		skin, note := s.Skin(&s.was), ""
		after, near := world.Nearest(&s.e.Body, &other.Body, skin, s.Rule.Block)
		if before.Normal.Dot(way) <= world.Facing || !s.isPartOf(before.MTV()) || s.move.Delta.Len() < leastHealed*before.Depth() {
			if !near || after.Depth() > skin || after.Normal.Dot(way) <= world.Facing {
				continue
			}
			note = "; the move is no MTV, but ends against its " + sideName(after.Normal, s.Up)
		}
		if !found {
			found = true
			s.open(ByPush, "")
		}
		if contacts := slices.Collect(s.Between(s.e, other)); len(contacts) > 0 {
			s.tellContacts(contacts[:1], note)
		} else {
			s.infer("out of " + s.NameOf(other.ID, before.B) + ", which it overlapped by " + text.Number(before.Depth()) + note)
		}
	}
	return found
}

// sideName says which side of a body has an outward normal, as the viewport shows it.
func sideName(normal, up plane.Vec) string {
	switch rise := normal.Dot(up); {
	case rise > math.Abs(normal.X):
		return "top"
	case -rise > math.Abs(normal.X):
		return "underside"
	case normal.X < 0:
		return "left side"
	}
	return "right side"
}

func (s *story) byPlatform() bool {
	own := s.e.Velocity.Scale(s.Dt)
	for _, other := range s.neighbours() {
		travel, then := other.Travel(), other.Before(0)
		if _, touches := world.Nearest(&s.was, &then, s.Skin(&s.was), s.Rule.Block); !touches || !other.Solid || travel.IsZero() {
			continue
		}
		if rest := s.move.Delta.Sub(own); s.is(travel) || world.Resembles(rest, travel, s.noise(travel)) {
			s.open(ByPlatform, "")
			s.infer("along with " + s.Name(other.ID) + ", which it touches and which moved " + direction(travel, s.Up))
			if !s.is(travel) {
				s.link("and by its own velocity, "+s.e.Velocity.String(), s.move.Pos)
			}
			return true
		}
	}
	return false
}

func (s *story) byNothingKnown() {
	s.open(ByOther, "")
	if velocity := s.e.Velocity; !velocity.IsZero() {
		s.link("its own velocity, "+velocity.String()+", does not account for that: it makes "+direction(velocity.Scale(s.Dt), s.Up)+" in a frame", s.move.Pos)
	}
	if s.tellEvents() {
		s.move.Kind = ByPush
		return
	}
	for _, c := range s.stoppers() {
		s.mention(c)
	}
}
