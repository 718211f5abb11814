package why

import (
	"math"
	"slices"

	"github.com/hitstop-go/hitstop/inspector/internal/query"
	"github.com/hitstop-go/hitstop/inspector/internal/world"
	"github.com/hitstop-go/hitstop/internal/plane"
	"github.com/hitstop-go/hitstop/internal/roles"
	"github.com/hitstop-go/hitstop/internal/tape"
	"github.com/hitstop-go/hitstop/internal/text"
	"github.com/hitstop-go/hitstop/internal/value"
)

// A story words the label that the world gave one step's move, and follows it back to its causes.
type story struct {
	*world.World
	e *world.Entity
	// was is from before the step.
	was   world.Body
	step  int
	label world.Move
	move  Move
	// tracer follows causes back through the recording, while the world stays at the step.
	tracer *query.Walker
}

// newStory notes the entity as it is before the next step.
func newStory(w *world.World, id value.ID) *story {
	s := &story{World: w}
	if e := w.Entity(id); e != nil && hasPosition(e) {
		s.e, s.was = e, e.Body
	}
	return s
}

// explain returns the move that the step has made, if there is one.
func (s *story) explain(tracer *query.Walker) (Move, bool) {
	step := s.Cursor.Step()
	if s.e == nil || step.IsFresh() || !hasPosition(s.e) || s.was.Position.Same(s.e.Position) || !tracer.Return(step.Pos) {
		return Move{}, false
	}
	s.tracer, s.step = tracer, s.StepNow()
	s.label = s.MoveOf(s.e, s.step)
	s.move = Move{Pos: step.Pos, System: step.System, From: s.was.Middle(), Delta: s.e.Position.Sub(s.was.Position)}
	if step.System == tape.StepEdit { // also one to or from a position that is not finite, which has no label
		s.label.Cause = world.Edit
	}
	switch s.label.Cause {
	case world.Edit:
		s.open(ByEdit, "")
	case world.Teleport:
		s.tellTeleport()
	case world.PushedOut:
		s.tellPush()
	case world.Knockback:
		s.tellKnockback()
	case world.OwnVelocity:
		s.tellVelocity()
	case world.CarriedAlong:
		s.tellCarrier()
	default:
		s.tellNothingKnown()
	}
	return s.move, true
}

// open starts the story with the move itself.
func (s *story) open(kind MoveKind, how string) {
	s.move.Kind = kind
	s.link(actor(s.MomentOf(s.step))+" moved it "+direction(s.move.Delta, s.Up)+how, s.move.Pos)
	s.move.Links[0].Sources = world.Sources(s.Lens, s.Cursor.Events(), s.e.ID)
}

// stoppers returns the step's own contacts, with which it may have cut the move short.
func (s *story) stoppers() []*world.Contact { return s.ContactsIn(s.e, s.step) }

func (s *story) tellTeleport() {
	s.open(ByTeleport, "")
	reason, inferred := map[world.Fit]string{
		world.ToSpawn:   "it is back where it first appeared",
		world.WithLevel: "the level changed with it",
		world.TooFar:    "it is a single jump of many times its own size",
		world.WithOwner: "its owner was put elsewhere",
	}[s.label.Fit]
	if inferred {
		s.infer("that is a teleport, since " + reason)
		return
	}
	s.tellEvents()
}

func (s *story) tellKnockback() {
	how := " by its knockback"
	if _, named := tape.CutComponent(s.Lens.Path(roles.KnockbackVelocity), s.move.System); named {
		how = ""
	}
	if s.label.Throw != nil {
		s.open(ByKnockback, how)
		s.tellWhatStoppedIt()
		s.tellThrow(s.label.Throw)
		return
	}
	switch s.label.Fit {
	case world.WithVelocity:
		s.open(ByKnockback, " by its knockback and its own velocity")
	case world.Partly:
		s.open(ByKnockback, ", of which its knockback accounts for "+direction(s.label.Velocity.Scale(s.Dt), s.Up))
	case world.CutShort:
		s.open(ByKnockback, how)
		s.tellContacts(s.stoppers(), "")
	default:
		s.open(ByKnockback, how)
	}
	s.traceKnockback()
}

func (s *story) tellVelocity() {
	s.open(ByVelocity, map[world.Fit]string{
		world.Whole:    " by its own velocity",
		world.PerFrame: " by its own velocity, taken as a distance a frame",
		world.OnlyX:    " by the x part of its own velocity",
		world.OnlyY:    " by the y part of its own velocity",
		world.CutShort: " by part of its own velocity",
		world.Rounded:  " by its own velocity, rounded to whole units",
		world.Shorter:  " along its own velocity, which would make " + text.Number(s.label.Velocity.Len()*s.Dt) + " in a frame",
	}[s.label.Fit])
	s.tellContacts(s.stoppers(), "")
	s.tellWhatStoppedIt()
	s.traceVelocity(s.label.Velocity)
}

// tellWhatStoppedIt tells of the solids that cut the move short, unless the game has named them.
func (s *story) tellWhatStoppedIt() {
	for _, p := range s.label.PushOuts {
		if !slices.ContainsFunc(s.stoppers(), func(c *world.Contact) bool { return c.Other(s.e) == p.Other }) {
			s.infer("until the " + sideName(p.Face, s.Up) + " of " + s.NameOf(p.Other.ID, p.Gap.B) + " stopped it, MTV " + p.Push.String())
		}
	}
}

func (s *story) tellPush() {
	s.open(ByPush, "")
	if len(s.label.PushOuts) == 0 && !s.tellEvents() {
		s.tellContacts(s.label.Contacts, "")
	}
	for _, p := range s.label.PushOuts {
		note := ""
		if !p.Shortest {
			note = "; the move is no MTV, but ends against its " + sideName(p.Face, s.Up)
		}
		if contacts := slices.Collect(s.Between(s.e, p.Other)); len(contacts) > 0 {
			s.tellContacts(contacts[:1], note)
		} else {
			s.infer("out of " + s.NameOf(p.Other.ID, p.Gap.B) + ", which it overlapped by " + text.Number(p.Gap.Depth()) + note)
		}
	}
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

func (s *story) tellCarrier() {
	carrier, relation := s.label.Carrier, ", which it touches and which moved "
	if s.label.Fit == world.WithOwner {
		relation = ", its owner, which moved "
	}
	s.open(ByPlatform, "")
	s.infer("along with " + s.Name(carrier.ID) + relation + direction(carrier.Travel(), s.Up))
	if s.label.Fit == world.WithVelocity {
		s.link("and by its own velocity, "+s.e.Velocity.String(), s.move.Pos)
	}
}

func (s *story) tellNothingKnown() {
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
	s.tellWhatStoppedIt()
}
